"""tdlab inside other people's pages."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

import tdlab
from scripts.server import Server, eventually
from tests.browser.lab import MARKUP, expect_step, expect_update, press, step_of, watch
from tests.helpers import spec
from tests.sweeps.examples import cliff

ROOT = Path(__file__).parents[2]
REQUEST = spec(alpha=0.5)
HOST = """<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><script>
    const heard = [];
    const from = (source) => Array.from(frames).indexOf(source);
    addEventListener("message", ({ source, data }) => heard.push({ at: from(source), ...data }));
    const last = (at, kind) => heard.findLast((each) => each.at === at && each.tdlab === kind);
</script>"""


@pytest.fixture
def host(open_page, site, tmp_path):
    def open_(*parts):
        (tmp_path / "index.html").write_text(HOST + "".join(parts), encoding="utf-8")
        page = open_page(site)
        return page, *(page.frame_locator("iframe").nth(at) for at in range(len(page.frames) - 1))

    return open_


def frame(share, query="autoplay=false", attributes=""):
    url = share["url"].replace("#", f"?{query}#")
    return f'<iframe src="{url}" width="1000" height="340" {attributes}></iframe>'


def tell(page, at, name, **fields):
    page.wait_for_function(f"last({at}, 'ready')")
    page.evaluate(f"order => frames[{at}].postMessage(order, '*')", {"tdlab": name, **fields})


def test_the_snippet_shows_what_the_author_chose_in_a_sandbox_with_no_storage(
    server, open_page, host
):
    lab, path = watch(open_page, server, REQUEST, steps=40)
    press(lab, "Policy")
    press(lab, "Share")
    panel = lab.locator("#share")
    panel.get_by_label("Title").fill(MARKUP)
    for name in ("Curves", "Speed", "Fork"):
        press(panel, name)
    panel.get_by_label("Theme").select_option("dark")
    panel.get_by_label("Play at once").uncheck()
    panel.get_by_label("Start at this moment").check()
    press(panel, "Make a link")
    expect(panel.locator(".warning")).to_contain_text("only on this computer")
    snippet = panel.get_by_label("Embed", exact=True).input_value()

    page, embed = host(snippet.replace("<iframe", '<iframe sandbox="allow-scripts"'))
    expect_update(embed, REQUEST, 40)
    with pytest.raises(Exception, match="SecurityError"):
        page.frames[1].evaluate("localStorage")
    expect(embed.locator(".titling h2")).to_contain_text(MARKUP)
    expect(embed.locator("html")).to_have_attribute("data-theme", "dark")
    expect(embed.get_by_role("button", name="Policy")).to_have_attribute("aria-pressed", "true")
    expect(embed.locator(".charts, .speed, .header")).to_have_count(0)
    expect(embed.get_by_role("button", name="Fork")).to_be_visible()
    press(embed, "Step")
    expect_update(embed, REQUEST, 41)
    assert server.get(path)["step"] == 40

    press(panel, "Revoke")
    expect(embed.get_by_role("alert")).to_contain_text("revoked")


def test_a_host_drives_and_hears_each_of_its_embeds(server, host):
    share = server.share("run", server.start(REQUEST, speed=0))
    page, one, two = host(frame(share), frame(share, "autoplay=false&step=7"))
    tell(page, 0, "listen")
    tell(page, 0, "step", count=30)
    tell(page, 0, "set", settings={"alpha": 0.25})
    tell(page, 0, "step", count=30)
    changed = REQUEST | {"interventions": [{"step": 30, "changes": {"agent": {"alpha": 0.25}}}]}
    expect_update(one, changed, 60)
    expect_update(two, REQUEST, 7)
    page.wait_for_function("last(0, 'frame').step === 60")
    assert page.evaluate("last(0, 'frame').settings.agent.alpha") == 0.25
    assert page.evaluate("last(1, 'frame')") is None

    tell(page, 0, "seek", step=12)
    expect_update(one, REQUEST, 12)
    tell(page, 0, "play", speed="100")
    page.wait_for_function("last(0, 'frame').step > 70")
    tell(page, 0, "pause")
    page.wait_for_function("last(0, 'frame').status === 'paused'")
    for name, fields, words in [
        ("jump", {}, "no message “jump”"),
        ("play", {"speed": "fast"}, "speed:"),
        ("step", {"count": 0}, "count:"),
        ("step", {"unit": "episodes"}, "unit:"),
        ("seek", {}, "step:"),
        ("set", {"epsilon": 0.3}, "settings:"),
        ("set", {"settings": {"alfa": 1}}, "no setting “alfa”"),
        ("set", {"settings": {"epsilon": 7}}, "epsilon"),
    ]:
        tell(page, 1, name, **fields)
        page.wait_for_function("words => last(1, 'error')?.message.includes(words)", arg=words)


def test_an_embed_out_of_view_asks_for_nothing_and_goes_on_when_it_is_back(server, host):
    share = server.share("run", server.start(REQUEST, speed=0))
    page, embed = host('<div style="height: 3000px"></div>', frame(share, "speed=30"))
    page.wait_for_function("last(0, 'ready')")
    page.wait_for_timeout(300)
    asked = "performance.getEntriesByType('resource').filter(({ name }) => /\\/api\\//.test(name))"
    assert page.frames[1].evaluate(f"{asked}.length") == 0

    with page.expect_websocket() as opened:
        page.evaluate("scrollTo(0, 9999)")
    eventually(lambda: step_of(embed) > 5)
    with opened.value.expect_event("close"):
        page.evaluate("scrollTo(0, 0)")
    path = re.search(r"/api/runs/\w+", opened.value.url)[0]
    resting = eventually(lambda: (run := server.get(path))["status"] == "paused" and run)
    page.evaluate("scrollTo(0, 9999)")
    eventually(lambda: step_of(embed) > resting["step"] < server.get(path)["step"])


def test_an_embedded_comparison_is_the_readers_to_change(server, host):
    sweep = cliff(agent={"alpha": 0.5}, episodes=60, seeds=10)
    path = server.finish_sweep(sweep)
    page, embed = host(frame(server.share("sweep", path), "").replace("340", "600"))
    finals = embed.locator(".results td:nth-child(2) b")
    for epsilon in (0.1, 0.3):
        if epsilon != 0.1:
            tell(page, 0, "set", settings={"epsilon": epsilon})
        sweep["base"]["agent"]["epsilon"] = epsilon
        exact = tdlab.sweep(sweep).scores("return").mean(axis=-1).ravel()
        eventually(
            lambda exact=exact: (
                [float(text.replace("−", "-")) for text in finals.all_inner_texts()]
                == pytest.approx(list(exact), rel=0.01)
            ),
            seconds=30,
        )
    assert server.get(path)["status"] == "finished"


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("/embed?panels=wrold#share={}", "no “wrold”"),
        ("/embed?panels=table#share={}", "no “table”"),
        ("/embed?step=-1#share={}", "not a number"),
        ("/embed", "lost its end"),
        ("/embed#share=guess", "revoked"),
    ],
)
def test_a_faulty_address_says_what_is_wrong(server, open_page, address, words):
    token = server.share("run", server.start(REQUEST, speed=0))["token"]
    page = open_page(server.url + address.format(token))
    expect(page.get_by_role("alert")).to_contain_text(words)


def test_the_example_deck_keeps_its_place_and_its_clicker(server, open_page, site, tmp_path):
    reveal = "node_modules/reveal.js/dist"
    shutil.copytree(ROOT / "frontend" / reveal, tmp_path / reveal)
    make = [sys.executable, ROOT / "examples/slides/make.py", server.url]
    subprocess.run(make, cwd=tmp_path, check=True, env=os.environ | {"no_proxy": "*"})
    page = open_page(f"{site}/deck.html")
    page.wait_for_function("Reveal.isReady()")
    live, recorded, compared = (
        page.frame_locator(f"[title={title}]") for title in ("Live", "Recorded", "Compared")
    )
    page.keyboard.press("PageDown")
    eventually(lambda: step_of(live) > 3)
    press(live, "Pause")
    expect(live.get_by_role("button", name="Play")).to_be_visible()
    press(live, "Step")
    page.wait_for_timeout(300)
    left_at = step_of(live)

    # The frame has the focus now.
    page.keyboard.press("PageDown")
    page.wait_for_function("Reveal.getIndices().h === 2")
    eventually(lambda: step_of(recorded) > 3)
    page.keyboard.press("PageDown")
    expect(compared.locator(".results")).to_contain_text("SARSA")
    page.evaluate("Reveal.slide(1)")
    expect_update(live, {"env": "cliff-walking", "agent": {"algorithm": "q-learning"}}, left_at)


def test_the_example_course_page_uses_fetch_a_socket_and_an_embed(open_page, site, tmp_path):
    shutil.copy(ROOT / "examples/course-page.html", tmp_path)
    with Server(tmp_path / "data", "--workers", "1", "--allow-origin", site) as server:
        page = open_page(f"{site}/course-page.html?server={server.url}")
        press(page, "Train SARSA")
        returns = tdlab.run(spec("cliff-walking", "sarsa", episodes=300)).returns
        expect(page.locator("#result")).to_have_text(
            f"300 episodes paid {returns.sum():.0f} in all"
        )
        expect(page.locator("#place")).to_have_text("step 0, ε = 0.1")
        press(page, "One step")
        press(page, "Explore more")
        expect(page.locator("#place")).to_have_text("step 1, ε = 0.5")
        expect_step(page.frame_locator("#demo"), 1)
        page.close()
