"""The built frontend and the interactive API docs. Nothing is loaded from another host."""

import mimetypes
from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

STATIC = Path(__file__).parent.parent / "static"

router = APIRouter(include_in_schema=False)

# Windows reads these from its registry, which often calls JavaScript plain text.
for suffix, kind in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
    mimetypes.add_type(kind, suffix)


def _page(name: str, depth: int = 0) -> HTMLResponse:
    """Point the page's base at our root by a relative path, which holds under any prefix."""
    html = (STATIC / name).read_text(encoding="utf-8")
    html = html.replace("<head>", f'<head><base href="./{"../" * depth}">', 1)
    return HTMLResponse(html, headers={"Cache-Control": "no-cache"})


@router.get("/")
@router.get("/runs")
@router.get("/runs/{id}")
@router.get("/compare")
@router.get("/sweeps/{id}")
async def app_page(request: Request) -> HTMLResponse:
    return _page("index.html", depth=len(request.path_params))


@router.get("/docs")
async def docs_page() -> HTMLResponse:
    return _page("docs.html")
