"""Writes the files that follow from the Python declarations. `--check` only compares them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, get_args

from pydantic import create_model

from tdlab import limits
from tdlab.catalog import Catalog, Setting, catalog, settings_of
from tdlab.live.messages import PROTOCOL, Part, ServerMessage
from tdlab.live.moment_shapes import History, Moves, StepSizeSums
from tdlab.live.weight_shapes import Film, ValueMap
from tdlab.problem import prepare
from tdlab.spec.grid import Grid
from tdlab.sweeps.messages import CaseInfo, CurveReport, ResultReport, SweepPage
from tdlab.sweeps.series import COMBINED
from tdlab.worlds.catalogue import CATALOGUE
from tdlab_server.lessons.messages import Course, LessonInfo, Opened
from tdlab_server.lessons.views import Aspect, Layer
from tdlab_server.routes.runs import RunPage
from tdlab_server.sharing.messages import Identity, ShareList

ROOT = Path(__file__).parent.parent
_LEAD = "\nA live setting can be [changed on the way](algorithms.md#changes-on-the-way).\n"


def _plain(schema: Any) -> Any:
    """Drop the titles of properties, each of which would become a type of its own."""
    if isinstance(schema, list):
        return [_plain(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return {"$ref": schema["$ref"]}
    return {
        key: _plain(value)
        for key, value in schema.items()
        if not (key == "title" and isinstance(value, str))
    }


def typescript() -> str:
    api = create_model(
        "Api",
        message=ServerMessage,
        part=Part,
        catalog=Catalog,
        page=RunPage,
        film=Film,
        map=ValueMap,
        history=History,
        sweeps=SweepPage,
        curves=CurveReport,
        results=ResultReport,
        case=CaseInfo,
        shares=ShareList,
        identity=Identity,
        moves=Moves,
        sums=StepSizeSums,
        course=Course,
        lesson=LessonInfo,
        opened=Opened,
    )
    schema = _plain(api.model_json_schema(mode="serialization")) | {"title": "Api"}
    banner = "// Generated from the Python messages by `make generate`. Edit those instead."
    command = [shutil.which("npx") or "npx", "json2ts", "--no-additionalProperties"]
    types = subprocess.run(
        [*command, "--bannerComment", banner],
        input=json.dumps(schema),
        cwd=ROOT / "frontend",
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout
    lists = {"LAYERS": get_args(Layer), "ASPECTS": get_args(Aspect), "COMBINED": COMBINED}
    constants = "".join(
        f"export const {name} = {json.dumps(value, ensure_ascii=False)} as const;\n"
        for name, value in lists.items()
    )
    return f"{types}\nexport const PROTOCOL = {PROTOCOL};\n{constants}"


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _number(value: float) -> str:
    return f"{value:,}".removesuffix(".0")


def _values(setting: Setting) -> str:
    if setting.minimum is not None and setting.maximum is not None:
        return f"{_number(setting.minimum)} to {_number(setting.maximum)}"
    kinds = {"schedule": "0 to 1, or a schedule", "switch": "`true`, `false`"}
    return ", ".join(f"`{choice}`" for choice in setting.choices) or kinds.get(setting.kind, "")


def _settings(settings: list[Setting]) -> str:
    rows = [[f"`{s.name}`", _values(s), "yes" * s.live, s.help] for s in settings]
    return _table(["Field", "Values", "Live", "Meaning"], rows)


def _defaults_row(world: str) -> list[str]:
    spec = prepare({"env": world, "agent": {"algorithm": "q-learning"}}).spec.model_dump()
    agent = [spec["agent"][name] for name in ("alpha", "epsilon", "initial_value")]
    values = [spec["gamma"], spec["episodes"], spec["max_episode_steps"], *agent]
    return [f"`{world}`", *(f"`{v}`" if isinstance(v, str) else _number(v) for v in values)]


def _dqn_defaults() -> str:
    worlds = ["maze-4x3", *(name for name, entry in CATALOGUE.items() if not entry.is_finite)]
    specs = [
        prepare({"env": name, "agent": {"algorithm": "dqn"}}).spec.model_dump() for name in worlds
    ]
    columns = [
        {name: spec[name] for name in ("steps", "gamma", "max_episode_steps")} | spec["agent"]
        for spec in specs
    ]
    rows = [
        [f"`{name}`", *(f"`{json.dumps(each[name])}`" for each in columns)] for name in columns[0]
    ]
    return _table(["Field", *(f"`{name}`" for name in worlds)], rows)


def settings_page() -> str:
    known = catalog()
    *tabular, dqn = known.algorithms
    agent_settings = {s.name: s for algorithm in tabular for s in algorithm.settings}
    known.worlds = [world for world in known.worlds if world.id in CATALOGUE]
    finite = [world.id for world in known.worlds if CATALOGUE[world.id].is_finite]
    algorithms = [
        [f"`{each.id}`", each.summary, ", ".join(f"`{s.name}`" for s in each.settings)]
        for each in tabular
    ] + [[f"`{dqn.id}`", dqn.summary, "[Its own](#dqn)"]]
    worlds = [
        [f"`{each.id}`", each.summary, ", ".join(f"`{s.name}`" for s in each.settings)]
        for each in known.worlds
    ]
    options = {s.name: s for world in known.worlds for s in world.settings}
    defaults = ["World", "γ", "Episodes", "Time limit", "α", "ε", "Initial value"]
    bounds = [
        ["Rows or columns of a grid", f"{limits.GRID_SIDE:,}"],
        ["Outcomes of a world", f"{limits.OUTCOMES:,}"],
        ["States of an MDP", f"{limits.MDP_STATES:,}"],
        ["Actions of a world", f"{limits.ACTIONS:,}"],
        ["Weights of a seed's features", f"{limits.WEIGHTS:,}"],
        ["Active features of a state", f"{limits.ACTIVE_FEATURES:,}"],
        ["Active features, over all of a world's states", f"{limits.FEATURE_ENTRIES:,}"],
        ["Interventions of a run", f"{limits.INTERVENTIONS:,}"],
        ["Episodes of a run, over all seeds", f"{limits.EPISODES:,}"],
        ["Values and weights of a run, over all seeds", f"{limits.TABLE_ENTRIES:,}"],
        ["Variants of a sweep, or runs of an overlay", f"{limits.VARIANTS:,}"],
        ["Axes of a sweep", f"{limits.AXES:,}"],
        ["Cases of a sweep", f"{limits.CASES:,}"],
        ["Seeds of a sweep, over all cases", f"{limits.SWEEP_SEEDS:,}"],
        ["Episodes of a sweep, over all cases", f"{limits.EPISODES:,}"],
        ["Episodes of a case, over all seeds", f"{limits.CASE_EPISODES:,}"],
        ["Bytes of a sweep's specs, over all cases", f"{limits.SWEEP_BYTES:,}"],
    ]
    quotas = [
        ("Runs that one guest holds", limits.GUEST_RUNS),
        ("Sweeps that one guest holds", limits.GUEST_SWEEPS),
        ("Sockets of one guest", limits.GUEST_SOCKETS),
        ("Requests a second of one guest, before they wait", limits.GUEST_REQUESTS),
        ("Runs of all guests", limits.ALL_GUESTS_RUNS),
        ("Sweeps of all guests", limits.ALL_GUESTS_SWEEPS),
        ("Sockets of all guests, and as many for the owner", limits.SOCKETS),
        ("Requests a second of all guests, before they wait", limits.ALL_GUESTS_REQUESTS),
        ("Values and weights of all guests' runs", limits.ALL_GUESTS_VALUES),
        ("Bytes of a request †", limits.GUEST_BODY),
        ("Values of a table †", limits.GUEST_TABLE),
        ("Values and weights of a run, over all seeds †", limits.GUEST_VALUES),
        ("Episodes of a run †", limits.GUEST_EPISODES),
        ("Episodes of a sweep †", limits.GUEST_SWEEP_EPISODES),
        ("Estimated steps of a sweep †", limits.GUEST_SWEEP_STEPS),
    ]
    sections = {
        "Run": _settings(known.settings),
        "Algorithms": _table(["`agent.algorithm`", "What it does", "Settings"], algorithms),
        "Agent": _settings(list(agent_settings.values())),
        "Features": _settings([s for kind in known.features for s in kind.settings]),
        "DQN": _settings(dqn.settings),
        "Worlds": _table(["`env`", "What it is", "Options"], worlds),
        "World options": _settings(list(options.values())),
        "Grid": _settings(settings_of(Grid)),
        "Defaults of the control methods": _table(defaults, list(map(_defaults_row, finite))),
        "Defaults of DQN": _dqn_defaults(),
        "Other limits": _table(["What", "At most"], bounds),
        "Limits for guests": _table(["What", "At most"], [[n, f"{most:,}"] for n, most in quotas])
        + "\n\n† Unless the link allows DQN and large sweeps.",
    }
    body = "".join(f"\n## {title}\n\n{text}\n" for title, text in sections.items())
    banner = "<!-- Generated by `make generate`. Edit the declarations. -->"
    return f"{banner}\n\n# Settings\n{_LEAD}{body}"


def main() -> None:
    files = {"frontend/src/api/generated.ts": typescript(), "docs/settings.md": settings_page()}
    for name, text in files.items():
        if "--check" not in sys.argv:
            (ROOT / name).write_text(text, encoding="utf-8", newline="\n")
        elif (ROOT / name).read_text(encoding="utf-8") != text:
            sys.exit(f"{name} is out of date. Run `make generate`.")


if __name__ == "__main__":
    main()
