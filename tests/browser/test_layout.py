import pytest
from playwright.sync_api import expect

from scripts.grids import scattered_grid
from tdlab.worlds.catalogue import CATALOGUE
from tests.browser.lab import expect_step, picture_of, watch
from tests.helpers import spec

OVERFLOW = """() => [
    document.documentElement.scrollWidth - innerWidth,
    document.documentElement.scrollHeight - innerHeight,
]"""
OUTSIDE_THEIR_CARD = """() => [...document.querySelectorAll(".board, .bars, .tex, .plot, .errand")]
    .filter((part) => {
        const [inner, outer] = [part, part.closest(".card")].map((e) => e.getBoundingClientRect());
        return !inner.width || inner.left < outer.left || inner.right > outer.right
            || inner.top < outer.top || inner.bottom > outer.bottom;
    })
    .map((part) => part.className)"""


@pytest.mark.parametrize("env", [*CATALOGUE, scattered_grid(100)], ids=[*CATALOGUE, "100×100"])
def test_the_lab_fits_a_projector_and_a_phone(server, open_page, env):
    page, _ = watch(open_page, server, spec(env, "expected-sarsa"), steps=2000)
    expect(page.locator(".board")).to_be_visible()
    assert page.evaluate(OVERFLOW) == [0, 0]
    assert page.evaluate(OUTSIDE_THEIR_CARD) == []
    page.set_viewport_size({"width": 390, "height": 844})
    page.wait_for_function(f"() => ({OUTSIDE_THEIR_CARD})().length === 0")
    assert page.evaluate(OVERFLOW)[0] == 0


def test_touch(server, open_page):
    page, _ = watch(open_page, server, spec(), width=390, height=844, has_touch=True)
    page.get_by_role("button", name="Step", exact=True).tap()
    expect_step(page, 1)
    page.locator(".board").tap(position={"x": 10, "y": 10})
    expect(page.locator(".footnote output")).to_contain_text("(1,3)")


def test_the_dark_theme_repaints_the_world_and_is_remembered(server, open_page):
    page, _ = watch(open_page, server, spec(), steps=50)
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    light = picture_of(page)
    page.get_by_label("Dark theme").click()
    assert picture_of(page) != light
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


@pytest.mark.parametrize(("motion", "animation"), [("no-preference", "glide"), ("reduce", "none")])
def test_reduced_motion(server, open_page, motion, animation):
    page, _ = watch(open_page, server, spec(), steps=1, reduced_motion=motion)
    expect(page.locator(".agent")).to_have_css("animation-name", animation)
