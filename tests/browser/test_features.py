"""Methods with features in the Lab and in Compare."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import tdlab
from tests.browser.lab import (
    assert_fits,
    expect_status,
    expect_step,
    picture_of,
    press,
    rewind,
    run_file,
    slot,
    watch,
)
from tests.helpers import assert_close, learner_for, spec


def numbers(locator):
    texts = locator.all_text_contents()
    return [float(text.split()[-1].replace("−", "-")) for text in texts]


def test_bairds_weights_equation_and_moving_target_are_the_learners(server, open_page):
    learner = learner_for(spec("baird", "td"))
    while not (learner.describe().latest["update"] or {}).get("ratio"):
        learner.advance(1)
    update, weights = learner.describe().latest["update"], learner.describe().weights("online")["w"]
    page, _ = watch(open_page, server, spec("baird", "td"), steps=learner.clock)
    expect(page.locator(".star")).to_contain_text("w₇+2w₈")
    expect(page.locator("[data-weight]")).to_have_count(8)
    np.testing.assert_allclose(numbers(page.locator("[data-weight]")), weights.ravel(), rtol=0.005)
    assert (slot(page, "ratio"), slot(page, "trace")) == (7, 5)
    shown = numbers(page.locator("[data-before], [data-after]"))
    assert_close(shown, [update["target"], update["target_after"]], 0.005)
    expect(page.locator(".shift")).to_contain_text("semi-gradient")

    press(page, "Play")
    page.get_by_label("speed").press("End")
    expect_status(page, "diverged")
    expect(page.locator(".notice")).to_contain_text("without bound")
    expect(
        page.get_by_role("img", name=re.compile(r"Norm of the weights: latest \d"))
    ).to_be_visible()


def test_features_are_chosen_refined_and_kept_in_the_address(server, open_page):
    page = open_page(f"{server.url}/?env=random-walk-1000&algorithm=td&alpha=0.5")
    rewind(page)
    page.get_by_role("combobox", name="Features", exact=True).select_option("tiles")
    expect(page.locator(".weights figcaption")).to_contain_text("72 weights")
    press(page, "More settings")
    page.get_by_role("textbox", name="tilings").fill("2")
    page.keyboard.press("Enter")
    expect(page.locator(".weights figcaption")).to_contain_text("18 weights")
    page.keyboard.press("Escape")
    page.get_by_role("slider", name="step size").fill("6")
    expect(page).to_have_url(re.compile("alpha=0.0001"))
    page = open_page(page.url)
    expect(page.locator(".diagram .keys")).to_contain_text(["true values", "best fit", "TD fixed"])
    agent = run_file(page)["spec"]["agent"]
    assert (agent["features"], agent["alpha"]) == (
        {"kind": "tiles", "tilings": 2, "tiles": 8},
        1e-4,
    )


def test_a_grid_shows_tiles_the_footprint_and_the_fits(server, open_page):
    request = spec("windy-grid", "td", features={"tilings": 3, "tiles": 2})
    page, _ = watch(open_page, server, request, steps=40)
    pictures = {picture_of(page)}
    press(page, "Features")
    expect(page.locator(".overlay .tile")).to_have_attribute("d", re.compile("^(M[^M]+){3}$"))
    for layer in ("Footprint", "True"):
        pictures.add(picture_of(page))
        press(page, layer)
        expect(page.locator(".footnote .legend")).to_be_visible()
    page.get_by_label("Truth").select_option(label="the best fit that the features allow")
    page.get_by_role("application").focus()
    for key in ["ArrowDown"] * 4:
        page.keyboard.press(key)
    fit = f"{tdlab.fit(request).best.v[30]:.3g}".replace("-", "−")
    expect(page.locator(".footnote output")).to_contain_text(f"best fit {fit}")
    assert len(pictures) == 3


def test_the_car_has_its_cost_to_go_and_path_and_can_be_driven(server, open_page):
    page, _ = watch(open_page, server, spec("MountainCar-v0", "sarsa"), steps=230)
    expect(page.locator(".plane figcaption")).to_have_text(["cost-to-go"] * 2)
    expect(page.locator(".route")).to_have_attribute("d", re.compile("^M[^L]+(L[^L]+){30}$"))
    press(page, "Drive")
    page.keyboard.press("ArrowRight")
    expect_step(page, 231)
    expect(page.locator(".reason")).to_contain_text("You chose right.")
    press(page, "Features")
    expect(page.locator(".plane .tile")).to_have_attribute("d", re.compile("^(M[^M]+){8}$"))


@pytest.mark.parametrize(
    "request_",
    [
        spec("random-walk-1000", "mc", features="aggregation"),
        spec("baird", "semi-gradient-dp"),
        spec("cliff-walking", "sarsa", features="fourier", **{"lambda": 0.8}),
        spec("Taxi-v4", features="tiles"),
        spec("Blackjack-v1", features="one-hot"),
        spec("Acrobot-v1", "td"),
    ],
    ids=lambda request: request["env"],
)
def test_features_fit_a_projector_and_a_phone(server, open_page, request_):
    page, _ = watch(open_page, server, request_, steps=300)
    expect(page.locator(".weights svg")).to_be_visible()
    press(page, "Footprint")
    assert_fits(page)


def test_compare_varies_the_tilings(server, open_page):
    page = open_page(f"{server.url}/compare")
    page.get_by_label("Example").select_option(label="Mountain car with tiles")
    expect(page.locator(".results tbody tr")).to_have_count(3)
    press(page, "Study")
    page.get_by_label("Vary").select_option("tilings")
    expect(page.get_by_label("Values of tilings")).to_have_value("2, 4, 8, 16, 32")
    press(page, "Worlds")
    expect(page.locator(".stage .environment svg")).to_have_count(3)
