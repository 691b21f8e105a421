"""Printing. Results go to standard output; progress, warnings and errors to standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.text import Text

from mindprint.errors import MindprintError

if TYPE_CHECKING:
    from pydantic import BaseModel

M = TypeVar("M", bound="BaseModel")
# Escape sequences and direction overrides in stored text could rewrite the terminal.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str, style: str = "") -> Text:
    """Stored text as text: no markup, no control characters."""
    return Text(_CONTROLS.sub("\ufffd", text.replace("\r\n", "\n")), style=style)


def heading(text: str) -> Text:
    return Text(text, style="bold underline")


def indented(line: RenderableType, style: str = "", depth: int = 1) -> Padding:
    shown = plain(line, style) if isinstance(line, str) else line
    return Padding(shown, (0, 0, 0, 2 * depth), expand=False)


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, highlight=False, markup=False, emoji=False)


def show(reply: M, as_json: bool, render: Callable[[M], Iterable[RenderableType]]) -> None:
    """A reply as JSON, or as `render` lays it out. Its `warnings` go to standard error."""
    for warning in getattr(reply, "warnings", ()):
        warn(warning)
    if as_json:
        print_json(reply.model_dump(mode="json"))
    else:
        print_lines(render(reply))


def print_lines(lines: Iterable[RenderableType], *, stderr: bool = False) -> None:
    """A string is printed as `plain` text."""
    out = console(stderr=stderr)
    for line in lines:
        out.print(plain(line) if isinstance(line, str) else line)


def print_json(value: object) -> None:
    # ASCII survives any locale's encoding, and holds no control characters.
    sys.stdout.write(json.dumps(value, indent=2) + "\n")


def note(text: str, style: str = "dim") -> None:
    console(stderr=True).print(plain(text, style), soft_wrap=True)


def warn(text: str) -> None:
    note(f"Warning: {text}", "yellow")


def report_error(error: MindprintError, *, as_json: bool) -> None:
    note(f"Error: {error}", "red")
    if as_json:
        print_json({"error": {"code": error.code, "message": str(error)}})


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
