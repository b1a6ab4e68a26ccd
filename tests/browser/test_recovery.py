"""After a fault, the page says what is wrong, and then goes on by itself."""

import psutil
from playwright.sync_api import expect

from scripts.browser import STEP_DRAWN
from scripts.server import Server, eventually
from tests.browser.lab import expect_status, expect_step, expect_update, press, step_of, watch
from tests.faults.harm import SmallDisk, workers_of
from tests.helpers import spec


def expect_it_to_move(page):
    step = step_of(page)
    eventually(lambda: page.wait_for_timeout(20) or step_of(page) > step)


def test_after_a_killed_worker(tmp_path, open_page):
    with Server(tmp_path, "--workers", "1") as server:
        page = open_page(server.url)
        expect_status(page, "live")
        workers_of(server)[0].kill()
        expect(page.locator(".notice")).to_contain_text("A worker process died")
        expect_it_to_move(page)
        press(page, "Pause")
        expect_status(page, "paused")
        expect(page.locator(".notice")).to_have_count(0)
        expect_update(page, spec(), step_of(page))


def test_after_a_full_disk(tmp_path, open_page):
    with SmallDisk(tmp_path) as server:
        page, _ = watch(open_page, server, spec(episodes=10**6))
        page.get_by_role("slider", name="speed").press("End")
        with server.filled():
            press(page, "Play")
            expect(page.locator(".notice")).to_contain_text("disk is full")
        expect(page.locator(".notice")).to_have_count(0)
        expect_status(page, "finished")


def test_after_a_server_that_has_stopped_answering(tmp_path, open_page):
    """No connection is closed, as when wifi drops."""
    with Server(tmp_path, "--workers", "1") as server:
        lab, _ = watch(open_page, server, spec(), steps=5)
        lesson, compare = (
            open_page(f"{server.url}/lessons/td/1"),
            open_page(f"{server.url}/compare"),
        )
        lesson.wait_for_function(STEP_DRAWN)
        compare.wait_for_selector(".drawn[data-status=finished]")
        drawn = compare.locator(".drawn").get_attribute("data-source")
        process = psutil.Process(server.process.pid)
        process.suspend()
        try:
            lesson.locator("a[rel=next]").click()
            compare.get_by_role("slider", name="step size").fill("0.3")
            for page, words in (
                (lab, "No connection"),
                (lesson, "cannot be"),
                (compare, "cannot be"),
            ):
                expect(page.get_by_role("alert")).to_contain_text(words)
        finally:
            process.resume()
        for page in (lab, lesson, compare):
            expect(page.get_by_role("alert")).to_have_count(0)
        press(lab, "Step")
        expect_step(lab, 6)
        lesson.wait_for_function(STEP_DRAWN)
        expect(compare.locator(".drawn")).not_to_have_attribute("data-source", drawn)
