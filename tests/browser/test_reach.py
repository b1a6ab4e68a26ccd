"""Reaching tdlab from elsewhere: through a proxy, and over a network that the test makes."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import cv2
import pytest
from playwright.sync_api import expect

from scripts.browser import chromium_on_path
from scripts.server import Server, eventually
from tests.browser.lab import PHONE, expect_step, press, rewind, run_file

MANUAL = Path(__file__).parents[2] / "docs/deployment.md"
NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    access_log access.log; {temporary}
    server {{
        listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        {location}
    }}
}}"""


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"It needs {programs}.")


def run(command, **options):
    subprocess.run(command.split(), check=True, capture_output=True, **options)


def link_in_the_qr_code(lab, file):
    lab.get_by_label("QR code").screenshot(path=file, animations="disabled")
    return cv2.QRCodeDetectorAruco().detectAndDecode(cv2.imread(str(file)))[0]


def is_open(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@pytest.fixture
def proxied(tmp_path):
    """The owner's link, behind the manual's own nginx block."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    flags = "--workers", "1", "--public-url", f"https://127.0.0.1:{port}/rl/"
    with Server(tmp_path / "data", *flags) as server:
        location = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (tmp_path / "nginx.conf").write_text(
            NGINX.format(
                port=port,
                location=location.replace("8000", str(server.port)),
                temporary=" ".join(f"{kind}_temp_path {kind};" for kind in kinds),
            )
        )
        certify = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem"
        run(f"{certify} -subj /CN=127.0.0.1", cwd=tmp_path)
        with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf"]) as nginx:
            try:
                eventually(lambda: is_open(port))
                yield server.process.stdout.readline().split()[-1]
            finally:
                nginx.terminate()


@needs("nginx", "openssl")
def test_everything_works_under_a_prefix_behind_https(proxied, open_page, tmp_path):
    base, _, token = proxied.partition("#token=")
    lab = open_page(proxied, ignore_https_errors=True)
    rewind(lab)
    assert token not in lab.url
    press(lab, "Class")
    link = lab.locator("#class").get_by_label("Link", exact=True).input_value()
    lab.keyboard.press("Escape")
    phone = open_page(link, ignore_https_errors=True, **PHONE)
    press(lab, "Step")
    expect_step(phone, 1)
    assert run_file(lab)["spec"]["env"]

    press(lab, "Share")
    press(lab, "Make a link")
    shared = lab.locator("#share").get_by_role("textbox", name="Link").input_value()
    assert shared.startswith(f"{base}embed")
    expect(open_page(shared, ignore_https_errors=True).locator("[data-step]")).not_to_have_text("0")
    lab.reload()
    expect_step(lab, 1)
    for name, part in [("Compare", ".results"), ("Runs", ".links li"), ("API", ".opblock")]:
        lab.get_by_role("link", name=name, exact=True).click()
        expect(lab.locator(part).first).to_be_visible()
    log = (tmp_path / "access.log").read_text()
    assert set(re.findall(r'"[A-Z]+ (/[^/ ]*)', log)) == {"/rl"}
    assert token not in log


@pytest.fixture
def hall():
    """Two computers with a wire between them, and no way to anywhere else."""
    laptop, phone = names = [f"tdlab-{name}-{os.getpid()}" for name in ("laptop", "phone")]
    with ExitStack() as stack:
        for name in names:
            if subprocess.run(["ip", "netns", "add", name], capture_output=True).returncode:
                pytest.skip("Network namespaces cannot be made here.")
            stack.callback(run, f"ip netns delete {name}")
        run(f"ip -n {laptop} link add wlan0 type veth peer name wlan0 netns {phone}")
        for number, name in enumerate(names, 1):
            run(f"ip -n {name} address add 192.0.2.{number}/24 dev wlan0")
            for device in ("lo", "wlan0"):
                run(f"ip -n {name} link set {device} up")
        yield names


def script(file, line):
    file.write_text(f"#!/bin/sh\n{line}\n")
    file.chmod(0o700)
    return str(file)


@needs("ip")
def test_a_phone_scans_the_code_of_a_class_and_follows_through_a_dropped_network(
    hall, browser, tmp_path
):
    opened, chromium = tmp_path / "opened", browser.browser_type
    opener = script(tmp_path / "open", f'echo "$1" > {opened}')
    command = ["ip", "netns", "exec", hall[0], sys.executable, "-m", "tdlab_server", "serve"]
    flags = ["--class", "--workers", "1", "--data-dir", tmp_path / "data"]

    def page_in(name, **options):
        path = chromium_on_path() or chromium.executable_path
        wrapper = script(tmp_path / name, f'exec ip netns exec {name} {path} "$@"')
        own = chromium.launch(executable_path=wrapper, args=["--no-proxy-server"])
        return stack.enter_context(own).new_page(**options)

    with ExitStack() as stack:
        server = subprocess.Popen([*command, *flags], env=os.environ | {"BROWSER": opener})
        stack.enter_context(server)
        stack.callback(server.terminate)
        lab, phone = page_in(hall[0]), page_in(hall[1], has_touch=True)
        lab.goto(eventually(lambda: opened.exists() and opened.read_text().strip()))
        link = link_in_the_qr_code(lab, tmp_path / "code.png")
        assert link.startswith("http://192.0.2.1:8000/class#share=")

        phone.goto("http://192.0.2.1:8000/")
        expect(phone.get_by_role("button", name="Sign in")).to_be_visible()
        phone.goto(link)
        expect(lab.locator("#class .heads")).to_have_text("1 here")
        lab.keyboard.press("Escape")
        rewind(lab)
        press(lab, "Step")
        expect_step(phone, 1)

        run(f"ip -n {hall[0]} link set wlan0 down")
        press(lab, "Step")
        expect(phone.get_by_role("alert")).to_contain_text("connection")
        run(f"ip -n {hall[0]} link set wlan0 up")
        expect_step(phone, 2)
        expect(phone.get_by_role("alert")).to_have_count(0)

        phone.get_by_role("button", name="Try it yourself").tap()
        phone.get_by_role("button", name="Step").tap()
        expect_step(phone, 3)
        expect_step(lab, 2)
