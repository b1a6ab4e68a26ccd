import re

import pytest
from playwright.sync_api import expect

from scripts.server import eventually
from tests.browser.lab import assert_fits, expect_status, expect_step, picture_of, press, watch
from tests.helpers import spec


def dqn(env, **fields):
    return spec(env, "dqn", warmup_steps=50, buffer_size=1000, **fields)


def test_choosing_dqn_starts_it_flat_out_with_a_watchable_film(server, open_page):
    page = open_page(server.url)
    expect_status(page, "live")
    page.get_by_label("World", exact=True).first.select_option("CartPole-v1")
    expect(page.locator(".weights")).to_be_visible()
    page.get_by_label("Method").select_option("dqn")
    expect(page.locator(".speed b")).to_have_text("flat out")
    expect(page.locator(".device")).to_have_text(re.compile("on (cpu|cuda)"))
    expect(page.locator(".simulated h2")).to_have_text("Playing greedily while it trains")
    scene = page.locator(".environment").inner_html()
    eventually(lambda: page.locator(".environment").inner_html() != scene)
    titles = ["Return", "Value of the start", "Loss", "Mean |TD error|", "Exploration ε"]
    expect(page.locator(".charts h2")).to_have_text(titles)
    expect(page.get_by_text("target syncs").first).to_be_visible()


def test_the_switches_change_the_run_the_equation_and_the_pictures(server, open_page):
    page, _ = watch(open_page, server, dqn("CartPole-v1"), steps=200)
    expect(page.locator(".plane figcaption")).to_have_text(["online", "target"])
    expect(page.locator(".equation annotation")).to_contain_text("w^-")
    expect(page.locator("[data-filled]")).to_have_text("200")
    press(page, "Replay")
    assert page.locator(".plane .drawn").first.get_attribute("d").count("M") == 64
    for name in ("target network", "replay"):
        with page.expect_websocket():
            page.locator(".switch", has_text=name).click()
    expect(page).to_have_url(re.compile("(?=.*replay=false)(?=.*target_network=false)"))
    expect(page.locator(".plane figcaption")).to_have_text(["online"])
    expect(page.locator(".equation annotation")).not_to_contain_text("w^-")
    expect(page.locator(".buffer")).to_contain_text("No replay")


def test_a_finished_network_is_run_again_for_longer(server, open_page):
    page = open_page(server.get(server.finish(dqn("CartPole-v1", steps=100)))["url"])
    press(page, "Longer")
    expect_step(page, 200)
    page.locator(".more").click()
    expect(page.locator("#alpha")).to_have_value("0.001 to 0 over 200 steps")


def test_the_bars_show_the_networks_values(server, open_page):
    page, path = watch(open_page, server, dqn("Acrobot-v1"), steps=300)
    press(page, "Step")
    expect_step(page, 301)
    shown = page.locator(".bars td:nth-child(3)").all_inner_texts()
    q = server.get(f"{path}/values")["q"][0]
    assert [float(text.replace("−", "-")) for text in shown] == pytest.approx(q, abs=0.001)
    with page.expect_request(re.compile(r"map\?x=0&y=5")):
        page.get_by_label("Across").select_option("cos θ₁")


def test_a_finite_world_shows_the_buffer_and_both_networks(server, open_page):
    page, _ = watch(open_page, server, dqn("maze-4x3"), steps=290)
    q_layer = picture_of(page)
    press(page, "Replay")
    expect(page.locator(".sampled")).to_have_count(128)
    assert picture_of(page) != q_layer
    press(page, "Target")
    online, target = (c.evaluate("c => c.toDataURL()") for c in page.locator(".pair canvas").all())
    assert online != target


@pytest.mark.parametrize("env", ["Acrobot-v1", "catch", "ALE/Pong-v5", "cliff-walking"])
def test_networks_fit_a_projector_and_a_phone(server, open_page, env):
    page, _ = watch(open_page, server, dqn(env), steps=60)
    if env in ("catch", "ALE/Pong-v5"):
        expect(page.locator(".strip").first.locator("img")).to_have_count(4)
        expect(page.locator(".environment img")).to_be_visible()
    assert_fits(page)
