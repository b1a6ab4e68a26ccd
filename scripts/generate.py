"""Writes the files that follow from the Python declarations. `--check` only compares them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, get_args

from pydantic import create_model

from scripts.reference_pages import limits_page, settings_page
from tdlab.catalog import Catalog
from tdlab.live.messages import PROTOCOL, Part, ServerMessage
from tdlab.live.moment_shapes import History, Moves, StepSizeSums
from tdlab.live.weight_shapes import Film, ValueMap
from tdlab.sweeps.messages import CaseInfo, CurveReport, ResultReport, SweepPage
from tdlab.sweeps.series import COMBINED
from tdlab_server.lessons.messages import Course, LessonInfo, Opened
from tdlab_server.lessons.views import Aspect, Layer
from tdlab_server.routes.runs import RunPage
from tdlab_server.sharing.messages import Identity, ShareList

ROOT = Path(__file__).parent.parent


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


def main() -> None:
    files = {
        "frontend/src/api/generated.ts": typescript(),
        "docs/settings.md": settings_page(),
        "docs/limits.md": limits_page(),
    }
    for name, text in files.items():
        if "--check" not in sys.argv:
            (ROOT / name).write_text(text, encoding="utf-8", newline="\n")
        elif (ROOT / name).read_text(encoding="utf-8") != text:
            sys.exit(f"{name} is out of date. Run `make generate`.")


if __name__ == "__main__":
    main()
