"""Students, on phones."""

import re

from playwright.sync_api import expect

from scripts.server import Server, eventually
from tests.browser.lab import (
    MARKUP,
    OVERFLOW,
    PHONE,
    expect_status,
    expect_step,
    expect_update,
    press,
    rewind,
    run_file,
    step_of,
    watch,
)
from tests.browser.test_compare import expect_finals
from tests.helpers import spec
from tests.sweeps.examples import cliff

REQUEST = spec(alpha=0.5)


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).tap()


def test_phones_follow_the_lecturer_and_try_it_themselves(open_page, tmp_path):
    with Server(tmp_path, "--workers", "1") as server:
        lab, path = watch(open_page, server, REQUEST, steps=50)
        press(lab, "Class")
        link = lab.locator("#class").get_by_label("Link", exact=True).input_value()
        lab.keyboard.press("Escape")
        phone, other = (open_page(link, **PHONE) for _ in range(2))
        expect(lab.locator("[data-heads]")).to_have_text("2")
        expect_update(phone, REQUEST, 50)
        expect(phone.locator(".transport :is(button, input)")).to_have_count(0)
        assert phone.evaluate(OVERFLOW)[0] == 0
        lab.get_by_label("Timeline").fill("20")
        expect_update(phone, REQUEST, 20)

        lab.get_by_label("Guess").select_option("value")
        press(lab, "Step")
        expect(lab.locator("[data-slot=new]")).to_have_text("?")
        expect(phone.get_by_text("Your guess?")).to_be_visible()
        lab.wait_for_timeout(500)
        assert step_of(phone) == 20
        press(lab, "Reveal")
        expect_update(phone, REQUEST, 21)

        tap(phone, "Try it yourself")
        tap(phone, "Step")
        tap(phone, "Step")
        expect_update(phone, REQUEST, 23)
        assert server.get(path)["step"] == step_of(other) == 21
        phone.reload()
        expect_update(phone, REQUEST, 23)
        assert run_file(phone)["spec"]["agent"]["alpha"] == 0.5
        tap(phone, "Back to the class")
        expect_step(phone, 21)
        tap(phone, "Your copy")
        expect_step(phone, 23)
        phone.get_by_role("slider", name="exploration").fill("0.5")
        expect(phone.locator(".timeline i")).to_have_count(1)
        tap(phone, "Back to the class")
        tap(phone, "Try it yourself")
        expect_step(phone, 21)
        phone.get_by_label("Run in hand").select_option("Original")
        expect_step(phone, 23)

        lab.locator("[popovertarget=class]").click()
        lab.once("dialog", lambda dialog: dialog.accept())
        press(lab, "End and revoke the link")
        expect(other.get_by_role("alert")).to_contain_text("revoked")


def test_a_class_survives_a_visit_to_compare_and_follows_one_tab(open_page, tmp_path):
    with Server(tmp_path, "--workers", "1") as server:
        lab = open_page(f"{server.url}/?env=cliff-walking")
        press(lab, "Class")
        phone = open_page(lab.get_by_label("Link", exact=True).input_value(), **PHONE)
        lab.keyboard.press("Escape")
        eventually(lambda: step_of(phone) > 3)
        lab.get_by_role("link", name="Compare").click()
        expect_status(phone, "paused")
        paused_at = step_of(phone)
        tap(phone, "Try it yourself")
        tap(phone, "Step")
        expect_step(phone, paused_at + 1)
        tap(phone, "Back to the class")
        lab.get_by_role("link", name="Lab", exact=True).click()
        expect_step(lab, paused_at)

        second = open_page(f"{server.url}/?env=MountainCar-v0&algorithm=sarsa")
        press(second, "Policy")
        press(second, "Class")
        expect(lab.get_by_role("alert")).to_contain_text("another tab")
        expect(phone.locator(".titling")).to_contain_text("MountainCar")
        expect(phone.get_by_role("button", name="Policy")).to_have_attribute("aria-pressed", "true")
        for page in (lab, second, phone):
            page.close()


def test_homework_outlasts_a_closed_tab_and_a_restarted_server(open_page, tmp_path):
    owners = {"TDLAB_TOKEN": "the-token-of-the-owner"}
    with Server(tmp_path, "--workers", "1", environment=owners) as server:
        server.http.patch(server.finish(spec(episodes=2)), json={"name": MARKUP})
        owner = open_page(f"{server.url}/runs")
        owner.get_by_label("The owner's token").fill("a guess")
        press(owner, "Sign in")
        expect(owner.get_by_role("alert")).to_contain_text("not the owner's")
        owner.get_by_label("The owner's token").fill(f" {server.url}/#token={server.token} ")
        press(owner, "Sign in")
        expect(owner.get_by_role("link", name=MARKUP)).to_be_visible()
        press(owner, "Make a homework link")
        link = owner.get_by_label("Link", exact=True).input_value()
        owner.close()

        page = open_page(link, **PHONE)
        expect(page.get_by_role("navigation")).to_have_text("LessonsLabCompare")
        rewind(page)
        tap(page, "Episode")
        page.get_by_role("slider", name="exploration").fill("0.5")
        tap(page, "Episode")
        expect(page.locator("[data-episode]")).to_have_text("2")
        handed_in, step = run_file(page), step_of(page)
        context = page.context
        page.close(run_before_unload=True)

    with Server(tmp_path, "--workers", "1", port=server.port, environment=owners) as server:
        page = context.new_page()
        page.goto(link)
        expect_update(page, handed_in["spec"], step)
        expect_status(page, "paused")
        assert run_file(page)["spec"] == handed_in["spec"]
        assert handed_in["spec"]["interventions"][0]["changes"] == {"agent": {"epsilon": 0.5}}

        page.get_by_label("Method").select_option("dqn")
        expect(page.get_by_role("alert")).to_contain_text("DQN")
        expect(page.get_by_label("Method")).to_have_value("q-learning")

        page.get_by_role("link", name="Compare").tap()
        page.get_by_role("slider", name="exploration").fill("0.3")
        page.wait_for_url(re.compile(r"epsilon[^0]*0\.3"))
        page.goto(f"{server.url}/?env=windy-grid")
        expect_status(page, "live")
        tap(page, "Files")
        page.get_by_role("button", name="4×3 maze").tap()
        expect_step(page, step)
        page.get_by_role("link", name="Compare").tap()
        expect_finals(page, cliff(agent={"alpha": 0.5, "epsilon": 0.3}, episodes=500, seeds=100))
        page.goto(f"{server.url}/runs")
        expect(page.get_by_role("alert")).to_be_visible()
        expect(page.get_by_text(MARKUP)).to_have_count(0)
        page.close()
