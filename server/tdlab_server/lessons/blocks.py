"""Reads the YAML of a lesson file, and says on which line a fault lies."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.events import AliasEvent, CollectionEndEvent, CollectionStartEvent
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from tdlab import limits
from tdlab.errors import SpecError

Read = TypeVar("Read")


class LineError(ValueError):
    """A fault in a file. Lines count from 1."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def _line_of(node: Node | None, field: str) -> int:
    """Counted from 0: the line of the field, or of the nearest thing that holds it."""
    line = 0
    for name in field.split("."):
        if isinstance(node, MappingNode):
            children = {key.value: (key, value) for key, value in node.value}
        elif isinstance(node, SequenceNode):
            children = {str(at): (item, item) for at, item in enumerate(node.value)}
        else:
            break
        if name in children:
            start, node = children[name]
            line = start.start_mark.line
    return line


def _loaded(text: str, first_line: int) -> Any:
    yaml = YAML(typ="safe", pure=True)
    try:
        depth = 0
        for event in yaml.parse(text):
            depth += isinstance(event, CollectionStartEvent) - isinstance(event, CollectionEndEvent)
            if depth > limits.NESTING:
                message = (
                    f"This YAML is nested more than {limits.NESTING} deep. Close its brackets."
                )
                raise LineError(first_line + event.start_mark.line, message)
            # A few nested aliases could stand for gigabytes.
            if isinstance(event, AliasEvent):
                message = "A value that starts with * is an alias. Put it in quotes."
                raise LineError(first_line + event.start_mark.line, message)
        # YAML has dates, and a spec has only what JSON has.
        return json.loads(json.dumps(YAML(typ="safe", pure=True).load(text), default=str))
    except LineError:
        raise
    except MarkedYAMLError as error:
        is_unclosed = str(error.context).startswith(("while parsing a flow", "while scanning a q"))
        mark = error.context_mark if is_unclosed else error.problem_mark
        fix = "Check its brackets, and indent with spaces. Put text that holds a colon in quotes."
        message = f"This is not YAML: {error.problem}. {fix}"
        raise LineError(first_line + (mark.line if mark else 0), message) from None
    except (YAMLError, TypeError, ValueError) as error:
        raise LineError(first_line, f"This cannot be read as YAML: {error}.") from None


def read_block(text: str, first_line: int, read: Callable[[Any], Read]) -> Read:
    """`first_line` is where the text begins in its file. `read` may raise a `SpecError`."""
    # Pasted text brings typographic minus signs and spaces, and editors indent with tabs.
    text = text.replace("−", "-").replace("\xa0", " ").expandtabs(4)
    given = _loaded(text, first_line)
    try:
        return read({} if given is None else given)
    except SpecError as error:
        line = _line_of(YAML(typ="safe", pure=True).compose(text), error.field)
        raise LineError(first_line + line, str(error)) from None
