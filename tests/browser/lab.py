"""What a person does in the Lab."""

import json

import pytest
from playwright.sync_api import expect

from tests.helpers import learner_for

PHONE = {"width": 390, "height": 844, "has_touch": True, "is_mobile": True}
MARKUP = '<img src=x onerror="throw 1">"&'
OVERFLOW = """() => [
    document.documentElement.scrollWidth - innerWidth,
    document.documentElement.scrollHeight - innerHeight,
]"""
OUTSIDE_THEIR_CARD = """() => [
    ...document.querySelectorAll(
        ".board:not(.scrolled *), .scrolled, .weights, .bars, .tex, .plot, .errand, .plane, "
        + ".strip, .pseudocode, .card button:not([popover] *)",
    ),
]
    .filter((part) => {
        const [inner, outer] = [part, part.closest(".card")].map((e) => e.getBoundingClientRect());
        return !inner.width || inner.left < outer.left || inner.right > outer.right
            || inner.top < outer.top || inner.bottom > outer.bottom;
    })
    .map((part) => part.className)"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_status(page, status):
    expect(page.locator(".header .status")).to_have_text(status)


def expect_step(page, step):
    expect(page.locator("[data-step]")).to_have_text(f"{int(step):,}")


def slot(page, name):
    text = page.locator(f".tex + .tex [data-slot={name}]").inner_text()
    return float(text.replace("−", "-").strip("()"))


def expect_update(page, request, step):
    """The equation must be that of this step, as a learner in this process takes it."""
    expect_step(page, step)
    learner = learner_for(request)
    learner.run_to(step)
    update = learner.describe().latest["update"]
    for name in ("old", "new"):
        assert slot(page, name) == pytest.approx(update[name], rel=1e-3, abs=1e-3)


def board_point(page, across, down):
    """A place on the world in hand, by shares of its size."""
    box = page.get_by_label("World", exact=True).locator(".board").bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def downloaded(page, role, name):
    with page.expect_download(timeout=120_000) as download:
        page.get_by_role(role, name=name, exact=True).click()
    return download.value.path()


def run_file(page):
    """What the Lab says that it has done."""
    press(page, "Files")
    with page.expect_download() as download:
        page.locator("#files").get_by_text("Run file").click()
    page.keyboard.press("Escape")
    return json.loads(download.value.path().read_bytes())


def step_of(page):
    return int(page.locator("[data-step]").inner_text().replace(",", ""))


def rewind(page):
    """Leave the Lab paused at step 0."""
    expect_status(page, "live")
    press(page, "Pause")
    expect_status(page, "paused")
    with page.expect_websocket():
        press(page, "Restart")
    expect_step(page, 0)
    expect_status(page, "paused")


def watch(open_page, server, request, steps=0, **options):
    path = server.start(request, speed=0)
    if steps:
        server.control(path, "step", count=steps)
    page = open_page(server.get(path)["url"], **options)
    expect_step(page, steps)
    page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
    return page, path


def picture_of(page):
    return page.locator(".room").first.screenshot(animations="disabled")


def assert_fits(page):
    """On a projector without scrolling, and on a phone without scrolling sideways."""
    page.wait_for_function(f"() => ({OUTSIDE_THEIR_CARD})().length === 0")
    assert page.evaluate(OVERFLOW) == [0, 0]
    page.set_viewport_size({"width": 390, "height": 844})
    page.wait_for_function(f"() => ({OUTSIDE_THEIR_CARD})().length === 0")
    page.wait_for_function(f"() => ({OVERFLOW})()[0] === 0")
