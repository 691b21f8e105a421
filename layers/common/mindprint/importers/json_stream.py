"""Reads JSON and JSON Lines of any size in bounded memory.

The standard decoder does the parsing, a value at a time. Unlike an event parser it can name the
line of a fault, and it takes the halves of emoji that real exports hold.
"""

import json
import pickle
import re
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

from mindprint.errors import BadInput, TooLarge
from mindprint.importers import limits
from mindprint.importers.speakers import folded

Record = tuple[str, Any]
"""A value and its place."""

_WINDOW = 2_000_000
"""A list or object that does not end within this many characters is taken apart."""
_LONGEST_TOKEN = 32
_SPACE = re.compile(r"[ \t\r\n\xa0\ufeff\x1a\x1e]*")
_ASIDE = re.compile(r"(?://|#|```)[^\n]*")
_CLOSING_COMMA = re.compile(r",\s*[\]}]")
_DECODER = json.JSONDecoder()
_UNFINISHED, _LAST_COMMA = object(), object()


class LongList:
    """A JSON list that waits in a scratch file."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._batches: list[int | list[Any]] = []

    def shelve(self, values: list[Any]) -> None:
        self._batches.append(self._scratch.seek(0, 2))
        pickle.dump(values, self._scratch)

    def keep(self, value: Any) -> None:
        self._batches.append([value])

    def __iter__(self) -> Iterator[Any]:
        for batch in self._batches:
            if isinstance(batch, int):
                self._scratch.seek(batch)
                yield from pickle.load(self._scratch)
            else:
                yield from batch


def is_list(value: object) -> bool:
    return isinstance(value, list | LongList)


def as_list(value: Any) -> Iterable[Any]:
    return value if is_list(value) else ()


def as_dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_text(value: object) -> str:
    """A string, or an id that was written as a number."""
    if isinstance(value, str):
        return value
    return str(value).removesuffix(".0") if type(value) in (int, float) else ""


def as_keyword(value: object) -> str:
    return folded(as_text(value)[:100])


class JsonStream:
    def __init__(self, file: IO[str], name: str, scratch: Callable[[], IO[bytes]]) -> None:
        self.on_damage: Callable[[str], None] | None = None
        """If set, a line that is not JSON is reported to this and passed over."""
        self._file, self._name, self._scratch = file, name, scratch
        self._text, self._at, self._ended = "", 0, False
        self._line, self._counted = 1, 0
        self._dropped = 0

    def records(self) -> Iterator[Record]:
        """Each value at the top of the file, or each item of one that is a list."""
        while first := self._peek():
            if aside := _ASIDE.match(self._text, self._at):
                self._at = aside.end()
            elif first == "[":
                for number, _ in enumerate(self._members("]"), 1):
                    yield f"line {self._line_now()}, item {number}", self._value(1)[0]
            else:
                place = f"line {self._line_now()}"
                try:
                    value = self._value(0)[0]
                except BadInput:
                    if self.on_damage is None:
                        raise
                    self.on_damage(place)
                    self._pass_line()
                    continue
                yield place, value
                self._take(",")

    def _value(self, depth: int) -> tuple[Any, bool]:
        """The next value, and whether it was read in one piece."""
        first = self._peek()
        while (value := self._decode()) is _UNFINISHED or value is _LAST_COMMA:
            waiting = len(self._text) - self._at
            if first in "[{" and (waiting >= _WINDOW or value is _LAST_COMMA):
                if depth >= limits.JSON_DEPTH:
                    raise self._too_deep()
                return (self._long_list if first == "[" else self._long_object)(depth + 1), False
            if waiting > limits.LINE_CHARACTERS:
                limit = f"a string may have {limits.LINE_CHARACTERS:,} characters"
                raise TooLarge(f"{self._name}, line {self._line_now()}: {limit}")
            self._read_more(max(waiting, _WINDOW))
        return value, True

    def _decode(self) -> Any:
        edge = len(self._text) if self._ended else len(self._text) - _LONGEST_TOKEN
        try:
            value, end = _DECODER.raw_decode(self._text, self._at)
        except json.JSONDecodeError as error:
            is_cut = error.pos >= edge or error.msg.startswith("Unterminated")
            if is_cut and not self._ended:
                return _UNFINISHED
            near = self._text[max(self._at, error.pos - 200) : error.pos + 200]
            if self._text.startswith(("[", "{"), self._at) and _CLOSING_COMMA.search(near):
                return _LAST_COMMA  # Taken apart, it is read with that comma forgiven.
            cause = "the file ends too soon" if is_cut else error.msg.removesuffix(" at")
            raise self._invalid(cause, error.pos) from None
        except RecursionError:
            raise self._too_deep() from None
        except ValueError:
            raise self._invalid("a number is too long", self._at) from None
        if end > edge:
            return _UNFINISHED
        self._at = end
        return value

    def _long_list(self, depth: int) -> LongList:
        values = LongList(self._scratch())
        batch: list[Any] = []
        since = self._dropped + self._at
        for _ in self._members("]"):
            value, in_one_piece = self._value(depth)
            if in_one_piece:
                batch.append(value)
            if not in_one_piece or self._dropped + self._at - since > _WINDOW // 4:
                values.shelve(batch)
                batch, since = [], self._dropped + self._at
            if not in_one_piece:
                values.keep(value)
        values.shelve(batch)
        return values

    def _long_object(self, depth: int) -> dict[str, Any]:
        fields = {}
        for _ in self._members("}"):
            if self._peek() != '"':
                raise self._invalid("Expecting a name in double quotes", self._at)
            name = self._value(depth)[0]
            if not self._take(":"):
                raise self._invalid("Expecting ':' delimiter", self._at)
            fields[name] = self._value(depth)[0]
        return fields

    def _members(self, closer: str) -> Iterator[None]:
        """Stops at the start of each member, for the caller to read it."""
        self._at += 1
        while not self._take(closer):
            yield
            if not self._take(",") and self._peek() != closer:
                cause = "Expecting ',' delimiter" if self._peek() else "the file ends too soon"
                raise self._invalid(cause, self._at)

    def _take(self, mark: str) -> bool:
        if found := self._peek() == mark:
            self._at += 1
        return found

    def _peek(self) -> str:
        while True:
            space = _SPACE.match(self._text, self._at)
            self._at = space.end() if space else self._at
            if self._ended or self._at + _LONGEST_TOKEN < len(self._text):
                return self._text[self._at : self._at + 1]
            self._read_more(_WINDOW)

    def _pass_line(self) -> None:
        while (end := self._text.find("\n", self._at)) < 0 and not self._ended:
            self._at = len(self._text)
            self._read_more(_WINDOW)
        self._at = end if end >= 0 else len(self._text)

    def _read_more(self, size: int) -> None:
        self._line_now()
        more = self._file.read(size)
        self._dropped += self._at
        self._text, self._at, self._counted = self._text[self._at :] + more, 0, 0
        self._ended = len(more) < size

    def _line_now(self) -> int:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def _invalid(self, cause: str, position: int) -> BadInput:
        line = self._line_now()
        below = self._text[self._at : position].rstrip().count("\n")
        seen = f", at line {line + below}" if below else ""
        return BadInput(f"{self._name}, line {line}: not valid JSON: {cause}{seen}")

    def _too_deep(self) -> BadInput:
        return TooLarge(f"{self._name}, line {self._line_now()}: the JSON is nested too deeply")
