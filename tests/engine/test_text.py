"""Worlds as people type, paste and save them."""

import json

import pytest

import tdlab
from tdlab.spec.files import decoded, read_world
from tdlab.spec.grid import Grid
from tests.engine.test_more_worlds import ROBOT
from tests.helpers import MAZE, assert_close, maze

MAPS = {
    "typed": "...G\n.#.P\nS...",
    "Windows": "\ufeff...G\r\n.#.P\r\nS...\r\n",
    "old Mac": "...G\r.#.P\rS...",
    "blank lines": "\n\n...G\n  \n.#.P\n\nS...\n\n",
    "lower case": "...g\n.#.p\ns...",
    "indented": "\t...G  \n\t.#.P\t\n\tS...",
    "spaced": ". . . G\n. # . P\nS . . .",
    "with an ellipsis": "…G\n.#.P\nS…",
    "copied from a sheet": ".\t.\t.\tG\r\n.\t#\t.\tP\r\nS\t.\t.\t.\r\n",
    "copied with empty floor": "\t\t\tG\n\t#\t\tP\nS\t\t\t\n",
    "commas": ".,.,.,G\n., #, ., P\nS,.,.,.",
    "semicolons with empty floor": ";;;G\n;#;;P\nS;;;",
    "quoted": '".",".",".","G"\n".","#",".","P"\n"S",".",".","."',
    "quoted rows": '"...G"\n".#.P"\n"S..."',
    "inside a larger sheet": ",,,,,\n,.,.,.,G,\n,.,#,.,P,\n,S,.,.,.,\n,,,,,",
}
TABLE = """From,Action,To,Probability,Reward
high,search,high,2/3,3
high,search,low,1/3,3

low,recharge,high,,
low,quit,off,1,1
off,terminal,,,
"""


@pytest.mark.parametrize("form", MAPS)
def test_every_form_of_a_map_is_the_same_maze(form):
    assert read_world(MAPS[form], Grid(**MAZE)).grid == Grid(**MAZE)
    assert_close(tdlab.solve(maze(rows=MAPS[form])).v, tdlab.solve("maze-4x3").v, 0)


def test_an_empty_row_of_a_sheet_is_floor_where_floor_is_empty():
    assert read_world(",,\nS,,G\n,,").grid.rows == ["...", "S.G", "..."]


def test_letters_that_differ_only_in_case_stay_apart():
    assert Grid(rows=["SaA"], rewards={"a": 1, "A": 2}).rows == ["SaA"]


@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_of_transitions(separator):
    env = read_world(f"A recycling robot\n{TABLE}".replace(",", separator)).model_dump()
    assert_close(tdlab.solve(env).q, tdlab.solve({"mdp": ROBOT}).q, 0)


@pytest.mark.parametrize("saved", [maze(), MAZE, {"env": maze(), "gamma": 1}])
def test_a_saved_world(saved):
    assert read_world("\ufeff" + json.dumps(saved, indent=2)).grid == Grid(**MAZE)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("...G\n\n.#P\nS...", "Row 2 (line 3) is 3 wide, but row 1 is 4 wide"),
        ("...G\n.#xP\nS...", "Row 2, column 3 holds the unknown letter 'x'"),
        (".,.,G\n.,,.\nS,.,.", "Row 2, column 2 is empty"),
        (".,wall,G\nS,.,.", "Row 1, column 2 holds the unknown letter 'wall'"),
        ("...G", "no start"),
        (" \n", "empty"),
        (TABLE.replace("1/3", "0.3"), "'search' in 'high' add up to 0.966667"),
        (TABLE.replace("quit,off", "quit,of"), "leads to 'of'"),
        (TABLE.replace("2/3", "two"), "Line 2, probability"),
        (TABLE.replace("2/3", "0,67"), "Line 2 has a cell under no heading"),
        (TABLE.replace("Reward", "Rewrad"), "Did you mean 'reward'"),
        ('{"grid": {"rows": ["SG"],}}', "line 1, column 2"),
    ],
)
def test_a_faulty_world_is_refused_with_its_place(text, words):
    with pytest.raises(tdlab.SpecError) as refused:
        read_world(text)
    assert words in str(refused.value)


def test_another_encoding_is_named():
    with pytest.raises(tdlab.SpecError, match="UTF-8"):
        decoded("S.G".encode("utf-16"), "map.txt")


def test_a_table_from_a_european_spreadsheet_or_a_chat_reads_the_same():
    rows = "a;go;a;0,125;-1,5\na;go;b;0,875;{}\nb;terminal"
    text = f"```csv\nsep=;\nfrom;action;to;probability;reward\n{rows}\n```"
    mdp = read_world(text.format("2")).mdp
    assert [(t.probability, t.reward) for t in mdp.transitions] == [(0.125, -1.5), (0.875, 2)]
    assert mdp.terminals == ["b"]
    with pytest.raises(tdlab.SpecError, match="Line 5, reward: '1,250' is not a number"):
        read_world(text.format("1,250"))


@pytest.mark.parametrize(
    "text",
    [
        "from action to reward\na  go  b  2\nb terminal",
        "| from | action | to | reward |\n|-|-|:-:|-:|\n| a | go | b | 2 |\n| b | terminal |",
    ],
)
def test_a_table_may_be_typed_with_spaces_or_in_markdown(text):
    assert read_world(text) == read_world("from,action,to,reward\na,go,b,2\nb,terminal")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("#####\n#S G#\n#####", "Line 2 has a space"),
        ("S  G\n#  #", "Line 1 has a space"),
        ("seed,episode,steps\n0,1,20", "table of results"),
    ],
)
def test_what_only_looks_like_a_map_is_not_misread(text, words):
    with pytest.raises(tdlab.SpecError, match=words):
        read_world(text)
