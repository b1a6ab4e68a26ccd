"""The lessons, and opening their steps."""

import asyncio
from typing import Annotated

from fastapi import Body, Depends, Path, Query, Request
from pydantic import Field

from tdlab.spec.base import Model
from tdlab_server.lessons.library import Shelf
from tdlab_server.lessons.messages import Course, LessonInfo, LessonLink, Opened
from tdlab_server.lessons.stage import Opening, Stage
from tdlab_server.routes.common import Caller, api_router, base_url

router = api_router("lessons")


class CourseOptions(Model):
    pictures: bool = Field(False, description="Include each lesson's picture.")


async def lessons_for(request: Request, guest: Caller) -> Shelf:
    """To a guest, a lesson that its link is not for does not exist."""
    shelf: Shelf = await asyncio.to_thread(request.state.library.shelf)
    if guest is None:
        return shelf
    lessons = {name: each for name, each in shelf.lessons.items() if guest.share.teaches(name)}
    return Shelf(lessons, shelf.playlists if lessons == shelf.lessons else {})


Lessons = Annotated[Shelf, Depends(lessons_for)]


@router.get("/lessons")
async def list_lessons(shelf: Lessons, request: Request) -> list[LessonLink]:
    return [
        LessonLink(id=name, title=lesson.card.title, url=f"{base_url(request)}lessons/{name}")
        for name, lesson in shelf.lessons.items()
    ]


@router.get("/course")
async def get_course(shelf: Lessons, options: Annotated[CourseOptions, Query()]) -> Course:
    """What the index shows: the lessons, the playlists, and the faults in a teacher's files."""
    return shelf.course(options.pictures).model_copy(update={"faults": shelf.faults})


@router.get("/lessons/{id}")
async def get_lesson(id: str, shelf: Lessons) -> LessonInfo:
    return shelf.lesson(id).info()


@router.post("/lessons/{id}/{step}", status_code=201)
async def open_step(
    id: str,
    step: Annotated[int, Path(description="Counted from 1.")],
    shelf: Lessons,
    guest: Caller,
    request: Request,
    opening: Annotated[Opening, Body(default_factory=Opening)],
) -> Opened:
    """Start a step's runs or sweep, unstored. A slow step gives its stored result instead."""
    stage: Stage = request.state.stage
    return await stage.open(shelf.lesson(id).step(step), opening, guest, base_url(request))
