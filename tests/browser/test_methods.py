"""Each method has its own equation and picture."""

import pytest
from playwright.sync_api import expect

import tdlab
from tests.browser.lab import assert_fits, expect_status, expect_step, press, slot, watch
from tests.helpers import spec

ROBOT = [
    {"from": "<b>high", "action": "search", "to": "<b>high", "probability": 0.7, "reward": 3},
    {"from": "<b>high", "action": "search", "to": "low", "probability": 0.3, "reward": 3},
    {"from": "low", "action": "recharge", "to": "<b>high"},
    {"from": "low", "action": "wait", "to": "low", "reward": 1},
]


def test_every_method_on_the_menu_runs_with_an_equation_of_its_own(server, open_page):
    page = open_page(f"{server.url}/?env=maze-4x3&algorithm=mc")
    menu, seen = page.get_by_label("Method"), set()
    press(page, "Code")
    expect_status(page, "live")
    press(page, "Pause")
    titles = [title for title in menu.locator("option").all_inner_texts() if title != "DQN"]
    assert len(titles) == 17
    for title in titles:
        with page.expect_websocket():
            menu.select_option(label=title)
        expect_step(page, 0)
        page.keyboard.press("Shift+ArrowRight")
        expect(page.locator("[data-slot=new]")).not_to_have_text("?")
        expect(menu.locator(":checked")).to_have_text(title)
        expect(page.locator(".tex")).not_to_contain_text(["?", "null", "NaN"])
        seen.add(
            (page.locator("annotation").text_content(), page.locator(".pseudocode").inner_text())
        )
        assert page.evaluate("document.documentElement.scrollWidth") == 1280, title
    assert len(seen) == len(titles)


@pytest.mark.parametrize(
    ("agent", "mark"),
    [
        ({"algorithm": "sarsa", "lambda": 0.9}, ".trace"),
        ({"algorithm": "sarsa", "n": 4}, ".hops"),
        ({"algorithm": "dyna-q"}, ".plan"),
        ({"algorithm": "value-iteration"}, ".fan"),
        ({"algorithm": "double-q"}, ".pair .change"),
    ],
)
def test_a_method_draws_its_workings(server, open_page, agent, mark):
    page, _ = watch(open_page, server, spec("dyna-maze", **agent), steps=30)
    expect(page.locator(mark).first).to_be_attached()
    assert_fits(page)


def test_evaluating_and_improving_are_separate_moves(server, open_page):
    page, path = watch(open_page, server, spec("grid-4x4", "policy-iteration", sweep="synchronous"))
    for sweep in (1, 2):
        press(page, "Evaluate")
        expect_step(page, 14 * sweep)
    expect(page.locator(".position")).to_have_text("sweep 2 · step 28")
    # Sutton and Barto's figure 4.1 has −1.7 beside a terminal at k = 2.
    assert slot(page, "new") == -1.75
    v = server.get(f"{path}/values")["v"]
    press(page, "Improve")
    expect(page.locator(".equation h2")).to_contain_text("Improving")
    expect(page.locator("[data-slot=new]")).to_have_text("right")
    assert server.get(f"{path}/values")["v"] == v


def test_an_mdp_of_ones_own_is_drawn_as_a_graph(server, open_page):
    env = {"mdp": {"transitions": ROBOT}}
    page, _ = watch(open_page, server, spec(env, gamma=0.9), steps=50)
    press(page, "True")
    exact = tdlab.solve(env, 0.9).v
    expect(page.locator(".graph")).to_contain_text(f"<b>high{exact[0]:.1f}")
    expect(page.locator(".graph")).to_contain_text("p 0.3, +3")
    page.locator(".graph [data-state='1']").last.click()
    actions = page.get_by_label("The action whose backup is drawn").get_by_role("button")
    expect(actions).to_have_text(["recharge", "wait"])
    assert_fits(page)


def test_blackjack_is_two_tables_and_a_bandit_counts_its_pulls(server, open_page):
    page, _ = watch(open_page, server, spec("Blackjack-v1", "mc-control"), steps=100)
    expect(page.locator(".tables figcaption")).to_have_text(["Usable ace", "No usable ace"])
    page.locator(".board").last.hover(position={"x": 3, "y": 3})
    expect(page.locator(".footnote output")).to_contain_text("hard 21 v A")

    page, _ = watch(open_page, server, spec("bandit"), steps=90)
    expect(page.locator(".violin")).to_have_count(10)
    assert sum(map(int, page.locator(".bandit .note").all_text_contents())) == 90
