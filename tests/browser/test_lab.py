import re

import numpy as np
import pytest
from playwright.sync_api import expect

import tdlab
from scripts.server import eventually
from tests.browser.lab import (
    expect_status,
    expect_step,
    picture_of,
    press,
    rewind,
    slot,
    step_of,
    watch,
)
from tests.helpers import maze, spec
from tests.results import assert_same_results


def test_the_front_page_opens_on_q_learning_at_work(server, open_page):
    stored = server.get("/api/runs")["runs"][:1]
    page = open_page(server.url)
    expect(page.get_by_label("Method")).to_have_value("q-learning")
    eventually(lambda: step_of(page) > 2)
    earlier = page.locator(".board canvas").evaluate("canvas => canvas.toDataURL()")
    eventually(lambda: page.locator(".board canvas").evaluate("c => c.toDataURL()") != earlier)
    assert [run["id"] for run in server.get("/api/runs")["runs"][:1]] == [r["id"] for r in stored]


def test_the_equation_shows_the_numbers_that_the_learner_used(server, open_page):
    page, path = watch(open_page, server, spec(alpha=0.2, gamma=0.9), steps=300)
    for step in (301, 302, 303):
        before = server.get(f"{path}/values")
        press(page, "Step")
        expect_step(page, step)
        state, action, next_state = (
            page.locator("[data-move]").inner_text().split(", ")[0].split(" → ")
        )
        s, a = before["states"].index(state), before["actions"].index(action)
        expected = {
            "old": before["q"][s][a],
            "next_value": before["v"][before["states"].index(next_state)],
            "new": server.get(f"{path}/values")["q"][s][a],
            "alpha": 0.2,
            "gamma": 0.9,
        }
        assert {name: slot(page, name) for name in expected} == pytest.approx(expected, abs=5e-4)
        expect(page.locator(".reason")).to_contain_text(re.compile(f"Drew .* ε = 0.3.*{action}"))
        expect(page.locator(".change")).to_contain_text(
            page.locator("[data-slot=new]").inner_text()
        )


def test_the_transport(server, open_page):
    page = open_page(server.url)
    rewind(page)
    lengths = tdlab.run(spec(episodes=2, seeds=2)).curve("steps")
    press(page, "Step")
    expect_step(page, 1)
    press(page, "Episode")
    expect_step(page, lengths[0, 0])
    press(page, "New seed")
    expect(page).to_have_url(re.compile("seed=1"))
    expect_step(page, 0)
    page.keyboard.press("Shift+ArrowRight")
    expect_step(page, lengths[1, 0])
    page.keyboard.press("Space")
    expect_status(page, "live")
    page.get_by_label("speed").press("End")
    expect_status(page, "finished")
    expect_step(page, tdlab.run(spec(seed=1)).steps)
    press(page, "Go on")
    expect_step(page, tdlab.run(spec(seed=1, episodes=10_000)).steps)
    expect(page).to_have_url(re.compile("episodes=10000"))


def test_a_run_of_many_seeds_goes_on_with_all_of_them(server, open_page):
    path = server.finish(spec(episodes=10, seeds=3))
    page = open_page(server.get(path)["url"])
    press(page, "Go on")
    page.get_by_label("speed").press("End")
    expect_step(page, tdlab.run(spec(episodes=20)).steps)
    expect_status(page, "finished")
    assert_same_results(server, path, spec(episodes=20, seeds=3))


def test_a_link_with_a_tracker_still_opens(server, open_page):
    expect_status(open_page(f"{server.url}/?env=windy-grid&utm_source=course&fbclid=1"), "live")


def test_the_address_holds_the_settings_that_a_run_has_come_to(server, open_page):
    page = open_page(server.url)
    page.get_by_label("World", exact=True).first.select_option("cliff-walking")
    expect(page).to_have_url(re.compile("env=cliff-walking"))
    page.get_by_label("Method").select_option("sarsa")
    expect(page).to_have_url(re.compile("algorithm=sarsa"))
    page.get_by_role("slider", name="exploration").fill("0.25")
    expect(page).to_have_url(re.compile("epsilon=0.25"))
    page.locator(".more").click()
    for name, text in {"alpha": "1/n^0.6", "slip": "0.1"}.items():
        page.locator(f"#{name}").fill(text)
        page.locator(f"#{name}").press("Enter")
        expect(page).to_have_url(re.compile(f"{name}="))

    page = open_page(page.url)
    page.get_by_label("speed").press("End")
    expect_status(page, "finished")
    env = {"id": "cliff-walking", "options": {"slip": 0.1}}
    expect_step(page, tdlab.run(spec(env, "sarsa", epsilon=0.25, alpha="1/n^0.6")).steps)


def test_a_bad_setting_is_explained_and_the_run_goes_on(server, open_page):
    page = open_page(server.url)
    page.locator(".more").click()
    page.locator("#gamma").fill("2")
    page.locator("#gamma").press("Enter")
    expect(page.locator("#more-settings").get_by_role("alert")).to_contain_text("2 is too large")
    expect_status(page, "live")
    assert "gamma" not in page.url


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("/?env=<i>maze</i>", "no world '<i>maze</i>'"),
        ("/?alhpa=1", "alpha"),
        ("/runs/x", "no run"),
    ],
)
def test_a_bad_address_is_explained(server, open_page, address, words):
    expect(open_page(server.url + address).get_by_role("alert")).to_contain_text(words)


@pytest.mark.parametrize(
    ("request_", "layers"),
    [
        (spec(algorithm="sarsa"), ["Q", "V", "Policy", "True", "Error", "TD error", "Visits"]),
        (spec("Taxi-v4"), ["Q", "V", "Policy", "True", "Error", "TD error", "Visits"]),
        (spec("random-walk-5", "mc"), ["V", "True", "Error", "TD error", "Visits"]),
    ],
)
def test_each_layer_draws_something_of_its_own(server, open_page, request_, layers):
    page, _ = watch(open_page, server, request_, steps=3000)
    expect(page.locator(".layers button")).to_have_text(layers)
    pictures = set()
    for layer in layers:
        press(page, layer)
        pictures.add(eventually(lambda: (new := picture_of(page)) not in pictures and new))
    assert len(pictures) == len(layers)


def colours_in(page, left, top):
    """The colours along a short row of the canvas, placed by shares of its size."""
    script = """(canvas, [left, top]) => [...canvas.getContext("2d")
        .getImageData(left * canvas.width, top * canvas.height, 16, 1).data]"""
    return np.unique(
        np.reshape(page.locator(".board canvas").evaluate(script, [left, top]), (-1, 4)), axis=0
    )


def test_unvisited_is_hatched_and_values_have_the_colour_of_their_sign(server, open_page):
    page, _ = watch(open_page, server, spec(algorithm="td"), steps=3000)
    assert len(colours_in(page, 0.8, 0.72)) > 1, "the policy never reaches (4,1)"
    ((red, _, blue, _),) = colours_in(page, 0.05, 0.3)
    assert blue > red
    page, _ = watch(open_page, server, spec(algorithm="td", policy="random"), steps=3000)
    ((red, _, blue, _),) = colours_in(page, 0.05, 0.3)
    assert red > blue


def test_the_keyboard_reads_out_a_cell(server, open_page):
    page, path = watch(open_page, server, spec(), steps=2000)
    page.get_by_role("application").focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    up = server.get(f"{path}/values")["q"][8][0]
    expect(page.locator(".footnote output")).to_contain_text(f"(1,1): up {up:.3g}")
    expect(page.locator(".footnote output")).to_contain_text("V* 0.705")


def test_the_curves_follow_the_run(server, open_page):
    page, _ = watch(open_page, server, spec("cliff-walking"))
    press(page, "Episode")
    first = tdlab.run(spec("cliff-walking", episodes=1)).episodes
    titles = {"Return per episode": "return", "Episode length": "steps"}
    titles |= {"Mean |TD error|": "td_error", "RMS error against V*": "error"}
    for title, name in titles.items():
        chart = page.get_by_role("img", name=f"{title}: latest")
        shown = chart.get_attribute("aria-label").split()[-1].replace("−", "-")
        assert float(shown) == pytest.approx(first[name][0], rel=5e-3)


def test_values_that_are_not_finite_are_explained(server, open_page):
    page, _ = watch(open_page, server, spec(maze(step_reward=0.1), gamma=1), steps=10)
    expect(page.locator(".undefined")).to_contain_text("9 states")


def test_a_finished_taxi_run_can_be_watched_again(server, open_page):
    path = server.finish(spec("Taxi-v4", seeds=3))
    page = open_page(server.get(path)["url"])
    expect_status(page, "finished")
    expect(page.get_by_text("3 seeds, middle half shaded")).to_be_visible()
    press(page, "TD error")
    press(page, "Restart")
    expect_status(page, "live")
    expect(page.locator(".cab")).to_be_visible()
    page.go_back()
    expect_status(page, "finished")
