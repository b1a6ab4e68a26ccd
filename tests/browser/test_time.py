"""Rewinding, changing, forking and driving, as a lecturer does them."""

import re

import pytest
from playwright.sync_api import expect

import tdlab
from scripts.server import eventually
from tests.browser.lab import (
    assert_fits,
    board_point,
    expect_status,
    expect_step,
    press,
    run_file,
    slot,
    step_of,
    watch,
)
from tests.helpers import maze, spec
from tests.results import assert_same_results


def moment(page):
    charts = [plot.get_attribute("aria-label") for plot in page.locator(".plot").all()]
    cells = page.locator(".board canvas").evaluate("c => c.toDataURL()")
    marks = page.locator(".overlay").inner_html()
    return cells, marks, page.locator(".equation").inner_text(), charts


def test_back_the_timeline_and_a_curve_each_show_exactly_that_moment(server, open_page):
    lengths = tdlab.run(spec(episodes=5)).curve("steps")[0].cumsum()
    page, path = watch(open_page, server, spec(episodes=20), steps=int(lengths[4]))
    then = moment(page)
    press(page, "Step")
    expect_step(page, lengths[4] + 1)
    press(page, "Back")
    expect_status(page, "rewound")
    assert moment(page) == then

    server.control(path, "play", speed="max")
    expect_status(page, "finished")
    page.get_by_label("Timeline").fill(str(int(lengths[4])))
    expect_step(page, lengths[4])
    assert moment(page) == then

    page.get_by_label("Timeline").press("End")
    expect_status(page, "finished")
    area = page.locator(".u-over").first
    area.click(position={"x": area.bounding_box()["width"] * 5 / 20, "y": 20})
    expect_step(page, lengths[4])
    assert moment(page) == then
    page.keyboard.press("Shift+ArrowLeft")
    expect_step(page, lengths[3])

    page.goto("about:blank")
    eventually(lambda: server.get(path)["status"] == "finished")


def test_a_slider_changes_the_run_from_now_on_and_the_truth_follows(server, open_page):
    page, path = watch(open_page, server, spec(steps=400, seeds=2), steps=100)
    page.get_by_role("slider", name="discount").fill("0.5")
    expect(page.locator(".timeline i")).to_have_count(1)
    expect_step(page, 100)
    page.mouse.move(*board_point(page, 0.6, 0.1))
    exact = tdlab.solve("maze-4x3", 0.5).v[2]
    expect(page.locator(".footnote output")).to_contain_text(f"V* {exact:.3g}")
    press(page, "Back")
    expect(page.get_by_role("slider", name="discount")).to_have_value("1")
    page.get_by_label("speed").press("End")
    press(page, "Play")
    expect_status(page, "finished")
    changed = [{"step": 100, "changes": {"gamma": 0.5}}]
    assert_same_results(server, path, spec(steps=400, seeds=2, interventions=changed))


def test_changing_the_past_forks_and_both_futures_play_side_by_side(server, open_page):
    path = server.finish(spec(steps=300))
    stored = [run["id"] for run in server.get("/api/runs")["runs"]]
    page = open_page(server.get(path)["url"])
    page.get_by_label("Timeline").fill("120")
    expect_status(page, "rewound")
    page.get_by_role("slider", name="exploration").fill("1")
    expect(page.locator(".branch")).to_have_text([re.compile("Original.*ε = 0.3"), "Fork 1"])
    press(page, "Step")
    expect(page.locator(".branch").first).to_contain_text("step 121")
    assert run_file(page)["spec"]["interventions"] == [
        {"step": 120, "changes": {"agent": {"epsilon": 1}}, "choice": None}
    ]
    assert [run["id"] for run in server.get("/api/runs")["runs"]] == stored

    page.get_by_label("speed").press("End")
    press(page, "Play")
    expect_status(page, "finished")
    expect(page.locator(".branch").first).to_contain_text("step 300")
    parent, fork = (c.evaluate("c => c.toDataURL()") for c in page.locator(".board canvas").all())
    assert parent != fork
    assert_same_results(server, path, spec(steps=300))
    page.get_by_label("Run in hand").select_option(label="Original")
    expect(page).to_have_url(server.get(path)["url"])
    expect(page.get_by_role("slider", name="exploration")).to_have_value("0.3")
    assert_fits(page)


def test_a_stored_fork_opens_beside_its_parent(server, open_page):
    path = server.finish(spec(steps=300))
    fork = server.http.post(f"{path}/fork", json={"step": 50, "changes": {"gamma": 0.9}}).json()
    page = open_page(fork["url"])
    expect(page.locator(".branch").first).to_have_text(re.compile("Parent.*step 50 · γ = 1"))
    page.get_by_label("side by side").uncheck()
    expect(page.locator(".world")).to_have_count(1)


def test_the_agent_learns_from_moves_by_key_and_by_touch(server, open_page):
    request = spec(maze(slip=0), alpha=0.5, gamma=1)
    page, path = watch(open_page, server, request, has_touch=True)
    press(page, "Drive")
    for key in ("ArrowUp", "ArrowUp", "ArrowRight", "2"):
        page.keyboard.press(key)
    page.get_by_role("button", name="right", exact=True).tap()
    expect_step(page, 5)
    expect(page.locator(".reason")).to_contain_text("You chose right. The episode is over.")
    q = server.get(f"{path}/values")["q"]
    assert (q[8][0], q[2][1]) == pytest.approx((0.5 * -0.04, 0.5 * 0.96))

    press(page, "Back")
    expect_status(page, "rewound")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect_step(page, 6)
    expect(page.get_by_label("Run in hand").locator("option")).to_have_text(["Original", "Fork 1"])
    assert server.get(f"{path}/values", step=5)["q"] == q


def test_guess_mode_hides_the_value_or_the_action_until_it_is_revealed(server, open_page):
    page, path = watch(open_page, server, spec(alpha=0.5), steps=200)
    canvas = page.locator(".board canvas")
    before = canvas.evaluate("c => c.toDataURL()")
    page.get_by_label("Guess").select_option("value")
    press(page, "Step")
    expect(page.locator(".reason")).to_have_text("What is the new value?")
    expect(page.locator("[data-slot=new]")).to_have_text("?")
    expect(page.locator(".change")).to_contain_text("→ ?")
    assert canvas.evaluate("c => c.toDataURL()") == before
    old, reward, onward = (slot(page, name) for name in ("old", "reward", "next_value"))
    press(page, "Reveal")
    expect(page.locator(".reason")).to_contain_text("Drew")
    assert slot(page, "new") == pytest.approx(old + 0.5 * (reward + onward - old), abs=2e-3)

    page.get_by_label("Guess").select_option("action")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".reason")).to_have_text(re.compile(r"Drew .*\. Which action"))
    expect(page.locator("[data-move], .mark")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect_step(page, 202)
    assert server.get(path)["step"] == 202


def test_a_selected_cell_shows_its_past_its_visits_and_its_backup(server, open_page):
    page, path = watch(open_page, server, spec(gamma=0.9), steps=1000)
    page.mouse.click(*board_point(page, 0.6, 0.1))
    inspector = page.get_by_label("The selected state")
    inspector.get_by_role("button", name="right").click()
    # To the goal, down by a slip, or against the top edge.
    expect(page.locator(".fan text")).to_have_text(["0.8", "0.1", "0.1"])
    v, q = (server.get(f"{path}/values")[name] for name in "vq")
    worth = 0.8 * 0.96 + 0.1 * (-0.04 + 0.9 * v[6]) + 0.1 * (-0.04 + 0.9 * v[2])
    expect(inspector.locator(".backup")).to_contain_text(f"≈ {worth:.3g}")
    expect(inspector.get_by_role("img", name=f"Q over time: latest {q[2][0]:.3g}")).to_be_visible()
    steps = server.http.get(f"{path}/updates.csv").text.splitlines()
    column = steps[0].split(",").index("state")
    visits = sum(row.split(",")[column] == "2" for row in steps[1:])
    expect(inspector.locator("[data-visits]")).to_have_text(str(visits))
    inspector.locator(".u-over").first.click()
    expect_status(page, "rewound")
    assert 400 < step_of(page) < 600
    assert_fits(page)


def test_the_pseudocode_lights_the_line_that_the_step_came_to(server, open_page):
    page, _ = watch(open_page, server, spec("random-walk-5", "mc"))
    press(page, "Code")
    lit = page.locator(".pseudocode [aria-current]")
    expect(lit).to_have_text("V ← the initial values")
    press(page, "Step")
    expect(lit).to_have_text("take A; see R and S′")
    press(page, "Episode")
    expect(lit.first).to_have_text("G ← the return from there on")
    assert_fits(page)


def test_a_network_is_scrubbed_and_forked(server, open_page):
    request = spec("maze-4x3", "dqn", warmup_steps=20, steps=1000)
    page, _ = watch(open_page, server, request, steps=100)
    then = page.locator(".equation").inner_text()
    press(page, "Step")
    expect_step(page, 101)
    press(page, "Back")
    expect_step(page, 100)
    assert page.locator(".equation").inner_text() == then
    press(page, "Fork")
    expect(page.locator(".branch")).to_have_count(2)
    expect_status(page, "paused")
    expect_step(page, 100)


def test_unsaved_forks_outlast_other_pages_a_restart_and_another_world(server, open_page):
    page = open_page(f"{server.url}/?episodes=20")
    page.get_by_label("speed").press("End")
    expect_status(page, "finished")
    page.get_by_label("speed").blur()
    for _ in range(3):
        page.keyboard.press("Shift+ArrowLeft")
    lengths = tdlab.run(spec(episodes=17)).curve("steps")
    expect_step(page, lengths.sum())
    page.get_by_role("slider", name="discount").fill("0.5")
    expect(page.locator(".branch")).to_have_count(2)
    press(page, "Step")
    expect(page.locator("[data-slot=gamma]")).to_have_text("0.5")
    forked = page.locator(".equation").inner_text()

    def expect_the_fork():
        expect(page.locator(".branch").first).to_contain_text("Original")
        expect_step(page, lengths.sum() + 1)
        assert page.locator(".equation").inner_text() == forked

    page.get_by_role("link", name="Runs").click()
    page.get_by_role("link", name="Lab", exact=True).first.click()
    expect_the_fork()
    page.get_by_role("combobox", name="World").select_option("windy-grid")
    expect(page.locator(".branch")).to_have_count(0)
    page.go_back()
    expect_the_fork()
    press(page, "Restart")
    menu = page.get_by_label("Run in hand")
    expect(menu.locator("option")).to_have_text(["Original", "Fork 1", "Run 2"])
    menu.select_option(label="Fork 1")
    expect_the_fork()
