"""Every refusal leaves as the same JSON: the field, the cause and the fix."""

import json
import sqlite3
from typing import Any

from fastapi import FastAPI, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from tdlab import limits
from tdlab.encoding import encode
from tdlab.errors import SpecError, not_json, quote
from tdlab.live.messages import Refusal
from tdlab.spec.base import explain

TOO_LARGE = SpecError("body", "The request is too large.", f"Send at most {limits.BODY:,} bytes.")
STOPPING = SpecError("", "tdlab is stopping.", "Ask again once it has been started.")
STORE_RETRY_SECONDS = 2
_STORE_FIX = "Check that the disk has room, and that the data directory can be written."


class NotFound(SpecError):
    pass


class Conflict(SpecError):
    """The request is well formed, but the run is in no state for it."""


class Forbidden(SpecError):
    pass


class Unauthorised(SpecError):
    pass


class WorkerDied(RuntimeError):
    pass


class TooMany(SpecError):
    pass


def waiting_for_store(error: BaseException) -> str:
    return f"Its progress cannot be stored: {error}. {_STORE_FIX} It will then go on."


def status_of(error: SpecError) -> int:
    statuses = {Unauthorised: 401, Forbidden: 403, NotFound: 404, Conflict: 409, TooMany: 429}
    return statuses.get(type(error), 422)


def refusal(error: SpecError) -> Refusal:
    return Refusal(field=error.field, cause=error.cause, fix=error.fix, detail=str(error))


def json_response(value: object, status: int = 200) -> Response:
    return Response(encode(value), status, media_type="application/json")


def _invalid(request: HTTPConnection, error: RequestValidationError) -> SpecError:
    fault: dict[str, Any] = error.errors()[0]
    if isinstance(broken := error.__cause__, json.JSONDecodeError):
        return not_json("body", broken)
    place, *path = fault["loc"]
    explained = explain(fault | {"loc": path})
    return explained if explained.field else explained.inside(place)


def _http(request: HTTPConnection, error: HTTPException) -> SpecError:
    if error.status_code == 413:
        return TOO_LARGE
    if error.status_code == 400:
        return SpecError("body", "The request cannot be read.", "Send plain JSON in UTF-8.")
    cause = f"There is no {request.scope['method']} {quote(request.url.path)}."
    return SpecError("path", cause, "The routes are listed at /docs.")


async def _handle(request: HTTPConnection, error: Exception) -> Response:
    if isinstance(error, SpecError):
        status, problem = status_of(error), error
    elif isinstance(error, RequestValidationError):
        status, problem = 422, _invalid(request, error)
    elif isinstance(error, HTTPException):
        status, problem = error.status_code, _http(request, error)
    elif isinstance(error, sqlite3.Error):
        status, problem = 503, SpecError("", f"The store failed: {error}.", _STORE_FIX)
    else:
        status, problem = 503, SpecError("", "The worker doing this stopped.", "Try again.")
    response = json_response(refusal(problem), status)
    response.headers.update(getattr(error, "headers", None) or {})
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def install_refusals(app: FastAPI) -> None:
    for kind in (SpecError, RequestValidationError, HTTPException, sqlite3.Error, WorkerDied):
        app.add_exception_handler(kind, _handle)
