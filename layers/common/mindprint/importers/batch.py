"""Reads all the files of one command. Nothing is handed on until every one has read cleanly."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from mindprint.errors import BadInput, TooLarge, Unavailable
from mindprint.importers.drafts import Draft, as_name, clean, fingerprint, parts_of
from mindprint.importers.formats import FORMATS, LINE_END, Format, format_of
from mindprint.importers.options import ImportFilter, ImportOptions
from mindprint.importers.reading import OpenFile
from mindprint.importers.report import Report
from mindprint.importers.sources import READ_ERRORS, sources_of, unreadable
from mindprint.importers.speakers import Cast, Person
from mindprint.importers.spool import Spool, SpoolRow
from mindprint.memory.messages.inputs import (
    DEFAULT_CONVERSATION,
    MAX_MESSAGE_CHARACTERS,
    EntryIn,
    MessageIn,
)

Progress = Callable[[str, int], None]
"""Is told the file being read, and the number of messages so far."""
Submission = tuple[Iterator[MessageIn], list[EntryIn], list[str]]
_PROGRESS_STEP = 500
_MOST_NAMES = 100


@dataclass
class Totals:
    messages: int = 0
    own: int = 0
    private: int = 0
    own_characters: int = 0
    other_characters: int = 0
    files: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class _Part:
    """The files for which the principal is settled together."""

    number: int
    format: Format
    cast: Cast


class Batch:
    def __init__(self, options: ImportOptions, spool: Spool, progress: Progress | None) -> None:
        self.report, self.totals = Report(), Totals()
        self.entries: list[EntryIn] = []
        self._options, self._spool, self._progress = options, spool, progress
        self._selection = ImportFilter(options)
        self._parts: dict[object, _Part] = {}
        self._people: dict[Person, int] = {}
        self._repeats: Counter[tuple[str, str]] = Counter()
        self._drafts = self._file = 0

    def messages(self, part: int | None = None) -> Iterator[tuple[MessageIn, bool]]:
        """Each message, and whether it is the principal's."""
        people = list(self._people)
        for row in self._spool.rows(part):
            message = MessageIn(
                id=row.id,
                conversation_id=row.conversation_id,
                speaker=people[row.person].name,
                time=datetime.fromisoformat(row.time) if row.time else None,
                text=row.text,
                private=row.private,
                metadata=json.loads(row.metadata),
            )
            yield message, people[row.person].own

    def submissions(self) -> Iterator[Submission]:
        """One, unless a name is the principal's in one file and someone else's in another."""
        me = _own_names(self._people)
        others = {person.name.casefold() for person in self._people if not person.own}
        if len(me) <= _MOST_NAMES and not others & {name.casefold() for name in me}:
            yield (message for message, _ in self.messages()), self.entries, me
            return
        for part in self._parts.values():
            messages = (message for message, _ in self.messages(part.number))
            entries = self.entries if part.number == len(self._parts) - 1 else []
            yield messages, entries, _own_names(part.cast.people)

    def read(self, argument: str) -> None:
        shared: dict[Any, Any] = {}
        files, takes_git = self.totals.files.total(), self._options.format in (None, "git")
        is_given = False
        for source in sources_of(argument, self.report, repositories=takes_git):
            is_given = source.given
            try:
                with OpenFile(source, self._options, self.report, shared) as reading:
                    if found := format_of(reading):
                        self._read_file(reading, found, argument)
            except READ_ERRORS as error:
                raise unreadable(source.name, error) from None
        if self.totals.files.total() == files and not is_given:
            raise BadInput(f"{argument}: holds no file in a format that Mindprint reads")

    def settle(self) -> None:
        self._selection.refuse_unused_names()
        is_me_known = any(part.cast.knows(self._options.me) for part in self._parts.values())
        for part in self._parts.values():
            part.cast.settle(self._options.me, self.report, is_me_known=is_me_known)
        casts = (part.cast for part in self._parts.values() if part.format.keeps_only_own)
        others = (self._people[each] for cast in casts for each in cast.people if not each.own)
        self.report.skip("commits by other authors", count=self._spool.drop_people(others))
        if limit := self._options.limit:
            self.report.skip("messages past --limit", count=self._spool.keep_first(limit))
        if self._options.private:
            self.entries = [entry.model_copy(update={"private": True}) for entry in self.entries]
        people, totals = list(self._people), self.totals
        for person, messages, private, characters in self._spool.totals():
            totals.messages += messages
            totals.private += private
            if people[person].own:
                totals.own += messages
                totals.own_characters += characters
            else:
                totals.other_characters += characters

    def _read_file(self, reading: OpenFile, found: Format, argument: str) -> None:
        if found.mark and reading.holds_more(found.mark, found.most):
            counted = "lines" if found.mark == LINE_END else "messages"
            raise TooLarge(f"{reading.place()}: has over {found.most:,} {counted}. Split the file.")
        self._file += 1
        self._repeats.clear()
        self.totals.files[found.title] += 1
        key = {"file": self._file, "argument": argument, "command": None}[found.span]
        place = reading.place() if found.span == "file" or reading.source.given else argument
        fresh = _Part(len(self._parts), found, Cast(place, found.hint))
        part = self._parts.setdefault((found.title, key), fresh)
        before = self._drafts
        for draft in found.read(reading):
            if self._progress and (self._drafts - before) % _PROGRESS_STEP == 0:
                self._progress(reading.place(), self._drafts)
            self._drafts += 1
            self._add(draft, part, reading)
        if found.mark and not self._options.encoding and reading.encoding == "cp1252":
            what = "Files that are not UTF-8, read as Windows-1252 (if wrong, give --encoding)"
            self.report.note(what, reading.place())
        is_empty = self._drafts == before and not reading.entries
        if is_empty and (reading.source.given or found.span != "argument"):
            self.report.skip("files that hold no messages", reading.place())
        part.cast.named += reading.me
        part.cast.include(reading.listeners)
        self.entries += reading.entries

    def _add(self, draft: Draft, part: _Part, reading: OpenFile) -> None:
        # Counted before any is left out, or --since could make someone else the only speaker.
        person = self._people.setdefault(part.cast.add(draft.speaker), len(self._people))
        text = clean(draft.text)
        if reason := self._selection.reason_to_skip(draft):
            return self.report.skip(reason)
        if not text.strip():
            return self.report.skip("messages with no text")
        time = draft.time.isoformat() if draft.time else None
        conversation_id = draft.conversation_id.strip()
        message_id = draft.id
        if not part.format.is_native:
            conversation_id = as_name(conversation_id)
            message_id = as_name(draft.id or "") or self._derived_id(conversation_id, text, time)
        pieces = [text] if len(text) <= MAX_MESSAGE_CHARACTERS else list(parts_of(text))
        if len(pieces) > 1:
            what = f"Messages over {MAX_MESSAGE_CHARACTERS:,} characters, split into parts"
            self.report.note(what, reading.place(f"id {message_id}"))
        for number, piece in enumerate(pieces, 1):
            row = SpoolRow(
                conversation_id=conversation_id,
                id=f"{message_id}" if number == 1 else f"{message_id}#{number}",
                part=part.number,
                rank=(time or "") if part.format.sorts_by_time else "",
                file=self._file,
                person=person,
                time=time,
                private=self._selection.privacy(draft, is_marked_by_user=part.format.is_native),
                size=len(piece),
                text=piece,
                metadata=json.dumps(draft.metadata),
            )
            self._put(row, reading)

    def _derived_id(self, conversation_id: str, text: str, time: str | None) -> str:
        """Without the speaker, whom a phone may rename. What is said twice is numbered."""
        first = fingerprint(text, time)
        earlier = self._spool.find(conversation_id, first)
        if earlier is None or earlier.file != self._file:
            return first
        self._repeats[conversation_id, first] += 1
        return f"{first}-{self._repeats[conversation_id, first] + 1}"

    def _put(self, row: SpoolRow, reading: OpenFile) -> None:
        if earlier := self._spool.find(row.conversation_id, row.id):
            if self._only_shares_id(earlier, row):
                what = "Messages kept under a new id, since another file uses theirs"
                self.report.note(what, reading.place(f"id {row.id}"))
                return self._spool.put(row._replace(id=fingerprint(row.text, row.time, row.id)))
            if earlier.text == row.text:
                self.report.skip("repeats of a message, with the same id and text")
            else:
                what = "earlier texts of an id that comes again, which is read as an edit"
                self.report.skip(what, reading.place(f"id {row.id}"))
            if row.private is None:
                row = row._replace(private=earlier.private)
        self._spool.put(row)

    def _only_shares_id(self, earlier: SpoolRow, row: SpoolRow) -> bool:
        """Two files that each number their rows from 1 do not edit one another."""
        if earlier.file == row.file or row.conversation_id != DEFAULT_CONVERSATION:
            return False
        people = list(self._people)
        is_same_speaker = people[earlier.person].names & people[row.person].names
        return earlier.text != row.text and (earlier.time != row.time or not is_same_speaker)


@contextmanager
def read_files(
    arguments: Iterable[str], options: ImportOptions, progress: Progress | None = None
) -> Iterator[Batch]:
    """Raises BadInput, naming the place and the cause, before the batch is given."""
    if options.format and options.format not in FORMATS:
        raise BadInput(f"format: must be one of {', '.join(FORMATS)}")
    with closing(Spool()) as spool:
        batch = Batch(options, spool, progress)
        try:
            for argument in arguments:
                batch.read(argument)
            batch.settle()
        except sqlite3.OperationalError as error:
            raise Unavailable(
                f"The temporary folder cannot hold the import ({error}). Set TMPDIR to another."
            ) from None
        yield batch


def _own_names(people: Iterable[Person]) -> list[str]:
    return sorted({person.name for person in people if person.own})
