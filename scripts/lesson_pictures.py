"""Takes the picture of each of our lessons from one of its own steps."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageChops
from playwright.sync_api import Page, sync_playwright

from scripts.browser import STEP_SHOWN, launch
from scripts.server import Server
from tdlab_server.lessons.library import OURS

# The step, what is pictured, and what is pressed first.
_SCENES = {
    "planning/4": (".room",),
    "backups/1": (".backups",),
    "returns/3": (".plot",),
    "td/3": (".room",),
    "step-sizes/2": (".plot",),
    "mc-against-td/3": (".plot",),
    "v-to-q/3": (".room",),
    "exploration/3": (".chances",),
    "q-update/2": (".room",),
    "on-and-off-policy/2": (".stages",),
    "maximisation-bias/3": (".plot",),
    "n-steps-and-traces/3": (".plot",),
    "dyna/1": (".room",),
    "generalisation/2": (".room", "tiles"),
    "gradient-methods/2": (".room",),
    "why-semi/2": (".room",),
    "mountain-car/2": (".planes",),
    "replay/1": (".room >> nth=1",),
    "target-networks/1": (".room",),
    "ablation/1": (".plot",),
    "pixels/1": (".strips",),
}


def _picture(page: Page, selector: str, *buttons: str) -> Image.Image:
    page.wait_for_selector(STEP_SHOWN, timeout=300_000)
    for name in buttons:
        page.get_by_role("button", name=name).click()
    page.mouse.move(0, 0)
    page.wait_for_timeout(1500)
    image = Image.open(io.BytesIO(page.locator(selector).first.screenshot())).convert("RGB")
    image = image.crop(ImageChops.invert(image).getbbox())
    image.thumbnail((600, 280), Image.Resampling.LANCZOS)
    return image


def main() -> None:
    with TemporaryDirectory() as data, Server(Path(data)) as server, sync_playwright() as driver:
        browser = launch(driver)
        for step, scene in _SCENES.items():
            page = browser.new_page(viewport={"width": 1280, "height": 660}, device_scale_factor=2)
            page.goto(f"{server.url}/lessons/{step}")
            name = step.partition("/")[0]
            _picture(page, *scene).save(OURS / "pictures" / f"{name}.webp", quality=85, method=6)
            page.close()


if __name__ == "__main__":
    main()
