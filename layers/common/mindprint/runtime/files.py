"""Writes a file whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A hidden draft that only its owner can read. It takes the path's place, or is deleted."""
    draft = NamedTemporaryFile(prefix=".", dir=path.parent, delete=False)  # noqa: SIM115
    try:
        with draft:
            yield draft
        Path(draft.name).replace(path)
    finally:
        Path(draft.name).unlink(missing_ok=True)
