"""Makes a reveal.js deck in the present folder, from a running tdlab.

npm install reveal.js
python make.py [SERVER]
python -m http.server 8080 --bind 127.0.0.1    # and open /deck.html
"""

import json
import os
import sys
from pathlib import Path
from string import Template
from urllib.request import Request, urlopen

SERVER = sys.argv[1].rstrip("/") if sys.argv[1:] else "http://127.0.0.1:8000"
CLIFF = {"env": "cliff-walking", "episodes": 200}


def ask(path: str, body: object = None) -> bytes:
    request = Request(f"{SERVER}/api/{path}", None if body is None else json.dumps(body).encode())
    if token := os.environ.get("TDLAB_TOKEN"):
        request.add_header("Authorization", f"Bearer {token}")
    with urlopen(request) as reply:
        return bytes(reply.read())


def export(kind: str, spec: object, file: str) -> None:
    path = f"{kind}/{json.loads(ask(f'{kind}?keep=false', spec))['id']}"
    ask(f"{path}?wait=120")
    Path(file).write_bytes(ask(f"{path}/export.html"))


methods = [{"agent": {"algorithm": name}} for name in ("q-learning", "sarsa")]
export("runs", CLIFF | methods[1], "sarsa.html")
export("sweeps", {"base": CLIFF | {"seeds": 100}, "variants": methods}, "comparison.html")

run = json.loads(ask("runs?speed=0", CLIFF | methods[0]))
share = json.loads(ask("shares", {"kind": "run", "targets": [run["id"]]}))
slides = Template(Path(__file__).with_name("slides.html").read_text(encoding="utf-8"))
Path("deck.html").write_text(slides.substitute(link=share["url"]), encoding="utf-8")
