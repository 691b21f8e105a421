"""The index port on a laptop. Any number of threads and processes may share the file."""

import secrets
import sqlite3
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from mindprint.adapters.laptop_index.mirror import Mirror
from mindprint.adapters.laptop_index.postings import packed
from mindprint.adapters.sqlite_database import Database
from mindprint.errors import Unavailable
from mindprint.runtime.ports.index import Document, Hits, Query, Selection, Survey
from mindprint.runtime.services import CheckoutCache

T = TypeVar("T")

_MIGRATIONS = [
    [
        # A new epoch tells every mirror to read the principal's documents afresh.
        "CREATE TABLE principals (principal TEXT PRIMARY KEY, epoch TEXT)",
        "CREATE TABLE documents (number INTEGER PRIMARY KEY AUTOINCREMENT, principal TEXT, "
        "key TEXT, private INTEGER, place INTEGER, facts BLOB, postings BLOB, embedder TEXT, "
        "width INTEGER, vectors BLOB, UNIQUE (principal, key))",
        "CREATE INDEX documents_in_order ON documents (principal, number)",
        "CREATE TABLE removals (turn INTEGER PRIMARY KEY AUTOINCREMENT, principal TEXT, "
        "number INTEGER)",
        "CREATE INDEX removals_in_order ON removals (principal, turn)",
    ]
]
_DAMAGED = ("not a database", "malformed", "no such table", "no such column")


class LaptopIndex:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "index.sqlite"
        # Two connections, so that a search never waits for a write to reach the disk.
        self._reader = Database(self._path, _MIGRATIONS)
        self._writer = Database(self._path, _MIGRATIONS)
        self._mirrors = CheckoutCache[Mirror]()
        self._file: int | None = None
        self._lock = threading.RLock()

    def apply(
        self, principal: str, embedder: str, documents: Sequence[Document], removals: Sequence[str]
    ) -> None:
        rows = [_row(principal, embedder, each) for each in documents]
        gone = [(principal, key) for key in (*removals, *(each.key for each in documents))]

        def write(connection: sqlite3.Connection) -> None:
            known = (principal, secrets.token_hex(8))
            connection.execute("INSERT OR IGNORE INTO principals VALUES (?, ?)", known)
            chosen = "FROM documents WHERE principal = ? AND key = ?"
            log = f"INSERT INTO removals SELECT NULL, principal, number {chosen}"
            connection.executemany(log, dict.fromkeys(gone))
            connection.executemany(f"DELETE {chosen}", gone)
            connection.executemany(f"INSERT INTO documents VALUES (NULL{', ?' * 9})", rows)

        self._write(write)

    def survey(self, principal: str, terms: Sequence[int], *, include_private: bool) -> Survey:
        with self._lock:
            mirror = self._mirror(principal)
            tables = mirror.tables
            census = {kind: table.census(terms, include_private) for kind, table in tables.items()}
            return Survey(
                mirror.is_known,
                frozenset(space for table in tables.values() for space in table.spaces),
                {kind: each for kind, each in census.items() if each.documents},
            )

    def search(
        self, principal: str, query: Query, selections: Sequence[Selection]
    ) -> dict[str, Hits]:
        with self._lock:
            tables = self._mirror(principal).tables
            return {
                kind: tables[kind].search(query, [each for each in selections if each.kind == kind])
                for kind in {each.kind for each in selections}
            }

    def keys(self, principal: str, after: str | None, limit: int) -> list[str]:
        query = "SELECT key FROM documents WHERE principal = ? AND key > ? ORDER BY key LIMIT ?"
        values = (principal, after or "", limit)
        return self._read(lambda connection: [key for (key,) in connection.execute(query, values)])

    def clear(self, principal: str) -> None:
        def write(connection: sqlite3.Connection) -> None:
            for table in ("principals", "documents", "removals"):
                connection.execute(f"DELETE FROM {table} WHERE principal = ?", (principal,))

        self._write(write)
        with self._lock:
            self._mirrors.take(principal)

    def scrub(self) -> None:
        """Leave no trace of removed documents: their pages are zeroed, but the log has copies."""
        with self._writer.connected() as connection:
            is_busy = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        if is_busy:
            raise Unavailable(f"Another process is holding {self._path}. Try again.")

    def delete_files(self) -> None:
        with self._lock:
            self.close()
            for suffix in ("", "-wal", "-shm"):
                Path(f"{self._path}{suffix}").unlink(missing_ok=True)

    def close(self) -> None:
        with self._lock:
            self._reader.close()
            self._writer.close()
            self._mirrors = CheckoutCache[Mirror]()
            self._file = None

    def _mirror(self, principal: str) -> Mirror:
        def follow(connection: sqlite3.Connection) -> Mirror:
            mirror = self._mirrors.take(principal) or Mirror(principal)
            mirror.follow(connection)
            self._mirrors.put(principal, mirror)
            return mirror

        return self._read(follow)

    def _read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        with self._lock:
            self._notice_deletion()
            try:
                with self._reader.connected() as connection:
                    self._file = self._file or self._path.stat().st_ino
                    return work(connection)
            except Unavailable as error:
                if not self._discard_if_damaged(error):
                    raise
            with self._reader.connected() as connection:
                return work(connection)

    def _write(self, work: Callable[[sqlite3.Connection], None]) -> None:
        self._read(lambda connection: connection.execute("SELECT 1 FROM principals").fetchone())
        try:
            with self._writer.transaction() as connection:
                work(connection)
        except Unavailable as error:
            self._discard_if_damaged(error)
            raise

    def _discard_if_damaged(self, error: Unavailable) -> bool:
        """The index then counts as lost, and is rebuilt from the store."""
        if not any(sign in str(error.__cause__) for sign in _DAMAGED):
            return False
        self.delete_files()
        return True

    def _notice_deletion(self) -> None:
        """An open connection would go on using a file that no other process can see."""
        try:
            is_same = self._file is None or self._path.stat().st_ino == self._file
        except OSError:
            is_same = False
        if not is_same:
            self.close()


def _row(principal: str, embedder: str, document: Document) -> tuple[object, ...]:
    return (
        principal,
        document.key,
        document.private,
        document.place,
        document.facts,
        packed(list(document.terms), list(document.terms.values())),
        embedder,
        document.vectors.shape[1],
        document.vectors.astype("<f2").tobytes(),
    )
