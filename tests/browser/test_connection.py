import json
import re

from playwright.sync_api import expect

from scripts.server import Server, eventually
from tests.browser.lab import expect_status, expect_step, press, rewind, step_of, watch
from tests.helpers import spec


def test_the_page_comes_back_to_the_same_step_after_a_restart(tmp_path, open_page):
    with Server(tmp_path) as server:
        stored, _ = watch(open_page, server, spec(), steps=40)
        unkept = open_page(server.url)
        rewind(unkept)
        press(unkept, "Episode")
        expect(unkept.locator(".reason")).to_contain_text("over")
        unkept.get_by_role("slider", name="discount").fill("0.5")
        press(unkept, "Episode")
        expect(unkept.locator("[data-slot=gamma]")).to_have_text("0.5")
        step, update = step_of(unkept), unkept.locator(".equation").inner_text()
    for page in (stored, unkept):
        expect(page.get_by_role("alert")).to_contain_text("No connection")
    with Server(tmp_path, port=server.port):
        for page in (stored, unkept):
            expect_status(page, "paused")
            expect(page.get_by_role("alert")).to_have_count(0)
        assert unkept.locator(".equation").inner_text() == update
        for page, reached in ((stored, 40), (unkept, step)):
            press(page, "Step")
            expect_step(page, reached + 1)
        unkept.get_by_label("Method").select_option("td")
        expect(unkept).to_have_url(re.compile("algorithm=td.*gamma=0.5"))


def test_the_first_start_says_why_it_waits(tmp_path, open_page):
    with Server(tmp_path, environment={"NUMBA_CACHE_DIR": str(tmp_path / "cache")}) as server:
        page = open_page(server.url)
        expect(page.locator(".notice")).to_contain_text("compiles")
        expect_status(page, "live")
        expect(page.locator(".notice")).to_have_count(0)


def test_an_upgraded_server_asks_for_a_reload(server, open_page):
    page = open_page("about:blank")
    newer = json.dumps({"type": "snapshot", "protocol": 10**6})
    page.route_web_socket("**/stream?*", lambda socket: socket.send(newer))
    page.goto(server.url)
    expect(page.get_by_role("alert")).to_contain_text("Reload")


def test_every_address_is_relative_so_a_path_prefix_holds(server, open_page):
    path = server.finish(spec(episodes=3))
    page, sockets = open_page("about:blank"), []

    def strip_prefix(route):
        assert route.request.url.startswith(f"{server.url}/course/")
        route.fulfill(response=route.fetch(url=route.request.url.replace("/course/", "/")))

    page.route("**/*", strip_prefix)
    page.route_web_socket("**/stream?*", lambda socket: sockets.append(socket.url))
    page.goto(f"{server.url}/course{path.removeprefix('/api')}")
    expect(page.get_by_label("Method")).to_be_visible()
    eventually(lambda: page.wait_for_timeout(10) or sockets)
    assert sockets[0].startswith(f"ws://127.0.0.1:{server.port}/course{path}/stream")
    page.unroute_all(behavior="ignoreErrors")
