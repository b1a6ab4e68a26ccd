"""Painting a world, and taking worlds and runs in and out as files."""

import json

from playwright.sync_api import expect

import tdlab
from scripts.server import Server, eventually
from tests.browser.lab import (
    assert_fits,
    board_point,
    expect_status,
    expect_step,
    press,
    rewind,
    run_file,
    watch,
)
from tests.helpers import MAZE, maze, spec


def centre(page, column, row):
    return board_point(page, (column - 0.5) / 4, 1 - (row - 0.5) / 3)


def expect_truth(page, env, policy=None):
    """Of the start, as pointing at it reads it out."""
    exact = tdlab.solve(env, 1, policy)
    value = f"{exact.v[exact.states.index('(1,1)')]:.3g}".replace("-", "−")

    def reads_it():
        # A stroke can resize the world under the pointer.
        page.mouse.move(*board_point(page, 0.02, 0.98))
        return f" {value} · " in page.locator(".footnote output").inner_text()

    eventually(reads_it)


def fill(page, label, text):
    field = page.get_by_label("World editor").get_by_label(label, exact=True)
    field.fill(text)
    field.press("Enter")


def test_the_truth_follows_each_stroke_and_each_undo(server, open_page):
    page, _ = watch(open_page, server, spec(gamma=1), steps=50)
    press(page, "Edit")
    page.mouse.move(*centre(page, 1, 2))
    page.mouse.down()
    page.mouse.move(*centre(page, 1, 3))
    page.mouse.up()
    walled = maze(rows=["#..G", "##.P", "S..."])
    expect_truth(page, walled)

    strokes = [("terminal", "5", 4, 1), ("cliff", "-2", 2, 3), ("reward", "-0.5", 2, 1)]
    for brush, pays, column, row in strokes:
        press(page, brush)
        fill(page, "pays", pays)
        page.mouse.click(*centre(page, column, row))
    press(page, "wind up")
    page.mouse.click(*centre(page, 3, 2))
    letters = {"rewards": MAZE["rewards"] | {"T": 5}, "cliffs": {"C": -2}, "bonuses": {"R": -0.5}}
    painted = maze(rows=["#C.G", "##.P", "SR.T"], wind=[0, 0, 1, 0], **letters)
    expect_truth(page, painted)
    expect_step(page, 50)

    for _ in range(4):
        press(page, "Undo")
    expect_truth(page, walled)
    page.keyboard.press("Control+z")
    expect_truth(page, "maze-4x3")
    press(page, "Redo")
    expect_truth(page, walled)
    assert_fits(page)


def test_a_stroke_that_leaves_no_start_is_refused_and_the_next_one_works(server, open_page):
    page, _ = watch(open_page, server, spec(gamma=1), has_touch=True)
    press(page, "Edit")
    page.touchscreen.tap(*centre(page, 1, 1))
    expect(page.get_by_role("alert")).to_contain_text("no start")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    page.get_by_role("application").focus()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect_truth(page, maze(rows=["...G", "##.P", "S..."]))


def test_a_policy_is_painted_and_survives_a_resize(server, open_page):
    page, _ = watch(open_page, server, spec(gamma=1), steps=10)
    press(page, "Edit")
    press(page, "Switch to Policy evaluation to paint one")
    press(page, "right")
    page.mouse.click(*centre(page, 1, 1))
    expect_truth(page, "maze-4x3", ["****", "****", "r***"])
    press(page, "Step")
    expect_step(page, 1)
    fill(page, "columns", "5")
    expect_step(page, 0)
    expect_truth(page, maze(rows=["...G.", ".#.P.", "S...."]), ["*****", "*****", "r****"])
    fill(page, "rows", "many")
    expect(page.get_by_role("alert")).to_contain_text("rows: “many” is not a number")


def test_a_pasted_map_is_used_or_its_fault_is_placed(server, open_page):
    page, _ = watch(open_page, server, spec(gamma=1), steps=10)
    press(page, "Edit")
    press(page, "As text")
    text = page.get_by_label("A map, or a table of transitions")
    expect(text).to_have_value("...G\n.#.P\nS...")
    text.fill("..G\n.x.\nS..")
    press(page, "Use this world")
    expect(page.locator("#world-text").get_by_role("alert")).to_contain_text("Row 2, column 2")
    text.fill("\ufeff\t\tg\t\r\n\t#\t\tp\r\ns\t\t\t\r\n\r\n")
    press(page, "Use this world")
    expect(text).to_be_hidden()
    expect_truth(page, maze(rows=["..G.", ".#.P", "S..."]))
    expect_step(page, 10)


def choose(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)


def drawing_of(page):
    """What is drawn, exactly. A screenshot's antialiasing depends on what was there before."""
    pixels = page.locator(".board canvas").evaluate("canvas => canvas.toDataURL()")
    return pixels, page.locator(".board .overlay").inner_html()


def test_a_run_and_a_world_are_handed_to_another_tdlab(server, open_page, tmp_path):
    page = open_page(server.url)
    rewind(page)
    press(page, "Episode")
    press(page, "Edit")
    page.mouse.click(*centre(page, 3, 1))
    press(page, "Done")
    press(page, "Drive")
    press(page, "up")
    expect(page.locator(".reason")).to_contain_text("You chose up")
    handed_in, picture = run_file(page), drawing_of(page)
    press(page, "Files")
    with page.expect_download() as download:
        page.get_by_role("button", name="World JSON").click()

    with Server(tmp_path, "--workers", "1") as other:
        marker = open_page(f"{other.url}/?env=windy-grid")
        expect_status(marker, "live")
        choose(marker, "map.txt", "S.G".encode("utf-16"))
        expect(marker.get_by_role("alert")).to_contain_text("map.txt is not UTF-8")
        choose(marker, "run.json", json.dumps(handed_in).encode("utf-8-sig"))
        expect_step(marker, handed_in["step"])
        expect_status(marker, "paused")
        assert drawing_of(marker) == picture
        choose(marker, "world.json", download.value.path().read_bytes())
        expect_step(marker, 0)
        expect_truth(marker, maze(rows=["...G", ".#.P", "S.#."]))
        marker.close()
