"""Finds the Chromium that tests and benchmarks drive."""

import shutil

from playwright.sync_api import Browser, Playwright

# Matches once a lesson's step has something to show, and a figure has all of its seeds.
STEP_SHOWN = (
    ".showing[aria-busy=false] "
    ":is(.world, .inspector, .charts, .room, .drawn[data-status=finished])"
)
# True once the view is not empty: a canvas has more than one colour, or a diagram has its parts.
STEP_DRAWN = """() => {
    const view = document.querySelector(".showing[aria-busy=false]");
    const isPainted = (canvas) => {
        if (!canvas.width || !canvas.height) return false;
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return new Uint32Array(data.buffer).some((pixel, _, pixels) => pixel !== pixels[0]);
    };
    const diagram = view?.querySelector("svg:not(.icon, .katex *) :nth-child(3), .bars td");
    return view && (diagram || [...view.querySelectorAll("canvas")].some(isPainted));
}"""


def chromium_on_path() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)


def launch(playwright: Playwright) -> Browser:
    """Without a path, Playwright uses the Chromium that it installed."""
    return playwright.chromium.launch(executable_path=chromium_on_path())
