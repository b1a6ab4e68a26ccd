"""The example notebook, in JupyterLab."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from scripts.server import eventually
from tests.browser.lab import expect_update, press, step_of
from tests.helpers import spec

NOTEBOOK = Path(__file__).parents[2] / "examples/notebook.ipynb"


@pytest.fixture
def jupyter(tmp_path):
    shutil.copy(NOTEBOOK, tmp_path)
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    flags = "--no-browser --allow-root --ip=127.0.0.1 --port=0 --expose-app-in-browser"
    flags += " --LabApp.news_url=None --LabApp.extension_manager=readonly"
    flags += " --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"
    process = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *flags.split()],
        cwd=tmp_path,
        env=os.environ | dict.fromkeys(folders, str(tmp_path / ".jupyter")),
    )
    try:
        # The page is written after the JSON, which is whole by then.
        eventually(lambda: list(tmp_path.glob(".jupyter/jpserver*.html")))
        about = json.loads(next(tmp_path.glob(".jupyter/jpserver*.json")).read_text())
        yield process, f"{about['url']}lab/tree/notebook.ipynb?token={about['token']}"
    finally:
        process.terminate()
        process.wait(60)


def test_a_run_a_learner_of_ones_own_and_a_sweep_need_no_port(jupyter, browser):
    process, url = jupyter
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.goto(url)
    expect(page.get_by_text("| Idle")).to_be_visible(timeout=90_000)
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    views = page.locator("iframe[title=tdlab]")
    expect(views).to_have_count(3, timeout=120_000)

    def view(number):
        views.nth(number).scroll_into_view_if_needed()
        return views.nth(number).content_frame

    run = view(0)
    expect(run.locator("[data-step]")).to_be_visible(timeout=120_000)
    eventually(lambda: step_of(run) > 5)
    press(run, "Pause")
    run.get_by_label("Timeline").fill("4")
    expect_update(run, spec(), 4)

    own = view(1)
    expect(own.locator("[data-episode]")).to_have_text("500")
    press(own, "True")
    expect(own.get_by_role("figure", name="RMS error")).to_be_visible()

    expect(view(2).locator(".caption")).to_contain_text("Mean of 100 seeds", timeout=120_000)
    expect(page.locator(".jp-OutputArea-child")).to_have_count(3)

    # Whatever the kernel listens on is Jupyter's, and speaks no HTTP.
    (kernel,) = psutil.Process(process.pid).children()
    sockets = [each for one in (kernel, *kernel.children()) for each in one.net_connections()]
    ports = [each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN]
    assert ports
    for port in ports:
        with pytest.raises(httpx.TransportError):
            httpx.get(f"http://127.0.0.1:{port}/api/health", timeout=1, trust_env=False)
    page.close()
