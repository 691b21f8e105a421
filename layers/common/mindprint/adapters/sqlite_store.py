"""The store on a laptop: one table in one file."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from mindprint.adapters.sqlite_database import Database
from mindprint.errors import Conflict, Unavailable
from mindprint.memory.batching import slices
from mindprint.memory.record import Row
from mindprint.runtime.ports.store import ANY, Write, check_commit

_MIGRATIONS = [
    [
        "CREATE TABLE records (part TEXT NOT NULL, key TEXT NOT NULL, version TEXT NOT NULL, "
        "format INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (part, key))"
    ]
]
_SELECT = "SELECT key, version, format, body FROM records WHERE part = ?"
_KEYS_AT_ONCE = 500
_LAST_CHARACTER = "\U0010ffff"


class SqliteStore:
    def __init__(self, folder: Path) -> None:
        self._database = Database(folder / "store.sqlite", _MIGRATIONS)

    def get(self, partition: str, keys: Sequence[str]) -> dict[str, Row]:
        found = {}
        with self._database.connected() as connection:
            for part in slices(keys, _KEYS_AT_ONCE):
                query = f"{_SELECT} AND key IN ({','.join('?' * len(part))})"
                for columns in connection.execute(query, (partition, *part)):
                    found[columns[0]] = Row(*columns)
        return found

    def scan(self, partition: str, prefix: str, after: str | None, limit: int) -> list[Row]:
        above, start = (">", after) if after is not None and after >= prefix else (">=", prefix)
        query = f"{_SELECT} AND key {above} ? AND key < ? ORDER BY key LIMIT ?"
        with self._database.connected() as connection:
            rows = connection.execute(query, (partition, start, prefix + _LAST_CHARACTER, limit))
            return [Row(*columns) for columns in rows]

    def commit(self, writes: Sequence[Write]) -> None:
        check_commit(writes)
        with self._database.transaction() as connection:
            for write in writes:
                _apply(connection, write)

    def scrub(self) -> None:
        """Deleted rows are zeroed as they go, but the log keeps old pages until it is emptied."""
        with self._database.connected() as connection:
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise Unavailable(
                    "Another program is reading the data folder. Close it, and retry."
                )

    def drop_partition(self, partition: str) -> None:
        """For a full disk. No other program may have the store open."""
        copy = "INSERT INTO fresh.records SELECT * FROM main.records WHERE part != ?"
        self._database.rewrite(copy, [partition])

    def discard_abandoned_parts(self) -> None:
        """SQLite rolls a crashed commit back by itself."""

    def close(self) -> None:
        self._database.close()


def _apply(connection: sqlite3.Connection, write: Write) -> None:
    place = (write.partition, write.key)
    if write.expect != ANY:
        query = "SELECT version FROM records WHERE part = ? AND key = ?"
        found = connection.execute(query, place).fetchone()
        if (found[0] if found else None) != write.expect:
            raise Conflict("Another writer changed the same record. Try again.")
    if row := write.row:
        values = (*place, row.version, row.format, row.body)
        connection.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?)", values)
    elif write.action == "delete":
        connection.execute("DELETE FROM records WHERE part = ? AND key = ?", place)
