"""The files that need no server."""

import re
import shutil
from itertools import pairwise

import cv2
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from scripts.server import eventually
from tests.browser.lab import (
    MARKUP,
    OVERFLOW,
    PHONE,
    downloaded,
    expect_step,
    expect_update,
    picture_of,
    press,
    step_of,
    watch,
)
from tests.browser.test_compare import compare, expect_finals
from tests.helpers import spec
from tests.sweeps.examples import cliff


@pytest.fixture
def open_offline(open_page, tmp_path):
    def open_(contents, query="autoplay=false", **options):
        file = tmp_path / "a lecture.html"
        file.write_bytes(contents)
        return open_page(f"{file.as_uri()}?{query}", offline=True, **options)

    return open_


def test_a_file_plays_steps_and_scrubs_with_no_network(server, open_page, open_offline):
    request = spec("cliff-walking", "sarsa", episodes=30)
    lab, _ = watch(open_page, server, request, steps=5)
    press(lab, "Share")
    lab.get_by_label("Title").fill(MARKUP)
    contents = downloaded(lab, "button", "HTML file").read_bytes()

    page = open_offline(contents)
    expect(page.locator(".titling")).to_contain_text("Recording of every step")
    expect(page.locator(".titling h2")).to_contain_text(MARKUP)
    empty = picture_of(page)
    page.get_by_label("Timeline").fill("700")
    expect_update(page, request, 700)
    assert picture_of(page) != empty
    press(page, "Step")
    expect_update(page, request, 701)
    press(page, "Back")
    expect_update(page, request, 700)
    press(page, "Play")
    eventually(lambda: step_of(page) > 705)

    phone = open_offline(contents, "step=9&autoplay=false", **PHONE)
    phone.get_by_role("button", name="Step").tap()
    expect_update(phone, request, 10)
    assert phone.evaluate(OVERFLOW)[0] == 0


@pytest.mark.parametrize(
    "request_",
    [
        spec("Taxi-v4", episodes=1500),
        spec("MountainCar-v0", "sarsa", episodes=150),
        spec("CartPole-v1", "dqn", steps=1500),
    ],
    ids=["Taxi", "car", "DQN"],
)
def test_a_long_runs_file_says_that_it_holds_some_moments(server, open_offline, request_):
    path = server.finish(request_)
    page = open_offline(server.http.get(f"{path}/export.html").content)
    expect(page.locator(".titling")).to_contain_text(re.compile("kept moments|1 step in"))
    press(page, "Step")
    eventually(lambda: step_of(page) > 0)
    page.get_by_label("Timeline").press("End")
    expect_step(page, server.get(path)["steps"])


def test_a_comparisons_file_has_its_figure_and_its_worlds(server, open_page, open_offline):
    sweep = cliff(agent={"alpha": 0.5}, episodes=40, seeds=10)
    live = compare(open_page, server, sweep)
    expect_finals(live, sweep)
    press(live, "Share")
    live.get_by_label("Title").fill(MARKUP)
    live.get_by_label("Theme", exact=True).select_option("dark")
    page = open_offline(downloaded(live, "button", "HTML file").read_bytes())
    expect_finals(page, sweep)
    expect(page.locator(".titling h2")).to_have_text(MARKUP)
    press(page, "Worlds")
    expect(page.locator(".stages .board")).to_have_count(2)
    press(page, "Step")
    expect(page.locator("[data-step]")).to_have_text(["1", "1"])


@pytest.mark.parametrize("example", ["TD and Monte Carlo on the", "How far to look", "Baird"])
def test_a_textbook_figures_file_shows_what_the_page_did(server, open_page, open_offline, example):
    live = open_page(f"{server.url}/compare")
    menu = live.get_by_label("Example")
    menu.select_option(menu.get_by_text(example).inner_text())
    expect(live.locator(".results")).not_to_contain_text("SARSA")
    live.wait_for_selector(".drawn[data-status=finished][data-stale=false]", timeout=120_000)
    press(live, "Share")
    page = open_offline(downloaded(live, "button", "HTML file").read_bytes())
    for part in (".caption", ".results tbody :is(th, td:nth-child(2))"):
        expect(page.locator(part)).to_have_text(live.locator(part).all_text_contents())


def test_a_still_and_a_video_show_the_run(server, open_page, tmp_path):
    page, _ = watch(open_page, server, spec("cliff-walking"), steps=4)
    panels = page.locator(".panels")
    panels.screenshot(path=tmp_path / "page.png", animations="disabled")
    press(page, "Share")
    still, seen = (Image.open(downloaded(page, "button", "PNG")), Image.open(tmp_path / "page.png"))
    assert still.width == 2 * seen.width
    still = still.crop((0, still.height - 2 * seen.height, *still.size))
    small = [np.asarray(each.convert("RGB").resize((160, 80)), float) for each in (still, seen)]
    assert np.corrcoef(*map(np.ravel, small))[0, 1] > 0.9

    if not page.evaluate(
        "VideoEncoder.isConfigSupported({ codec: 'avc1.640028', width: 1920, height: 1080 })"
        ".then(({ supported }) => supported)"
    ):
        pytest.skip("This Chromium has no H.264 encoder.")
    file = shutil.copy(downloaded(page, "button", "Video"), tmp_path / "run.mp4")
    expect_step(page, 4)
    assert file.read_bytes()[4:8] == b"ftyp"
    video = cv2.VideoCapture(str(file))
    assert int(video.get(cv2.CAP_PROP_FOURCC)).to_bytes(4, "little") in (b"avc1", b"h264")
    assert video.get(cv2.CAP_PROP_FPS) == pytest.approx(30)
    frames = [video.read()[1] for _ in range(int(video.get(cv2.CAP_PROP_FRAME_COUNT)))]
    assert (len(frames), frames[0].shape) == (150, (1080, 1920, 3))
    changes = [cv2.absdiff(*pair).max() > 128 for pair in pairwise(frames)]
    assert list(np.flatnonzero(changes)) == [29, 59, 89, 119]
