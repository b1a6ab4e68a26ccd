"""The Compare page, and the list of stored runs that leads to it."""

import json
import re
from urllib.parse import urlencode

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import tdlab
from scripts.server import eventually
from tests.browser.lab import assert_fits, downloaded, expect_status, expect_step, press, watch
from tests.helpers import spec
from tests.sweeps.examples import cliff, rows_of, walk


def compare(open_page, server, sweep, **look):
    return open_page(f"{server.url}/compare?{urlencode({'sweep': json.dumps(sweep)} | look)}")


def expect_finals(page, sweep, series="return"):
    """The table must come to show what `tdlab.sweep` gives, to the digits that it shows."""
    exact = tdlab.sweep(sweep).scores(series).mean(axis=-1).ravel()

    def agrees():
        texts = page.locator(".results td:nth-child(2) b").all_inner_texts()
        digits = [len(text.partition(".")[2]) for text in texts]
        shown = [float(text.replace("−", "-")) for text in texts]
        return len(shown) == len(exact) and shown == list(map(round, exact.tolist(), digits))

    eventually(agrees, seconds=30)


def test_the_cliff_figure_follows_a_drag_and_the_address_brings_it_back(server, open_page):
    page = open_page(f"{server.url}/compare")
    expect(page.locator(".caption")).to_have_text(
        "Mean of 100 seeds. Shaded: the 95% confidence interval of the mean."
    )
    started = []
    page.on(
        "response", lambda reply: reply.status == 201 and started.append(reply.headers["location"])
    )
    for epsilon in ("0.2", "0.25", "0.3", "0.35", "0.4"):
        page.get_by_role("slider", name="exploration").fill(epsilon)
    dragged = cliff(agent={"alpha": 0.5, "epsilon": 0.4}, episodes=500, seeds=100)
    expect_finals(page, dragged)
    eventually(lambda: [server.http.get(url).status_code for url in started].count(200) == 1)

    page.get_by_label("Band").select_option("quartiles")
    page.get_by_label("smooth").fill("21")
    page.keyboard.press("Enter")
    area = page.locator(".u-over").bounding_box()
    page.mouse.move(area["x"] + area["width"] / 5, area["y"] + 100)
    page.mouse.down()
    page.mouse.move(area["x"] + area["width"] * 2 / 5, area["y"] + 102, steps=5)
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"smooth=21.*from=(99|100)\b.*to=(199|200)\b"))

    again = open_page(page.url)
    expect(again.locator(".caption")).to_contain_text("middle half of the seeds. Smoothed over 21")
    rows = [
        row for row in rows_of(downloaded(again, "link", "CSV").read_text()) if row["case"] == "1"
    ]
    exact = tdlab.sweep(dragged).curves(smooth=21)[1]["y"]
    assert 100 <= len(rows) <= 104
    assert [float(row["mean"]) for row in rows] == [
        exact[int(float(r["episode"])) - 1] for r in rows
    ]
    with Image.open(downloaded(again, "button", "PNG")) as image:
        pixels = np.array(image.convert("RGB"))
    assert pixels.shape[1] == 3000
    for colour in ((0x00, 0x72, 0xB2), (0xD5, 0x5E, 0x00)):
        assert (pixels[200:] == colour).all(axis=-1).sum() > 3000
    assert_fits(again)


def test_variants_are_added_changed_and_opened_in_the_lab(server, open_page):
    page = compare(open_page, server, cliff())
    press(page, "Add a variant")
    third = page.get_by_role("group", name="Variant 3")
    third.get_by_label("Method").select_option("SARSA(λ)")
    third.get_by_label(re.compile("a setting of its own")).select_option("alpha")
    third.get_by_role("slider", name="step size").fill("0.1")
    agent = {"algorithm": "sarsa", "lambda": 0.8, "alpha": 0.1}
    sweep = cliff() | {"variants": [*cliff()["variants"], {"agent": agent}]}
    expect_finals(page, sweep)

    worst = int(tdlab.sweep(sweep).scores()[2].argmin())
    page.locator(".results tbody tr").last.get_by_role("button", name="worst").click()
    page.get_by_label("speed").press("End")
    expect_status(page, "finished")
    expect_step(page, tdlab.run(spec("cliff-walking", **agent, episodes=40, seed=worst)).steps)
    page.go_back()
    expect_finals(page, sweep)


def test_a_study_is_lines_or_a_heat_map(server, open_page):
    page = compare(open_page, server, walk(), tab="Study", series="error")
    expect(page.locator(".key")).to_have_text(["n = 1", "n = 2"])
    page.get_by_label("Values of alpha").fill("0.1 to 0.9 in 5")
    page.keyboard.press("Enter")
    alphas = [0.1, 0.3, 0.5, 0.7, 0.9]
    scores = tdlab.sweep(walk() | {"axes": {"alpha": alphas, "n": [1, 2]}}).scores("error", "all")
    at, n = np.unravel_index(scores.mean(axis=-1).argmin(), (5, 2))
    press(page, "Heat map")
    expect(page.locator(".key")).to_have_count(0)
    eventually(lambda: len(rows_of(downloaded(page, "link", "CSV").read_text())) == 80)
    area = page.locator(".u-over")
    area.click(position={"x": area.bounding_box()["width"] - 5, "y": 5})
    labels = [f"α = {alphas[at]}, n = {n + 1}", "α = 0.9, n = 2"]
    expect(page.locator(".results tbody th")).to_have_text(labels)
    assert_fits(page)


def test_td_and_monte_carlo_walk_together_and_their_error_splits(server, open_page):
    page = open_page(f"{server.url}/compare")
    page.get_by_label("Example").select_option(label="TD and Monte Carlo on the random walk")
    page.get_by_label("Series").select_option("split")
    expect(page.locator(".key")).to_have_count(6)
    expect(page.locator(".caption")).to_contain_text("Over 100 seeds, bias² and variance")

    press(page, "Worlds")
    press(page, "Pause")
    press(page, "Restart")
    steps = page.locator("[data-step]")
    expect(steps).to_have_text(["0", "0"])
    lengths = tdlab.run(spec("random-walk-5", "td", episodes=2)).curve("steps")[0].cumsum()
    for length in lengths.astype(int):
        press(page, "Episode")
        expect(steps).to_have_text([str(length)] * 2)
    page.get_by_label("Timeline").fill("3")
    expect(steps).to_have_text(["3", "3"])
    places = [agent.get_attribute("style") for agent in page.locator(".agent").all()]
    assert len({re.search(r"translate: ([\d.]+)", place)[1] for place in places}) == 1
    assert_fits(page)


def test_a_long_sweep_is_cancelled_and_one_too_large_is_refused(server, open_page):
    page = compare(open_page, server, cliff(env="Taxi-v4", episodes=5000, seeds=4000))
    expect(page.locator(".drawn figure")).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_role("button", name="Go on")).to_be_visible()
    assert 0 < page.locator("progress").evaluate("bar => bar.value") < 1
    page.get_by_label("seeds", exact=True).first.fill("10000")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert").last).to_contain_text("50,000,000 episodes")
    expect(page.locator(".drawn figure")).to_be_visible()


def test_stored_runs_are_searched_renamed_and_overlaid(server, open_page):
    requests = [
        spec("dyna-maze", name, episodes=20, seeds=4, seed=31415) for name in ("sarsa", "dyna-q")
    ]
    for request in requests:
        server.finish(request)
    page = open_page(f"{server.url}/runs")
    page.get_by_label("Search").fill("31415 MAZE")
    expect(page.get_by_role("listitem")).to_have_count(2)
    page.once("dialog", lambda dialog: dialog.accept("<i>planned"))
    page.get_by_role("button", name="Rename").first.click()
    page.get_by_label("Overlay SARSA").check()
    page.get_by_label("Overlay <i>planned").check()
    press(page, "Overlay 2")
    expect(page.locator(".key")).to_have_text(["SARSA, α = 30/(29+n)", "<i>planned"])
    page.get_by_label("Series").select_option("steps")
    variants = [{"agent": request["agent"]} for request in requests]
    expect_finals(page, {"base": requests[0], "variants": variants}, "steps")


def test_a_comparison_is_saved_and_a_change_leaves_it_as_it_was(server, open_page):
    page = compare(open_page, server, cliff())
    expect_finals(page, cliff())
    press(page, "Save")
    page.keyboard.type("Two on a cliff")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("/sweeps/"))
    page.get_by_role("slider", name="discount").fill("0.5")
    expect_finals(page, cliff(gamma=0.5))
    expect(page).to_have_url(re.compile("/compare"))
    page.get_by_role("link", name="Runs").click()
    page.get_by_role("link", name="Two on a cliff").click()
    expect_finals(page, cliff())


@pytest.mark.parametrize(
    ("query", "words"),
    [("sweep=%7B%22base", "cut short"), ("runs=x", "no run 'x'"), ("smooth=0", "too small")],
)
def test_a_bad_address_is_explained(server, open_page, query, words):
    expect(open_page(f"{server.url}/compare?{query}").get_by_role("alert").last).to_contain_text(
        words
    )


def test_the_lab_draws_a_band_of_seeds_that_includes_its_changes(server, open_page):
    page, _ = watch(open_page, server, spec(episodes=50), steps=300)
    expect(page.get_by_text("mean of 100 seeds, middle half shaded")).to_be_visible()
    with page.expect_response(re.compile("sweeps/.*/curves")) as reply:
        page.get_by_role("slider", name="exploration").fill("1")
    changed = [{"step": 300, "changes": {"agent": {"epsilon": 1}}}]
    returns = tdlab.run(spec(episodes=50, seeds=100, interventions=changed)).returns
    band = reply.value.json()["curves"][0]
    assert band["high"] == pytest.approx(np.quantile(returns, 0.75, axis=0)[: len(band["x"])])


def test_a_study_runs_after_saving_and_its_clicked_case_becomes_the_curves(server, open_page):
    page = compare(open_page, server, walk() | {"axes": {"alpha": [0.1, 0.7]}}, series="error")
    press(page, "Save")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("/sweeps/"))
    press(page, "Study")
    expect(page.get_by_role("img", name=re.compile("by step size"))).to_be_visible()
    expect(page.locator(".drawn")).to_have_attribute("data-status", "finished")
    area = page.locator(".u-over")
    area.click(position={"x": area.bounding_box()["width"] - 15, "y": 50})
    press(page, "Curves")
    expect(page.get_by_role("slider", name="step size")).to_have_value("0.7")


def test_results_that_the_form_does_not_describe_are_dimmed_and_cannot_be_saved(server, open_page):
    page = compare(open_page, server, cliff())
    expect_finals(page, cliff())
    page.locator("#shared-seeds").fill("20000")
    page.keyboard.press("Enter")
    press(page, "OK")
    expect(page.locator(".results")).to_have_css("opacity", "0.35")
    expect(page.get_by_role("button", name="Save")).to_have_count(0)
    page.locator("#shared-seeds").fill("3")
    page.keyboard.press("Enter")
    expect(page.locator(".results")).to_have_css("opacity", "1")
    press(page, "Log")
    expect(page.locator(".drawn")).to_contain_text("none is above zero")
