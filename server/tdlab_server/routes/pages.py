"""The built frontend and the interactive API docs. Nothing is loaded from another host."""

import gzip
import mimetypes
from functools import cache

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse

from tdlab_server.bundle import STATIC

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
@router.get("/lessons")
@router.get("/lessons/{id}")
@router.get("/lessons/{id}/{step}")
@router.get("/embed")
@router.get("/class")
async def app_page(request: Request) -> HTMLResponse:
    return _page("index.html", depth=len(request.path_params))


@router.get("/docs")
async def docs_page() -> HTMLResponse:
    return _page("docs.html")


@cache
def _asset(name: str, is_compressed: bool) -> bytes:
    """Compressed once, and not for each of a hall's phones."""
    for path in (STATIC / "assets").iterdir():
        if path.name == name:
            return gzip.compress(path.read_bytes(), 6) if is_compressed else path.read_bytes()
    raise HTTPException(404)


@router.get("/assets/{name}")
async def asset(name: str, request: Request) -> Response:
    """Its name holds a hash of its content, so a browser may keep it for good."""
    is_compressed = "gzip" in request.headers.get("accept-encoding", "")
    headers = {"Cache-Control": "max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    headers |= {"Content-Encoding": "gzip"} if is_compressed else {}
    return Response(_asset(name, is_compressed), 200, headers, mimetypes.guess_type(name)[0])
