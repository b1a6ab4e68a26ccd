"""The examples in the README, the docs and the docstrings are run."""

import doctest
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLES = [
    pytest.param(code, id=f"{page.name} {number}")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S))
]


@pytest.mark.parametrize("code", EXAMPLES)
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
