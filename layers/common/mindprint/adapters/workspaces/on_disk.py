"""Synced copies and keys in the data folder, readable by its owner alone."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

from mindprint.errors import Unavailable
from mindprint.memory.record import digest
from mindprint.runtime.files import replacing
from mindprint.runtime.ports.signals import content_digest


@dataclass(frozen=True)
class DiskCopies:
    """A copy is one flat folder, so no path that a caller sends is ever a path here."""

    folder: Path
    is_set_up = True

    def digests(self, principal: str) -> dict[str, str]:
        with _as_unavailable():
            files = (self.folder / digest(principal)).glob("[!.]*")
            return {unquote(each.name): content_digest(each.read_bytes()) for each in files}

    def read(self, principal: str, path: str) -> bytes | None:
        return _read(self._place(principal, path))

    def change(self, principal: str, files: Mapping[str, bytes | None]) -> None:
        for path, data in files.items():
            _replace(self._place(principal, path), data)
        with suppress(OSError):
            (self.folder / digest(principal)).rmdir()  # Only if nothing is left.

    def _place(self, principal: str, path: str) -> Path:
        name = "".join(quote(each, safe="") if each in "/%" else each for each in path)
        return self.folder / digest(principal) / name


@dataclass(frozen=True)
class DiskSecrets:
    folder: Path

    def get(self, principal: str) -> str | None:
        data = _read(self.folder / digest(principal))
        return data.decode() if data else None

    def put(self, principal: str, secret: str) -> None:
        _replace(self.folder / digest(principal), secret.encode())

    def delete(self, principal: str) -> None:
        _replace(self.folder / digest(principal), None)


def _read(path: Path) -> bytes | None:
    with _as_unavailable(), suppress(FileNotFoundError):
        return path.read_bytes()
    return None


def _replace(path: Path, data: bytes | None) -> None:
    with _as_unavailable():
        if data is None:
            path.unlink(missing_ok=True)
            return
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(data)


@contextmanager
def _as_unavailable() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable(f"The data folder cannot be used ({error.strerror}).") from None
