"""The search index on a laptop: SQLite FTS5 for keywords, numpy for vectors."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mindprint.adapters.sqlite_database import Database
from mindprint.errors import EmbedderChanged
from mindprint.ports.index import Document, Hit, Query

_MIGRATIONS = [
    [
        "CREATE TABLE spaces (principal TEXT PRIMARY KEY, embedder TEXT, width INTEGER)",
        "CREATE TABLE documents (number INTEGER PRIMARY KEY, principal TEXT, kind TEXT, id TEXT, "
        "private INTEGER, vectors BLOB, UNIQUE (principal, kind, id))",
        "CREATE VIRTUAL TABLE keywords USING fts5(terms)",
    ]
]
_VISIBLE = "principal = ? AND kind = ? AND private <= ?"


class LaptopIndex:
    def __init__(self, folder: Path) -> None:
        self._database = Database(folder / "index.sqlite", _MIGRATIONS, durable=True)

    def apply(
        self,
        principal: str,
        embedder: str,
        documents: Sequence[Document],
        removals: Sequence[tuple[str, str]],
    ) -> None:
        with self._database.transaction() as connection:
            for kind, document_id in [*removals, *((each.kind, each.id) for each in documents)]:
                _remove(connection, "AND kind = ? AND id = ?", (principal, kind, document_id))
            for each in documents:
                space = (principal, embedder, each.vectors.shape[1])
                connection.execute("INSERT OR IGNORE INTO spaces VALUES (?, ?, ?)", space)
                _check_space(connection, *space)
                number = connection.execute(
                    "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)",
                    (principal, each.kind, each.id, each.private, each.vectors.tobytes()),
                ).lastrowid
                connection.execute(
                    "INSERT INTO keywords (rowid, terms) VALUES (?, ?)",
                    (number, " ".join(each.terms)),
                )

    def search(self, principal: str, embedder: str, query: Query) -> list[Hit]:
        visible = (principal, query.kind, query.include_private)
        keywords: dict[str, float] = {}
        similarity: dict[str, float] = {}
        with self._database.connected() as connection:
            if query.terms:
                phrase = " OR ".join(f'"{term}"' for term in query.terms)
                keywords = dict(
                    connection.execute(
                        "SELECT id, -bm25(keywords) FROM keywords JOIN documents "
                        f"ON number = keywords.rowid WHERE keywords MATCH ? AND {_VISIBLE}",
                        (phrase, *visible),
                    )
                )
            if (vector := query.vector) is not None:
                _check_space(connection, principal, embedder, len(vector))
                rows = connection.execute(
                    f"SELECT id, vectors FROM documents WHERE {_VISIBLE}", visible
                )
                for document_id, data in rows:
                    passages = np.frombuffer(data, np.float32).reshape(-1, len(vector))
                    similarity[document_id] = float((passages @ vector).max())
        best = {
            document_id
            for scores in (similarity, keywords)
            for document_id in sorted(scores, key=scores.__getitem__, reverse=True)[: query.limit]
        }
        return [Hit(each, similarity.get(each, 0.0), keywords.get(each, 0.0)) for each in best]

    def clear(self, principal: str) -> None:
        with self._database.transaction() as connection:
            _remove(connection, "", (principal,))
            connection.execute("DELETE FROM spaces WHERE principal = ?", (principal,))

    def close(self) -> None:
        self._database.close()


def _remove(connection: sqlite3.Connection, narrowing: str, values: tuple[str, ...]) -> None:
    chosen = f"FROM documents WHERE principal = ? {narrowing}"
    connection.execute(f"DELETE FROM keywords WHERE rowid IN (SELECT number {chosen})", values)
    connection.execute(f"DELETE {chosen}", values)


def _check_space(connection: sqlite3.Connection, principal: str, embedder: str, width: int) -> None:
    query = "SELECT embedder, width FROM spaces WHERE principal = ?"
    stored = connection.execute(query, (principal,)).fetchone()
    if stored and stored != (embedder, width):
        raise EmbedderChanged.between(
            f"{stored[0]} ({stored[1]} wide)", f"{embedder} ({width} wide)"
        )
