from playwright.sync_api import expect

from tests.browser.lab import expect_status, press


def test_a_run_is_saved_listed_opened_and_deleted(server, open_page):
    name = '<img src=x onerror="throw 1"> & more'
    page = open_page(f"{server.url}/?env=windy-grid&algorithm=sarsa")
    expect_status(page, "live")
    press(page, "Pause")
    press(page, "Save")
    page.get_by_label("Name").fill(name)
    press(page, "Save run")
    expect(page.get_by_role("button", name="Rename")).to_be_visible()
    saved = page.url

    page.get_by_role("link", name="Runs").click()
    row = page.get_by_role("listitem").filter(has_text=name)
    expect(row).to_contain_text("SARSA · Windy grid")
    with page.expect_download() as download:
        row.get_by_role("link", name="CSV").click()
    assert download.value.path().read_text().startswith("seed,episode,steps,return")
    row.get_by_role("link", name=name).click()
    expect(page).to_have_url(saved)
    expect_status(page, "paused")

    page.go_back()
    page.once("dialog", lambda dialog: dialog.accept())
    row.get_by_role("button", name="Delete").click()
    expect(row).to_have_count(0)


def test_the_api_docs_work_with_no_other_host(server, open_page):
    page = open_page(f"{server.url}/docs")
    solve = page.locator(".opblock").filter(has_text="/api/solve")
    solve.locator(".opblock-summary-control").click()
    solve.get_by_role("button", name="Execute").click()
    expect(solve.locator(".live-responses-table")).to_contain_text("0.7053")
