"""The examples in the README, the docs and the docstrings are run."""

import doctest
import json
import os
import re
import shlex
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import tdlab
from scripts.server import Server
from tests.helpers import spec

ROOT = Path(__file__).parent.parent
PAGES = {
    page: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
# Other tests cover installing, and Docker and Dask as far as a machine without them can.
COVERED_ELSEWHERE = re.compile(r"make |python -m pip |docker |#!")


def examples(language):
    return [
        pytest.param(code, id=f"{page.name} {number}")
        for page, text in PAGES.items()
        for number, code in enumerate(re.findall(rf"```{language}\n(.*?)```", text, re.S))
        if not COVERED_ELSEWHERE.match(code)
    ]


@pytest.mark.parametrize("code", examples("sh"))
def test_the_commands_of_an_example_succeed(server, code, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "XDG_DATA_HOME": str(tmp_path), "no_proxy": "*"}
    code = code.replace("127.0.0.1:8000", f"127.0.0.1:{server.port}").replace("curl", "curl -f")
    for line in code.replace("\\\n", "").splitlines():
        words = shlex.split(line, comments=True)
        if words[0] == "tdlab" and words[1:2] in ([], ["serve"]):
            with Server(tmp_path / "data", "--host", "127.0.0.1", *words[2:]) as started:
                assert "tdlab" in started.http.get("/").text
        else:
            subprocess.run(["sh", "-c", line], cwd=tmp_path, env=environment, check=True)
    assert all(file.stat().st_size for file in tmp_path.glob("*.csv"))


@pytest.mark.parametrize("text", examples("json"))
def test_an_example_in_json_is_what_it_stands_for(text):
    given = json.loads(text)
    if given.get("type") == "error":
        with pytest.raises(tdlab.SpecError) as refused:
            tdlab.run(spec(algorithm="sarsaa"))
        assert (refused.value.field, refused.value.cause) == (given["field"], given["cause"])
    else:
        request = spec(given) if given.keys() & {"grid", "mdp"} else spec() | given
        assert tdlab.run(request).status == "finished"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    text = re.sub(r"`.*?`", "", PAGES[page])
    for target in re.findall(r"\]\((?!https?:)(.*?)\)", text):
        name, _, anchor = target.partition("#")
        file = (page.parent / name).resolve() if name else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", PAGES[file].lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], target


@pytest.mark.parametrize("code", examples("python"))
def test_an_example_prints_what_its_comments_say(server, code):
    code = code.replace("127.0.0.1:8000", f"127.0.0.1:{server.port}")
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert result.stderr == ""
    promised = re.findall(r"print\(.*\)  # (.*)", code)
    assert promised
    assert set(promised) <= set(result.stdout.splitlines())


@pytest.mark.parametrize(
    "module",
    [
        "tdlab.experiments.run",
        "tdlab.planning.solution",
        "tdlab.planning.fits",
        "tdlab.sweeps.local",
    ],
)
def test_docstrings(module):
    failed, attempted = doctest.testmod(import_module(module))
    assert failed == 0 < attempted
