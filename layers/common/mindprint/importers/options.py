"""What a user may say about an import, and which messages that leaves in or makes private."""

from fnmatch import fnmatchcase
from typing import Literal

from pydantic import Field, field_validator

from mindprint.errors import BadInput
from mindprint.importers.drafts import Draft
from mindprint.importers.report import listed
from mindprint.importers.speakers import folded
from mindprint.memory.messages.inputs import Name
from mindprint.memory.text.date_parser import DateOrder
from mindprint.memory.validation import Request, UtcTime

MessageField = Literal["id", "conversation_id", "speaker", "time", "text", "private"]


class ImportOptions(Request):
    me: list[Name] = []
    since: UtcTime | None = None
    limit: int | None = Field(default=None, ge=1, le=10**12)
    private: bool | None = None
    channels: list[Name] = []
    exclude_channels: list[Name] = []
    format: str | None = None
    encoding: str | None = None
    date_order: DateOrder | None = None
    columns: dict[MessageField, str] = {}
    """The heading or key that holds a field. An empty one means that none does."""

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, encoding: str | None) -> str | None:
        try:
            "a".encode(encoding or "utf-8")
        except (LookupError, ValueError):
            raise ValueError("not a known encoding; try utf-8, utf-16, cp1252 or cp1251") from None
        return encoding


class ImportFilter:
    def __init__(self, options: ImportOptions) -> None:
        self._options = options
        self._verdicts: dict[tuple[str, ...], str | None] = {}
        self._used: set[str] = set()

    def reason_to_skip(self, draft: Draft) -> str | None:
        options = self._options
        if options.channels or options.exclude_channels:
            channels = draft.channels or (draft.conversation_id,)
            if channels not in self._verdicts:
                self._verdicts[channels] = self._judge(channels)
            if reason := self._verdicts[channels]:
                return reason
        if options.since and draft.time and draft.time < options.since:
            return "messages from before --since"
        return None

    def privacy(self, draft: Draft, *, is_marked_by_user: bool) -> bool | None:
        """--no-private lifts a format's default, never a mark that the user wrote in the file."""
        if self._options.private is None or (draft.private and is_marked_by_user):
            return draft.private
        return self._options.private

    def refuse_unused_names(self) -> None:
        """A misspelt --exclude-channel would let in just what it was meant to keep out."""
        options = self._options
        given = (("--channel", options.channels), ("--exclude-channel", options.exclude_channels))
        for option, names in given:
            if unused := [name for name in names if name not in self._used]:
                found = listed(sorted({each[0] for each in self._verdicts})) or "none"
                raise BadInput(f"{option}: no channel is called {unused[0]}. There are: {found}.")

    def _judge(self, channels: tuple[str, ...]) -> str | None:
        included = {name for name in self._options.channels if _fits(name, channels)}
        excluded = {name for name in self._options.exclude_channels if _fits(name, channels)}
        self._used |= included | excluded
        if excluded:
            return "messages left out by --exclude-channel"
        return "messages outside --channel" if self._options.channels and not included else None


def _fits(name: str, channels: tuple[str, ...]) -> bool:
    pattern = folded(name).removeprefix("#")
    names = (folded(channel).removeprefix("#") for channel in channels)
    return any(each == pattern or fnmatchcase(each, pattern) for each in names)
