"""axe-core, with all of its usual rules, finds nothing serious on any page in either theme."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from scripts.browser import STEP_DRAWN
from scripts.server import Server
from tests.browser.lab import PHONE, board_point, expect_step, press, watch
from tests.helpers import spec

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"
SERIOUS_FAULTS = """async (theme) => {
    const root = document.documentElement;
    if (root.dataset.theme !== theme) document.querySelector("[aria-label='Dark theme']")?.click();
    // An embed has no button for it.
    root.dataset.theme = theme;
    await new Promise(requestAnimationFrame);
    // Text that is fading in has less contrast than it will have.
    for (const animation of document.getAnimations()) animation.cancel();
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .flatMap(({ id, nodes }) =>
            nodes.map((node) => `${theme}, ${id}: ${node.html} ${node.failureSummary}`),
        );
}"""


def assert_accessible(page):
    # The content policy would refuse a script element.
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))
    faults = [
        fault for theme in ("dark", "light") for fault in page.evaluate(SERIOUS_FAULTS, theme)
    ]
    assert not faults, "\n".join(faults)


def test_a_fault_would_be_found(server, open_page):
    page = open_page(f"{server.url}/embed")
    page.evaluate("document.body.append(document.createElement('button'))")
    with pytest.raises(AssertionError, match="button-name"):
        assert_accessible(page)


def test_the_lab_with_its_panels_inspector_and_editor(server, open_page):
    page, _ = watch(open_page, server, spec(), steps=60)
    assert_accessible(page)
    for panel in ("More settings", "Files", "Share"):
        press(page, panel)
        assert_accessible(page)
        page.keyboard.press("Escape")
    page.mouse.click(*board_point(page, 0.1, 0.9))
    press(page, "Code")
    expect(page.locator(".inspector .actions button").first).to_be_visible()
    assert_accessible(page)
    press(page, "Edit")
    expect(page.get_by_label("World editor")).to_be_visible()
    assert_accessible(page)


@pytest.mark.parametrize(
    ("env", "algorithm"),
    [("random-walk-5", "td"), ("maximisation-bias", "q-learning"), ("CartPole-v1", "dqn")],
)
def test_the_lab_in_other_worlds(server, open_page, env, algorithm):
    page, _ = watch(open_page, server, spec(env, algorithm), steps=20)
    assert_accessible(page)


def test_each_tab_of_compare(server, open_page):
    page = open_page(f"{server.url}/compare")
    expect(page.locator(".results")).to_be_visible()
    assert_accessible(page)
    press(page, "Worlds")
    press(page, "Pause")
    assert_accessible(page)
    press(page, "Study")
    expect(page.get_by_text("the point that you click")).to_be_visible()
    assert_accessible(page)


def test_runs_an_embed_and_an_exported_file(server, open_page, tmp_path):
    path = server.finish(spec(episodes=3))
    share = server.share("run", path)
    runs = open_page(f"{server.url}/runs")
    expect(runs.get_by_role("button", name="Revoke").first).to_be_visible()
    assert_accessible(runs)

    file = tmp_path / "run.html"
    file.write_bytes(server.http.get(f"{path}/export.html").raise_for_status().content)
    for url in (share["url"].replace("#", "?autoplay=false#"), f"{file.as_uri()}?autoplay=false"):
        page = open_page(url)
        expect_step(page, 0)
        assert_accessible(page)


def test_the_index_of_lessons(server, open_page):
    page = open_page(f"{server.url}/lessons")
    expect(page.locator(".cards").first).to_be_visible()
    assert_accessible(page)


@pytest.mark.parametrize(
    "step",
    [
        pytest.param("q-update/2", id="equation"),
        pytest.param("backups/1", id="backups"),
        pytest.param("returns/1", id="return"),
        pytest.param("on-and-off-policy/1", id="chances"),
        pytest.param("why-semi/2", id="curves"),
        pytest.param("pixels/1", id="frames"),
        pytest.param("returns/3", id="figure"),
        pytest.param("on-and-off-policy/2", id="worlds"),
    ],
)
def test_a_step_and_its_slides(server, open_page, step):
    page = open_page(f"{server.url}/lessons/{step}")
    page.wait_for_function(STEP_DRAWN, timeout=120_000)
    assert_accessible(page)
    press(page, "Present")
    page.keyboard.press("PageDown")
    expect(page.locator(".showing")).to_be_visible()
    assert_accessible(page)


def test_signing_in_and_following_a_class(open_page, tmp_path):
    with Server(tmp_path, "--workers", "1", environment={"TDLAB_TOKEN": "a" * 32}) as server:
        page = open_page(server.url)
        expect(page.get_by_role("button", name="Sign in")).to_be_visible()
        assert_accessible(page)

        share, path = server.share("class"), server.start(spec(), speed=0)
        server.control(path, "step", count=20)
        server.show(share, path)
        phone = open_page(share["url"], **PHONE)
        expect_step(phone, 20)
        assert_accessible(phone)


def test_the_api_docs(server, open_page):
    page = open_page(f"{server.url}/docs")
    solve = page.locator(".opblock").filter(has_text="/api/solve")
    solve.locator(".opblock-summary-control").click()
    solve.get_by_role("button", name="Execute").click()
    expect(solve.locator(".live-responses-table")).to_be_visible()
    assert_accessible(page)
