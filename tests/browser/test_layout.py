import pytest
from playwright.sync_api import expect

from scripts.grids import scattered_grid
from tests.browser.lab import assert_fits, expect_step, picture_of, watch
from tests.helpers import FINITE, spec


@pytest.mark.parametrize("env", [*FINITE, scattered_grid(100)], ids=[*FINITE, "100×100"])
def test_the_lab_fits_a_projector_and_a_phone(server, open_page, env):
    page, _ = watch(open_page, server, spec(env, "expected-sarsa", steps=10_000), steps=2000)
    expect(page.locator(".board").first).to_be_visible()
    assert_fits(page)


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
