"""A SQLite file that threads and processes can share."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from mindprint.errors import DiskFull, MindprintError, Unavailable

SYNCHRONOUS = "FULL"
"""A commit is on the disk before it is acknowledged, so it survives a power cut."""
_BUSY_SECONDS = 30
_CANNOT_WRITE = (
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
)
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)


class Database:
    """Opens on first use. `migrations[n]` is the statements that take the file from n to n + 1."""

    def __init__(self, path: Path, migrations: Sequence[Sequence[str]]) -> None:
        self.path = path
        self._migrations = migrations
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()

    @contextmanager
    def connected(self) -> Iterator[sqlite3.Connection]:
        """For reading, which works in a folder that is read-only or full as well."""
        with self._guarded():
            try:
                connection = self._open()
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF not in _CANNOT_WRITE:
                    raise
            else:
                yield connection
                return
            # It takes no lock and sees no later write, so it is not kept.
            with closing(self._open_read_only()) as connection:
                yield connection

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._guarded(), _writing(connection := self._open()):
            yield connection

    def rewrite(self, copy: str, values: Sequence[str]) -> None:
        """Replace the file by one that holds just what `copy` inserts into the schema `fresh`.

        Deleting rows needs room for a log of all that goes. This needs room only for what stays.
        """
        fresh = self.path.with_suffix(".new")
        with self._guarded():
            self.close()
            try:
                fresh.touch(mode=0o600)
                with closing(sqlite3.connect(fresh, isolation_level=None)) as connection:
                    connection.execute("PRAGMA journal_mode = MEMORY")
                    self._migrate(connection)
                with closing(sqlite3.connect(self.path, isolation_level=None)) as connection:
                    # Refused while another program has it open, and would go on with the old file.
                    connection.execute("PRAGMA locking_mode = EXCLUSIVE")
                    connection.execute("ATTACH ? AS fresh", [str(fresh)])
                    connection.execute("PRAGMA fresh.journal_mode = MEMORY")
                    connection.execute(copy, values)
                    for suffix in ("-wal", "-shm"):
                        Path(f"{self.path}{suffix}").unlink(missing_ok=True)
                    fresh.replace(self.path)
            finally:
                fresh.unlink(missing_ok=True)

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError) as error:
                if getattr(error, "sqlite_errorcode", None) in _NO_ROOM:
                    raise DiskFull(f"Cannot write to {self.path}: the disk is full.") from error
                raise Unavailable(f"Cannot use {self.path}: {error}") from error

    def _open(self) -> sqlite3.Connection:
        if self._connection:
            return self._connection
        self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        if not self.path.exists():
            self.path.touch(mode=0o600)
        connection = sqlite3.connect(
            self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            _use_write_ahead_log(connection)
            connection.execute(f"PRAGMA synchronous = {SYNCHRONOUS}")
            connection.execute("PRAGMA secure_delete = ON")
            if _schema_version(connection) != len(self._migrations):
                with _writing(connection):
                    self._migrate(connection)
        except BaseException:
            connection.close()
            raise
        self._connection = connection
        return connection

    def _open_read_only(self) -> sqlite3.Connection:
        """A log is normally read through a shared file. Without locks, it is read in memory."""
        has_log = Path(f"{self.path}-wal").exists()
        how = f"vfs={'win32' if os.name == 'nt' else 'unix'}-none" if has_log else "immutable=1"
        uri = f"{self.path.absolute().as_uri()}?mode=ro&{how}"
        connection = sqlite3.connect(uri, uri=True, isolation_level=None)
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        self._check_not_newer(connection)
        return connection

    def _check_not_newer(self, connection: sqlite3.Connection) -> None:
        if _schema_version(connection) > len(self._migrations):
            raise MindprintError(f"{self.path} is from a newer Mindprint. Upgrade to open it.")

    def _migrate(self, connection: sqlite3.Connection) -> None:
        self._check_not_newer(connection)
        for statements in self._migrations[_schema_version(connection) :]:
            for statement in statements:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(self._migrations)}")


@contextmanager
def _writing(connection: sqlite3.Connection) -> Iterator[None]:
    try:
        connection.execute("BEGIN IMMEDIATE")
        yield
        connection.commit()
    except BaseException:
        connection.rollback()
        raise


def _schema_version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """This one statement ignores the busy time-out when two processes create the file at once."""
    give_up = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if "locked" not in str(error) or time.monotonic() > give_up:
                raise
            time.sleep(0.02)
