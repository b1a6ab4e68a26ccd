import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.browser import launch

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser(server):
    """By the time that the shared server is up, no page has to wait for a kernel to compile."""
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def site(tmp_path):
    """The origin of a course's own web site, which serves `tmp_path`."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as files:
        threading.Thread(target=files.serve_forever).start()
        yield f"http://127.0.0.1:{files.server_port}"
        files.shutdown()


@pytest.fixture
def open_page(browser):
    """Opens pages, and fails the test on a script error or a request to another host."""
    contexts, faults = [], []

    def open_(url, width=1280, height=720, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        ours = ("http://127.0.0.1:", "https://127.0.0.1:", "data:", "blob:", "file:")
        page.on("request", lambda sent: sent.url.startswith(ours) or faults.append(sent.url))
        page.on("pageerror", lambda error: faults.append(error))
        # Refused and dropped requests are logged too, and some tests cause those.
        expected = ("Failed to load resource", "WebSocket connection to")
        page.on(
            "console",
            lambda log: (
                log.type != "error" or log.text.startswith(expected) or faults.append(log.text)
            ),
        )
        page.goto(url)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert faults == []
