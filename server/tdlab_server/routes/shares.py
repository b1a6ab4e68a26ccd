"""Share links, and the live class."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from fastapi import Depends, Request, WebSocket
from pydantic import Field

from tdlab import limits
from tdlab.errors import SpecError
from tdlab.live.messages import Part
from tdlab.spec.base import Model
from tdlab_server.access.callers import Guest
from tdlab_server.refusals import Conflict, Forbidden
from tdlab_server.routes.common import OWNER_ONLY, AllShares, Caller, Runs, Sweeps, api_router
from tdlab_server.routes.lessons import lessons_for
from tdlab_server.routes.sockets import first_to_end, next_message, send_text, serve_socket
from tdlab_server.sharing.messages import Identity, ShareInfo, ShareList
from tdlab_server.sharing.shares import Share
from tdlab_server.store.records import ShareKind

router = api_router("shares")

_TARGETS = {"run": (1, 1), "sweep": (1, 1), "lesson": (1, 1), "overlay": (1, limits.VARIANTS)}


class Allowance(Model):
    allows_heavy: bool = Field(False, description="Let guests run DQN and other large work.")


class Sharing(Allowance):
    kind: ShareKind
    targets: list[str] = Field(
        [], description="The ids of the runs or the sweep, or a lesson's id and step, as `td/2`."
    )
    title: str | None = Field(None, max_length=200)


class Showing(Model):
    run: str | None = Field(None, description="The id of the run that the class follows.")
    layer: str | None = Field(None, max_length=20, description="The layer of the world.")
    part: Part | None = Field(None, description="The part of a frame that this layer needs.")
    is_held: bool = Field(False, description="Keep the class at the moment that it has.")


async def _named_share(id: str, shares: AllShares) -> Share:
    return shares.get(id)


NamedShare = Annotated[Share, Depends(_named_share)]


def _info(share: Share, request: Request) -> ShareInfo:
    return share.info(request.state.policy.url_for_others(request))


@router.get("/me")
async def get_identity(guest: Caller) -> Identity:
    """What the caller's token is for."""
    return Identity(shared=guest.share.for_guests() if guest else None)


@router.post("/shares", status_code=201, dependencies=OWNER_ONLY)
async def create_share(
    sharing: Sharing, shares: AllShares, runs: Runs, sweeps: Sweeps, request: Request
) -> ShareInfo:
    """Make a link for guests. What it shares is stored from then on."""
    kind, (fewest, most) = sharing.kind, _TARGETS.get(sharing.kind, (0, 0))
    if not fewest <= len(sharing.targets) <= most:
        wanted = f"{fewest} to {most}" if fewest < most else f"{most}"
        cause = f"It names {len(sharing.targets):,}, and a share of a {kind} takes {wanted}."
        raise SpecError("targets", cause, "Give the ids of what is to be shared.")
    if kind == "lesson":
        lesson, _, step = sharing.targets[0].partition("/")
        (await lessons_for(request, None)).lesson(lesson).step(
            int(step[:9]) if step.isdecimal() else 0
        )
    stored = [] if kind == "lesson" else sharing.targets
    targets = [await (sweeps if kind == "sweep" else runs).get(id) for id in stored]
    for target in targets:
        await target.keep()
    spec = (await runs.get(targets[0].id)).spec if kind == "run" else None
    share = await shares.create(kind, sharing.title, sharing.targets, spec, sharing.allows_heavy)
    return _info(share, request)


@router.get("/shares", dependencies=OWNER_ONLY)
async def list_shares(shares: AllShares, request: Request) -> ShareList:
    return ShareList(shares=[_info(share, request) for share in shares][::-1])


@router.get("/shares/{id}", dependencies=OWNER_ONLY)
async def get_share(share: NamedShare, request: Request) -> ShareInfo:
    return _info(share, request)


@router.patch("/shares/{id}", dependencies=OWNER_ONLY)
async def change_share(
    share: NamedShare,
    allowance: Allowance,
    shares: AllShares,
    runs: Runs,
    sweeps: Sweeps,
    request: Request,
) -> ShareInfo:
    """Large work that is no longer allowed is stopped. Its results can still be read."""
    await shares.change(share, replace(share.record, allows_heavy=allowance.allows_heavy))
    await runs.stop_forbidden()
    await sweeps.stop_forbidden()
    return _info(share, request)


@router.delete("/shares/{id}", status_code=204, dependencies=OWNER_ONLY)
async def revoke_share(share: NamedShare, shares: AllShares) -> None:
    """The link stops working at once, and its guests are disconnected."""
    await shares.revoke(share)


@router.put("/shares/{id}/showing", dependencies=OWNER_ONLY)
async def show_to_class(
    share: NamedShare, showing: Showing, runs: Runs, request: Request
) -> ShareInfo:
    """Choose the run that a class follows."""
    if share.record.kind != "class":
        raise Conflict("id", "This share is not a class.", 'Make one of the kind "class".')
    run = await runs.get(showing.run) if showing.run else None
    share.broadcast.show(run, showing.layer, showing.part, showing.is_held)
    return _info(share, request)


@router.websocket("/class/stream")
async def follow_class(socket: WebSocket) -> None:
    async def listen() -> None:
        while True:
            await next_message(socket)

    async def serve(guest: Guest | None) -> None:
        if not guest or guest.share.record.kind != "class":
            raise Forbidden("token", "This is not the link of a class.", "Scan the class's code.")
        await first_to_end(guest.share.broadcast.follow(partial(send_text, socket)), listen())

    await serve_socket(socket, serve)
