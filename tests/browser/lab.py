"""What a person does in the Lab."""

from playwright.sync_api import expect


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_status(page, status):
    expect(page.locator(".header .status")).to_have_text(status)


def expect_step(page, step):
    expect(page.locator("[data-step]")).to_have_text(f"{int(step):,}")


def step_of(page):
    return int(page.locator("[data-step]").inner_text().replace(",", ""))


def rewind(page):
    """Leave the Lab paused at step 0."""
    expect_status(page, "live")
    press(page, "Pause")
    expect_status(page, "paused")
    with page.expect_websocket():
        press(page, "Restart")
    expect_step(page, 0)
    expect_status(page, "paused")


def watch(open_page, server, request, steps=0, **options):
    path = server.start(request, speed=0)
    if steps:
        server.control(path, "step", count=steps)
    page = open_page(server.get(path)["url"], **options)
    expect_step(page, steps)
    return page, path


def picture_of(page):
    return page.locator(".room").screenshot(animations="disabled")
