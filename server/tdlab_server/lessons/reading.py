"""Turns a lesson's Markdown into its steps."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.texmath import texmath_plugin
from pydantic import ConfigDict, Field

from tdlab.errors import SpecError
from tdlab.spec.base import Model
from tdlab_server.lessons.blocks import LineError, read_block
from tdlab_server.lessons.lesson import Lesson, Step, describe_view
from tdlab_server.lessons.messages import LessonCard, LessonStep
from tdlab_server.lessons.pictures import Images
from tdlab_server.lessons.views import VIEWS, CompareView, RunView

_TASKS: dict[str, Literal["Predict", "Try"]] = {"predict": "Predict", "try": "Try"}
_LOOKS_LIKE_A_VIEW = re.compile(r'^[\s{]*"?spec"?:', re.MULTILINE)

# HTML in a lesson stays text. A dollar that has a space inside it, or a digit beside it, is money.
_markdown = (
    MarkdownIt("commonmark", {"html": False, "typographer": True})
    .enable(["table", "smartquotes"])
    .use(front_matter_plugin)
    .use(texmath_plugin, delimiters="brackets")
    .use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,
        allow_labels=False,
        double_inline=True,
    )
)


class _FrontMatter(Model):
    # Editors and site generators keep fields of their own here.
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    title: str | None = Field(None, max_length=200)
    topic: str = Field("More lessons", min_length=1, max_length=200)
    picture: str | None = None


@dataclass
class _Section:
    """What follows a heading of the first or second level."""

    level: str
    title: str
    line: int
    tokens: list[Token] = field(default_factory=list)


def _line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def _plain(inline: Token) -> str:
    return "".join(child.content for child in inline.children or ()).strip()


def _html(tokens: list[Token]) -> str:
    html: str = _markdown.renderer.render(tokens, _markdown.options, {})
    return html


def _sections(tokens: list[Token]) -> list[_Section]:
    sections, rest = [_Section("", "", 1)], iter(tokens)
    for token in rest:
        if token.type == "heading_open" and token.tag in ("h1", "h2") and not token.level:
            sections.append(_Section(token.tag, _plain(next(rest)), _line(token)))
            next(rest)
        else:
            sections[-1].tokens.append(token)
    return sections


def _take_in_images(tokens: list[Token], images: Images) -> None:
    for token in tokens:
        for image in (child for child in token.children or () if child.type == "image"):
            try:
                image.attrSet("src", images.data_url(str(image.attrGet("src")), ""))
            except SpecError as error:
                raise LineError(_line(token), str(error)) from None


def _view_in(token: Token, checks_specs: bool) -> RunView | CompareView | None:
    if token.type not in ("fence", "code_block"):
        return None
    kind = next(
        (VIEWS[word] for word in re.findall(r"\w+", token.info.lower()) if word in VIEWS), None
    )
    if not kind and _LOOKS_LIKE_A_VIEW.search(token.content):
        raise LineError(
            _line(token), "This block holds a spec. Begin it with ```run or ```compare."
        )
    if not kind:
        return None
    if re.search(r"^(#{2,} |```)", token.content, re.MULTILINE):
        raise LineError(_line(token), "This block is not closed. End it with a line of ```.")

    def read(given: Any) -> RunView | CompareView:
        view = kind.read(given)
        if checks_specs:
            view.check()
        return view

    return read_block(token.content, _line(token) + 1, read)


def _step(section: _Section, lesson: str, checks_specs: bool) -> Step:
    if section.level != "h2" or not section.title:
        raise LineError(section.line, "A step begins with two # and its title, as in ## The rule.")
    parts: dict[str, list[Token]] = {"text": []}
    view, task, part, at, tokens = None, None, "text", 0, section.tokens
    while at < len(tokens):
        token = tokens[at]
        word = _plain(tokens[at + 1]).lower().rstrip(":") if token.type == "heading_open" else ""
        if word in (*_TASKS, "answer"):
            part, task = "answer" if word == "answer" else "question", _TASKS.get(word, task)
            if part in parts or not task:
                message = "A step has one ### Predict or ### Try, and then one ### Answer."
                raise LineError(_line(token), message)
            parts[part], at = [], at + 2
        elif found := _view_in(token, checks_specs):
            if view:
                raise LineError(_line(token), "A step has one view. Begin another step with ##.")
            view = found
        else:
            parts[part].append(token)
        at += 1
    info = LessonStep(
        title=section.title,
        task=task,
        view=describe_view(view) if view else None,
        **dict.fromkeys(("question", "answer")) | {name: _html(p) for name, p in parts.items()},
    )
    return Step(info, view, f"Lesson: {lesson}, {section.title}"[:200])


def _front_matter(tokens: list[Token], images: Images) -> _FrontMatter:
    def read(given: Any) -> _FrontMatter:
        front = _FrontMatter.parse(given)
        picture = front.picture and images.data_url(front.picture, "picture")
        return front.model_copy(update={"picture": picture})

    has_one = tokens and tokens[0].type == "front_matter"
    return read_block(tokens.pop(0).content if has_one else "", 2, read)


def read_lesson(lesson_id: str, text: str, images: Images, checks_specs: bool) -> Lesson:
    """Raises a `LineError` for its first fault."""
    # Pasted text brings spaces that Markdown does not take for any.
    text = re.sub(r"^(#+)\xa0", r"\1 ", text, flags=re.MULTILINE)
    body = text.lstrip()
    try:
        return _lesson(lesson_id, _markdown.parse(body), images, checks_specs)
    except LineError as error:
        error.line += text[: -len(body) or None].count("\n") * bool(body)
        raise


def _lesson(lesson_id: str, tokens: list[Token], images: Images, checks_specs: bool) -> Lesson:
    front = _front_matter(tokens, images)
    _take_in_images(tokens, images)
    opening, *sections = _sections(tokens)
    if sections and sections[0].level == "h1":
        opening.title, opening.tokens = sections[0].title, opening.tokens + sections.pop(0).tokens
    if not (title := opening.title or front.title):
        raise LineError(1, "The lesson has no title. Begin it with a line such as # My lesson.")
    for token in opening.tokens:
        if _view_in(token, checks_specs):
            raise LineError(_line(token), "This view is in no step. Put a ## title before it.")
    if not sections:
        raise LineError(1, "The lesson has no steps. Begin each with a line such as ## The rule.")
    steps = [_step(section, title, checks_specs) for section in sections]
    card = LessonCard(
        id=lesson_id,
        title=title,
        topic=front.topic,
        summary=_html(opening.tokens),
        steps=[step.info.title for step in steps],
        picture=front.picture,
        equation=next((token.content for token in tokens if token.type == "math_block"), None),
    )
    return Lesson(card, steps)
