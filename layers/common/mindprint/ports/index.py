"""The search index: a projection of the store, searched by meaning and by keyword."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from mindprint.ports.embedder import Vectors


@dataclass(frozen=True, slots=True)
class Document:
    kind: str
    id: str
    terms: Sequence[str]
    vectors: Vectors
    """One row for each passage. The best passage speaks for the document."""
    private: bool


@dataclass(frozen=True, slots=True)
class Query:
    kind: str
    terms: Sequence[str]
    vector: Vectors | None
    """None searches by keyword alone."""
    include_private: bool
    limit: int


@dataclass(frozen=True, slots=True)
class Hit:
    id: str
    similarity: float
    keywords: float


class SearchIndex(Protocol):
    def apply(
        self,
        principal: str,
        embedder: str,
        documents: Sequence[Document],
        removals: Sequence[tuple[str, str]],
    ) -> None:
        """Add or replace documents, and remove others by kind and id; searchable on return.

        Raises EmbedderChanged if the principal's vectors are of another model or size.
        """

    def search(self, principal: str, embedder: str, query: Query) -> list[Hit]:
        """The best `limit` by meaning together with the best `limit` by keyword, in any order."""

    def clear(self, principal: str) -> None:
        """Remove all of a principal's documents."""
