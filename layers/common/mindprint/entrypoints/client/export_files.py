"""Writes an export to a file and reads one back, as streams."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import ijson
from pydantic import BaseModel

from mindprint.entrypoints.api.operation import PageRequest
from mindprint.entrypoints.api.routes.portability import (
    EXPORT,
    MAX_PART_RECORDS,
    RESTORE,
)
from mindprint.entrypoints.client.backend import Backend
from mindprint.errors import BadInput, MindprintError, Stale
from mindprint.memory.batching import batches
from mindprint.memory.validation import parse
from mindprint.ownership.portability.archive import (
    FORMAT,
    VERSION,
    Exported,
    chained,
    check_version,
)
from mindprint.runtime.files import replacing

_ATTEMPTS = 3
_PART_BYTES = 1_000_000


class ExportSummary(BaseModel):
    file: Path
    records: dict[str, int]
    """How many of each kind."""
    checksum: str


def write_export(backend: Backend, path: Path) -> ExportSummary:
    """The file appears whole or not at all, and only its owner can read it."""
    for _ in range(_ATTEMPTS - 1):
        with suppress(Stale):
            return _write(backend, path)
    return _write(backend, path)


def restore_file(backend: Backend, path: Path) -> ExportSummary:
    """The whole file is checked before any of it is sent."""
    summary = _check(path)

    def send(**fields: Any) -> str:
        return backend.call(RESTORE, format=FORMAT, version=VERSION, **fields).status

    while send() != "done":  # An earlier restore may have been cut short.
        pass
    number = -1
    for number, part in enumerate(_parts(_records(path))):
        send(part=number, records=part)
    status = send(part=number + 1, records=[], checksum=summary.checksum)
    while status != "done":
        status = send()
    return summary


def _write(backend: Backend, path: Path) -> ExportSummary:
    kinds: Counter[str] = Counter()
    checksum = ""
    with _writing(path) as write:
        write(f'{{"format": "{FORMAT}", "version": {VERSION}, "records": [')
        request: PageRequest | None = PageRequest(limit=1000)
        while request:
            page = backend.send(EXPORT, request)
            for each in page.records:
                write(f"{',' if kinds else ''}\n{each.model_dump_json()}")
                kinds[each.kind] += 1
            checksum = chained(checksum, page.records)
            request = PageRequest(limit=1000, cursor=page.next) if page.next else None
        write(f'\n], "checksum": {json.dumps(checksum)}}}\n')
    return ExportSummary(file=path, records=dict(kinds), checksum=checksum)


@contextmanager
def _writing(path: Path) -> Iterator[Callable[[str], object]]:
    if path.exists() and not path.is_file():
        raise BadInput(f"{path}: an export is written to a file, and this is not one")
    try:
        with replacing(path.resolve()) as file:
            yield lambda text: file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
    except (FileNotFoundError, PermissionError) as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}") from None
    except OSError as error:
        raise MindprintError(f"{path}: cannot be written: {error.strerror}") from None


def _check(path: Path) -> ExportSummary:
    try:
        check_version(next(_found(path, "format"), None), next(_found(path, "version"), None))
        kinds: Counter[str] = Counter()
        checksum = ""
        for number, each in enumerate(_records(path), 1):
            each.record(f"record {number}")
            kinds[each.kind] += 1
            checksum = chained(checksum, [each])
        if list(_found(path, "checksum")) != [checksum]:
            raise BadInput("it is damaged: its checksum does not match")
    except BadInput as error:
        raise BadInput(f"{path}: {str(error).rstrip('.')}. Nothing was restored.") from None
    return ExportSummary(file=path, records=dict(kinds), checksum=checksum)


def _records(path: Path) -> Iterator[Exported]:
    for number, found in enumerate(_found(path, "records.item"), 1):
        yield parse(Exported, found, f"record {number}")


def _found(path: Path, place: str) -> Iterator[object]:
    try:
        with path.open("rb") as file:
            if file.read(3) != b"\xef\xbb\xbf":
                file.seek(0)
            yield from ijson.items(file, place, use_float=True)
    except OSError as error:
        raise BadInput(f"it cannot be read: {error.strerror}") from None
    except (ijson.JSONError, UnicodeError):
        raise BadInput("it is damaged, cut short, or not a Mindprint export") from None


def _parts(records: Iterator[Exported]) -> Iterator[list[Exported]]:
    return batches(
        records,
        lambda each: len(each.model_dump_json().encode()),
        most_items=MAX_PART_RECORDS,
        most_size=_PART_BYTES,
    )
