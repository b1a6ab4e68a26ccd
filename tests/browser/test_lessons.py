"""Lessons: live, on a phone, presented, embedded and exported."""

import re

import pytest
from playwright.sync_api import expect

from scripts.browser import STEP_DRAWN
from scripts.claims import Subject, our_shelf
from scripts.server import Server
from tests.browser.lab import MARKUP, OVERFLOW, expect_step, expect_update, press, slot
from tests.lessons.examples import CLIFF, folder_of
from tests.lessons.test_serving import command


def expect_view(page, title):
    expect(page.locator(".told h2")).to_have_text(title)
    page.wait_for_function(STEP_DRAWN, timeout=120_000)
    expect(page.locator(".katex-error, [role=alert]")).to_have_count(0)


def next_step(page):
    page.locator("a[rel=next]").click()


@pytest.mark.parametrize("name", our_shelf().lessons)
def test_every_step_draws_its_view_and_fits(server, open_page, name):
    page = open_page(f"{server.url}/lessons/{name}")
    for step in our_shelf().lesson(name).steps:
        page.set_viewport_size({"width": 1280, "height": 720})
        expect_view(page, step.info.title)
        assert page.evaluate(OVERFLOW) == [0, 0]
        page.set_viewport_size({"width": 390, "height": 844})
        page.wait_for_function(f"() => ({OVERFLOW})()[0] === 0")
        page.wait_for_function(STEP_DRAWN)
        next_step(page)
    # Slow steps would go on training through the other tests.
    for kind in ("runs", "sweeps"):
        for kept in server.get(f"/api/{kind}", search="lesson:")[kind]:
            server.http.delete(f"/api/{kind}/{kept['id']}")


def test_next_follows_the_playlist_and_the_address_restores_it(server, open_page):
    page = open_page(f"{server.url}/lessons")
    expect(page.locator(".cards img")).to_have_count(21)
    page.locator(".lectures .card").first.get_by_role("link", name="TD(0) in the maze").click()
    page.get_by_label("Steps", exact=True).get_by_role("link", name="3").click()
    page.reload()
    next_step(page)
    expect(page).to_have_url(f"{server.url}/lessons/q-update/1?playlist=short-guide")
    page.go_back()
    expect_view(page, "Estimate, truth and error")


def test_a_slider_makes_the_same_moment_again_and_the_lab_takes_it_over(server, open_page):
    page = open_page(f"{server.url}/lessons/q-update/2")
    expect_step(page, 1)
    assert slot(page, "new") == 81.5
    page.get_by_role("slider").press("End")
    expect(page.locator(".tex + .tex [data-slot=new]")).to_contain_text("90")
    page.get_by_role("link", name="Open in the Lab").click()
    expect(page.get_by_role("slider", name="step size α")).to_have_value("1")


def test_a_slider_goes_back_if_its_step_is_refused(server, open_page):
    page = open_page(f"{server.url}/lessons/q-update/2")
    expect_step(page, 1)
    refusal = {"cause": "Too many.", "fix": "Wait."}
    page.route("**/api/lessons/q-update/2", lambda route: route.fulfill(status=429, json=refusal))
    page.get_by_role("slider").press("End")
    expect(page.get_by_role("alert")).to_contain_text("Too many.")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "0.5")


def test_a_clicker_goes_through_text_view_and_answer(server, open_page):
    page = open_page(f"{server.url}/lessons/q-update/1")
    expect_step(page, 0)
    press(page, "Present")
    expect(page.locator(".showing")).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(page.locator(".showing")).to_be_visible()
    expect(page.get_by_text("73 + 8.5")).to_be_hidden()
    page.keyboard.press("b")
    expect_step(page, 1)
    page.keyboard.press("PageDown")
    expect(page.get_by_text("73 + 8.5")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page.get_by_role("heading", name="Change α, and repeat")).to_be_visible()
    page.keyboard.press("PageUp")
    expect(page.get_by_text("73 + 8.5")).to_be_visible()
    assert page.evaluate("document.fullscreenElement !== null")


def test_a_step_works_in_a_sandboxed_frame(server, open_page, site, tmp_path):
    page = open_page(f"{server.url}/lessons/td/2")
    press(page, "Share")
    press(page, "Make a link")
    snippet = page.get_by_label("Embed", exact=True).input_value()
    sandboxed = snippet.replace("<iframe", '<iframe sandbox="allow-scripts"')
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{sandboxed}', "utf-8")
    embed = open_page(site).frame_locator("iframe")
    expect(embed.get_by_role("heading", name="Values flow backwards")).to_be_visible()
    press(embed, "Step")
    expect_update(embed, Subject("td/2").request(), 1)


def test_a_teachers_text_and_faults_are_shown_as_text(open_page, tmp_path):
    own = folder_of(tmp_path / "own", cliff=CLIFF.replace("On the edge", MARKUP), bad=MARKUP)
    with Server(tmp_path / "data", "--lessons", str(own), "--workers", "1") as server:
        page = open_page(f"{server.url}/lessons")
        expect(page.get_by_role("alert")).to_contain_text("bad.md, line 1")
        page.get_by_role("link", name="<img src=x").click()
        expect_view(page, "SARSA keeps its distance")
    assert "bad.md, line 1" in server.log.read_text("utf-8")


def test_an_exported_site_plays_from_disk_and_its_sliders_snap(open_page, tmp_path):
    flags = "--out", tmp_path / "site", "--data-dir", tmp_path / "data"
    assert command("export", "q-update", "backups", "dyna", *flags).returncode == 0
    page = open_page((tmp_path / "site/index.html").as_uri())
    page.get_by_role("link", name="Three backups").click()
    for name in ("backups", "q-update", "dyna"):
        for step in our_shelf().lesson(name).steps:
            expect_view(page, step.info.title)
            expect(page.get_by_text(re.compile("^(New seed|Open in)"))).to_have_count(0)
            next_step(page)
    page.goto(f"{page.url.partition('#')[0]}?embed#q-update/2")
    expect_step(page, 1)
    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator(".tex + .tex [data-slot=new]")).to_contain_text("85.8")
    expect(page.locator(".header")).to_have_count(0)


def test_the_lab_shows_a_states_backups_and_its_returns(server, open_page):
    request = {"env": "maze-4x3", "agent": {"algorithm": "td"}, "episodes": 50}
    path = server.finish(request)
    share = server.share("run", path)
    query = "?autoplay=false&step=end&state=(1,1)&aspect=Backups#"
    page = open_page(share["url"].replace("#", query))
    v = server.get(f"{path}/values")["v"]
    backup = -0.04 + 0.8 * v[4] + 0.1 * v[8] + 0.1 * v[9]
    expect(page.locator(".backups")).to_contain_text(f"{backup:.3f}")
    for aspect in ("Targets", "Return", "Chances", "Step sizes", "Over time"):
        press(page, aspect)
        expect(page.locator(".inspector :is(canvas, svg:not(.icon), table)").first).to_be_visible()
