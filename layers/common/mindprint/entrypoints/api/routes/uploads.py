"""Importing files that a browser sends. Nothing is kept between the preview and the import."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from pydantic import Base64Bytes, BaseModel, Field

from mindprint.entrypoints.api.operation import Operation
from mindprint.errors import BadInput, TooLarge
from mindprint.learning.intake import submit
from mindprint.memory.caller import Caller, Scope
from mindprint.memory.messages.inputs import Name
from mindprint.memory.text.wording import clip, one_line
from mindprint.memory.validation import NoFields, Request, UtcTime
from mindprint.runtime.services import Services

if TYPE_CHECKING:
    from mindprint.importers.batch import Batch

_MEGABYTE = 2**20
# A server holds a call in memory several times over. Lambda takes 6 MB, and base64 adds a third.
_MOST_BYTES, _MOST_BYTES_ON_LAMBDA = 30 * _MEGABYTE, 4 * _MEGABYTE
_MOST_BODY_BYTES = _MOST_BYTES * 4 // 3 + _MEGABYTE
_MOST_FILES, _SHOWN_SPEAKERS, _SHOWN_MESSAGES = 100, 200, 4


class UploadedFile(Request):
    name: str = Field(max_length=200, pattern=r"^[^/\\\x00-\x1f]*[^/\\\x00-\x1f.][^/\\\x00-\x1f]*$")
    content: Base64Bytes


class ImportRequest(Request):
    files: list[UploadedFile] = Field(min_length=1, max_length=_MOST_FILES)
    me: list[Name] = Field(default=[], max_length=100)
    private: bool | None = Field(default=None, description="Left out, the format decides.")
    dry_run: bool = False


class ImportLimits(BaseModel):
    max_bytes: int = Field(description="Of all the files of one call together.")
    max_files: int


class FoundSpeaker(BaseModel):
    name: str
    id: str = Field(description="What to give in `me` for them.")
    messages: int
    own: bool


class MessageSample(BaseModel):
    speaker: str
    time: UtcTime | None
    text: str
    own: bool


class Imported(BaseModel):
    speakers: list[FoundSpeaker] = Field(description="The principal first, then the busiest.")
    formats: list[str] = []
    messages: int = 0
    own_messages: int = 0
    private_messages: int = 0
    entries: int = 0
    first_messages: list[MessageSample] = []
    tokens: int | None = Field(default=None, description="About what a paid model would use.")
    job_ids: list[str] = []
    warnings: list[str] = []


def _limits(services: Services, _caller: Caller, _request: NoFields) -> ImportLimits:
    """How much one import may hold on this server."""
    most = _MOST_BYTES if services.machine else _MOST_BYTES_ON_LAMBDA
    return ImportLimits(max_bytes=most, max_files=_MOST_FILES)


def _import(services: Services, caller: Caller, request: ImportRequest) -> Imported:
    """Read exported files as `mindprint observe` does, and store their messages.

    A dry run stores nothing. If it cannot tell who the principal is, it gives only `speakers`.
    """
    # Most calls of the function that serves this route need no importer.
    from mindprint.importers.speakers import PrincipalUnknown

    most = _limits(services, caller, NoFields()).max_bytes
    if sum(len(each.content) for each in request.files) > most:
        raise TooLarge(
            f"files: up to {most // _MEGABYTE} MB at a time. `mindprint observe` takes more."
        )
    with TemporaryDirectory(prefix="mindprint-") as name:
        folder = Path(name)
        try:
            with _reading(folder, request) as batch:
                found = _described(services, batch)
                for part in () if request.dry_run else batch.submissions():
                    found.job_ids.append(submit(services, caller.principal, *part))
        except BadInput as error:
            if not (request.dry_run and isinstance(error, PrincipalUnknown)):
                raise BadInput(_without(folder, str(error))) from None
            speakers = [
                FoundSpeaker(
                    name=e.name, id=e.account or e.name, messages=e.spellings.total(), own=False
                )
                for e in error.people[:_SHOWN_SPEAKERS]
            ]
            return Imported(speakers=speakers)
    found.warnings = [_without(folder, each) for each in found.warnings]
    return found


@contextmanager
def _reading(folder: Path, request: ImportRequest) -> Iterator["Batch"]:
    from mindprint.importers.batch import read_files
    from mindprint.importers.options import ImportOptions

    paths = [folder / each.name for each in request.files]
    for path, file in zip(paths, request.files, strict=True):
        try:
            with path.open("xb") as copy:
                copy.write(file.content)
        except OSError as error:
            raise BadInput(f"{file.name}: cannot be taken: {error.strerror}") from None
    options = ImportOptions(me=request.me, private=request.private)
    with read_files(list(map(str, paths)), options) as batch:
        yield batch


def _described(services: Services, batch: "Batch") -> Imported:
    from mindprint.importers.cost import estimate

    totals = batch.totals
    spoke = Counter((message.speaker, own) for message, own in batch.messages())
    busiest = sorted(spoke, key=lambda each: (not each[1], -spoke[each]))[:_SHOWN_SPEAKERS]
    settings = services.settings
    cost = estimate(
        totals, len(batch.entries), settings.model_context, settings.model_concurrency, {}
    )
    return Imported(
        speakers=[
            FoundSpeaker(name=name, id=name, messages=spoke[name, own], own=own)
            for name, own in busiest
        ],
        formats=list(totals.files),
        messages=totals.messages,
        own_messages=totals.own,
        private_messages=totals.private,
        entries=len(batch.entries),
        first_messages=[
            MessageSample(speaker=e.speaker, time=e.time, text=clip(one_line(e.text), 160), own=own)
            for e, own in islice(batch.messages(), _SHOWN_MESSAGES)
        ],
        tokens=cost.tokens if settings.model else None,
        warnings=batch.report.warnings(),
    )


def _without(folder: Path, text: str) -> str:
    return text.replace(str(folder / "_")[:-1], "")


IMPORT_LIMITS = Operation("GET", "/import", Scope.WRITE, _limits)
IMPORT = Operation(
    "POST",
    "/import",
    Scope.WRITE,
    _import,
    lambda reply: bool(reply.job_ids),
    max_bytes=_MOST_BODY_BYTES,
)
