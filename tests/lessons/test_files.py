"""Reading lesson files: ours, and a teacher's."""

import os
import re

import pytest

from scripts.claims import Subject, our_shelf, our_steps
from tdlab_server.lessons.library import Library
from tests.browser.lab import MARKUP
from tests.lessons.examples import CLIFF, folder_of


def shelf_of(tmp_path, **files):
    return Library([folder_of(tmp_path, **files)]).shelf()


def test_ours_are_whole_and_can_be_run_at_every_listed_value():
    assert (len(our_shelf().lessons), our_shelf().faults) == (21, [])
    assert all(lesson.card.picture for lesson in our_shelf().lessons.values())
    assert len({lesson.card.picture for lesson in our_shelf().lessons.values()}) == 21
    for step in map(Subject, our_steps()):
        step.view.check()
        assert 'class="math block"' in step.step.info.text
        assert step.step.info.question
        assert step.step.info.answer


def test_the_playlists_are_the_two_lectures():
    numbers = {name: at for at, name in enumerate(our_shelf().lessons, 1)}
    assert [[numbers[n] for n in each.lessons] for each in our_shelf().playlists.values()] == [
        [2, 4, 9, 5, 6],
        [1, 2, 3, 4, 7, 8, 10, 9, 14, 15, 16, 18, 19, 21, 20],
    ]


def test_the_quoted_atari_table_is_the_papers():
    # Mnih and others (2015), Extended Data Table 3, with its columns in our order.
    published = [
        *(3.2, 10.2, 240.7, 316.8),
        *(29.1, 141.9, 831.4, 1006.3),
        *(1453.0, 2867.7, 4102.8, 7446.6),
        *(275.8, 1003.0, 822.6, 2894.4),
        *(302.0, 373.2, 826.3, 1088.9),
    ]
    cells = re.findall(r"<td[^>]*>([\d,]+)</td>", Subject("ablation/2").step.info.text)
    assert cells == [f"{score:,.0f}" for score in published]


def test_the_manuals_example_reads_as_it_says(tmp_path):
    shelf = shelf_of(tmp_path, **{"01 Cliff": CLIFF, "README": "Notes", "_draft": "##"})
    lesson = shelf.lesson("cliff")
    assert (shelf.faults, len(shelf.lessons)) == ([], 22)
    assert (lesson.card.title, lesson.card.topic) == ("On the edge", "My course")
    step = lesson.step(1)
    assert (step.info.task, step.info.view.options["layer"]) == ("Predict", "Policy")
    assert step.view.requests({"epsilon": 0.3}) == [
        {"env": "cliff-walking", "agent": {"algorithm": "sarsa", "epsilon": 0.3}, "episodes": 500}
    ]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLIFF.replace("\n", "\r\n"),
        CLIFF.replace("\n", "\r"),
        "\n\n" + CLIFF.rstrip(),
        CLIFF.replace("\n  ", "\n\t"),
        CLIFF.replace("\n  ", "\n\xa0\xa0").replace("# ", "#\xa0"),
        CLIFF.replace("```run", "``` yaml Run").replace("### Answer", "### answer:"),
        re.sub(r"\$\$(.*)\$\$", r"\\[\1\\]", CLIFF).replace("$A'$", r"\(A'\)"),
    ],
    ids=["Windows", "old Mac", "blank lines", "tabs", "pasted", "typed", "LaTeX"],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path, saved):
    shelf = shelf_of(tmp_path, clean=CLIFF, saved=saved)
    assert shelf.lesson("saved").steps == shelf.lesson("clean").steps


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("algorithm: sarsa", "algorithm: sarsaa", "Did you mean 'sarsa'"),
        ("episodes: 500", "episodes: -1", "spec.episodes"),
        ("epsilon: [0, 0.1, 0.3]", "epsilon: [0, 0.1, 3]", "sliders.epsilon"),
        ("epsilon: [0, 0.1, 0.3]", "epsilon: [0, 0.3]", "does not list"),
        ("[0, 0.1, 0.3]}", "[0, 0.1, 0.3}", "not YAML"),
        ("layer: Policy", "layr: Policy", "Did you mean 'layer'"),
        ("layer: Policy", "state: (99,1)", "no state"),
        ("layer: Policy", "seeds: 3", "inside 'spec'"),
        ("step: end", "spec: {}", "duplicate key"),
        ("```run", "```yaml", "```run or ```compare"),
        ("### Predict", "### Answer", "### Predict or ### Try"),
        ("topic: My course", "picture: ../secret.png", "no image"),
        ("Why a careful", "![](missing.png)", "no image"),
    ],
)
def test_a_fault_is_named_with_its_line_and_the_others_load(tmp_path, right, wrong, words):
    shelf = shelf_of(tmp_path, good=CLIFF, bad=CLIFF.replace(right, wrong))
    line = CLIFF[: CLIFF.index(right)].count("\n") + 1
    (fault,) = shelf.faults
    assert fault.startswith(f"{tmp_path / 'bad.md'}, line {line}: ")
    assert words in fault
    assert {"good", "bad", "td"} & shelf.lessons.keys() == {"good", "td"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no title"),
        ("# Title", "no steps"),
        (CLIFF.encode("utf-16"), "UTF-8"),
        (CLIFF.replace("end\n```", "end"), "not closed"),
        (CLIFF.replace("step: end", "a: &a [1, 1]\nb: [*a, *a]"), "alias"),
        (CLIFF.replace("end", "[" * 5000), "YAML"),
        (CLIFF.replace("step: end", "name: 2027-13-45"), "cannot be read"),
        (CLIFF + "x" * 1_000_000, "too large"),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_lesson_says_why(tmp_path, text, words):
    assert words in shelf_of(tmp_path, bad=text).faults[0]


def test_markup_stays_text(tmp_path):
    text = CLIFF.replace("Along the edge", f"{MARKUP} [a](javascript:go()) ${MARKUP}$")
    answer = shelf_of(tmp_path, own=text).lesson("own").step(1).info.answer
    assert re.findall(r"<(\w+)", answer) == ["p", "span"]


def test_a_change_is_read_and_a_teachers_lessons_and_playlists_go_before_ours(tmp_path):
    playlists = "short-guide:\n  title: Mine\n  lessons:\n    - td.md\n    - dyna\n    - dina\n"
    library = Library([folder_of(tmp_path, td=CLIFF, playlists=playlists)])
    assert library.shelf().playlists["short-guide"].lessons == ["td", "dyna"]
    assert re.search("playlists.yaml, line 6.*Did you mean 'dyna'", library.shelf().faults[0])
    folder_of(tmp_path, td=CLIFF.replace("On the edge", "Changed"))
    assert library.shelf().lesson("td").card.title == "Changed"


def test_a_changed_image_is_read_again(tmp_path):
    library = Library(
        [folder_of(tmp_path, own=CLIFF.replace("topic: My course", "picture: a.png"))]
    )
    for stamp, (content, encoded) in enumerate([(b"one", "b25l"), (b"two", "dHdv")]):
        (tmp_path / "a.png").write_bytes(content)
        os.utime(tmp_path / "a.png", (stamp, stamp))
        assert library.shelf().lesson("own").card.picture == f"data:image/png;base64,{encoded}"
