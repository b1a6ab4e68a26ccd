import pytest
from playwright.sync_api import expect

from tests.browser.lab import OVERFLOW, expect_step, press, watch
from tests.helpers import spec

# Subscripts aside, the size on the screen of each text that has a digit.
SMALLEST_NUMBER = """(selector) => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const sizes = [];
    while (walker.nextNode()) {
        const { data, parentElement: element } = walker.currentNode;
        const isCounted = element.closest(selector) && !element.closest(".msupsub, math");
        if (/\\d/.test(data) && isCounted && element.checkVisibility()) {
            sizes.push(parseFloat(getComputedStyle(element).fontSize) * element.currentCSSZoom);
        }
    }
    return [sizes.length, Math.min(...sizes)];
}"""
SPY_ON_CANVASES = """() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.lettered = [];
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
        const shown = this.canvas.getBoundingClientRect().width / this.canvas.width;
        const size = this.font.match(/([\\d.]+)px/)[1] * this.getTransform().a * shown;
        if (/\\d/.test(text) && this.canvas.closest(".board")) lettered.push(size);
        fillText.call(this, text, ...place);
    };
}"""


@pytest.mark.parametrize("algorithm", ["q-learning", "td"])
def test_numbers_are_large_and_a_clicker_drives(server, open_page, algorithm):
    page, _ = watch(open_page, server, spec(algorithm=algorithm), steps=300)
    press(page, "V")
    press(page, "Present")
    page.wait_for_function("() => document.fullscreenElement")
    page.keyboard.press("PageDown")
    expect_step(page, 301)
    page.evaluate(SPY_ON_CANVASES)
    for key, step in [("PageDown", 302), ("PageUp", 301)]:
        page.keyboard.press(key)
        expect_step(page, step)
    count, smallest = page.evaluate(SMALLEST_NUMBER, ".tex, .position, .titling")
    assert count > 5
    assert smallest >= 24
    assert min(page.evaluate("lettered")) >= 24
    assert page.evaluate(OVERFLOW) == [0, 0]

    page.keyboard.press("b")
    expect(page.get_by_role("button", name="Pause")).to_be_attached()
    page.keyboard.press("Escape")
    expect(page.locator(".header")).to_be_visible()
