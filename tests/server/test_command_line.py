import io
import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

import tdlab
from scripts.server import eventually
from tdlab_server.cli import main
from tests.faults.harm import SERVE
from tests.helpers import maze, spec


def tdlab_command(*arguments, **options):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], **options)


def assert_csv_is(text, request):
    expected = tdlab.run(request).episodes
    assert text.splitlines()[0] == ",".join(expected)
    table = np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1)
    np.testing.assert_equal(table.T, np.array(list(expected.values()), dtype=float))


def test_run_from_flags_writes_csv_and_a_progress_bar():
    flags = "--env cliff-walking --algorithm sarsa --alpha 1/n^0.6 --episodes 20 --seeds 2"
    result = tdlab_command("run", *flags.split())
    assert_csv_is(
        result.stdout, spec("cliff-walking", "sarsa", alpha="1/n^0.6", episodes=20, seeds=2)
    )
    assert "100%" in result.stderr


@pytest.mark.parametrize("env", ["maze-4x3", json.dumps(maze())])
def test_a_worlds_options_are_flags_too(env):
    result = tdlab_command(
        "run", "--env", env, *["--algorithm", "td", "--slip", "0.5", "--episodes", "9"]
    )
    assert_csv_is(result.stdout, spec(maze(slip=0.5), "td", episodes=9, alpha="1/n^0.7"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_flags_win_over_a_file_however_it_was_saved(tmp_path, encoding):
    text = json.dumps(spec(maze(), alpha=0.2, epsilon=0.5, episodes=9), indent=2)
    (tmp_path / "spec.json").write_text(text, encoding=encoding, newline="\r\n")
    out = tmp_path / "out.csv"
    result = tdlab_command("run", tmp_path / "spec.json", "--alpha", 0.4, "--steps", 500, "-o", out)
    assert result.exit_code == 0
    assert_csv_is(out.read_text(), spec(maze(), alpha=0.4, epsilon=0.5, steps=500))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"env": "maze-4x3",\n}', "line 2"),
        ("[]", "one object"),
        (json.dumps(spec(gama=1)), "Did you mean 'gamma'?"),
    ],
)
def test_a_bad_file_leaves_the_output_alone(tmp_path, text, words):
    out = tmp_path / "out.csv"
    out.write_text("earlier results")
    result = tdlab_command("run", "-", "-o", out, input=text)
    assert result.exit_code == 1
    assert words in result.stderr
    assert out.read_text() == "earlier results"


def test_the_output_may_not_be_the_spec(tmp_path):
    file = tmp_path / "spec.json"
    file.write_text(json.dumps(spec()))
    assert "overwrite" in tdlab_command("run", file, "-o", file).stderr
    assert json.loads(file.read_text()) == spec()


@pytest.mark.skipif(os.name != "posix", reason="It sends SIGINT.")
def test_ctrl_c_leaves_an_earlier_file_as_it_was(tmp_path):
    out, partial = tmp_path / "out.csv", tmp_path / "out.csv.partial"
    out.write_text("earlier results")
    flags = "--env maze-4x3 --algorithm td --episodes 100000000 --quiet --out"
    with subprocess.Popen([*SERVE, "run", *flags.split(), out], stderr=subprocess.PIPE) as process:
        eventually(lambda: partial.exists() and partial.stat().st_size)
        process.send_signal(signal.SIGINT)
        assert b"so far is in out.csv.partial" in process.communicate(timeout=60)[1]
    assert out.read_text() == "earlier results"


@pytest.mark.skipif(sys.platform != "linux", reason="It needs a device that is always full.")
def test_a_full_disk_is_blamed_on_the_right_file(tmp_path):
    flags = "--env maze-4x3 --variant td --episodes 2 --episodes-out /dev/full --quiet --parts"
    result = tdlab_command("sweep", *flags.split(), tmp_path, "--out", tmp_path / "scores.csv")
    assert "/dev/full: No space left" in result.stderr
    assert len((tmp_path / "scores.csv").read_text().splitlines()) == 2


def test_a_flags_help_is_that_of_the_usual_methods():
    assert "optimiser's learning rate" not in " ".join(tdlab_command("run", "-h").stdout.split())


def refusal_to_serve(folder, *flags, command=SERVE, **environment):
    result = subprocess.run(
        [*command, "serve", "--no-browser", "--port", "0", "--data-dir", folder, *flags],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert result.returncode != 0
    assert "Traceback" not in result.stderr
    return result.stderr


def test_serve_refuses_what_is_not_safe(tmp_path):
    assert "not a URL" in refusal_to_serve(tmp_path, "--public-url", "example.edu")
    assert "TDLAB_TOKEN" in refusal_to_serve(tmp_path, TDLAB_TOKEN="two words")
    for origin in ("*", "null"):
        assert "not an origin" in refusal_to_serve(tmp_path, "--allow-origin", origin)


@pytest.mark.skipif(os.name != "posix", reason="The stand-in browser is a shell command.")
def test_serve_opens_the_browser_at_its_own_address(tmp_path):
    opened = tmp_path / "opened"
    command = [sys.executable, "-m", "tdlab_server", "--port", "0", "--data-dir", tmp_path]
    environment = os.environ | {"BROWSER": f"sh -c 'echo $0 > {opened}' %s"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        url = process.stdout.readline().split()[-1]
        try:
            assert eventually(lambda: opened.exists() and opened.read_text()) == f"{url}\n"
        finally:
            process.terminate()
