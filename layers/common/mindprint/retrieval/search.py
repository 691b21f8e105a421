"""Finds the entries and messages that bear on a question, each checked against the store."""

from dataclasses import dataclass

from mindprint.access.caller import Caller
from mindprint.entries.records import Entry
from mindprint.entries.rules import as_seen
from mindprint.errors import Unavailable
from mindprint.messages.records import Message
from mindprint.ports.embedder import Vectors
from mindprint.ports.index import Hit, Query
from mindprint.retrieval.ranking import entry_score, relevance
from mindprint.services import Services
from mindprint.text.terms import terms


@dataclass(frozen=True)
class FoundEntry:
    entry: Entry
    """As the caller may see it."""
    score: float
    similarity: float


@dataclass(frozen=True)
class FoundMessage:
    message: Message
    score: float
    similarity: float


@dataclass(frozen=True)
class Found:
    entries: list[FoundEntry]
    messages: list[FoundMessage]
    vector: Vectors | None
    """The question's, or None if the search was by keyword alone."""
    warnings: list[str]


def search(services: Services, caller: Caller, question: str, top_n: int) -> Found:
    """Best first. Private records are left out as needed; the `sources` scope is not applied."""
    warnings = []
    try:
        vector: Vectors | None = services.embedder.embed([question])[0]
        entry_hits, message_hits = _hits(services, caller, question, vector, top_n)
    except Unavailable as error:
        vector = None
        entry_hits, message_hits = _hits(services, caller, question, None, top_n)
        warnings.append(f"Searched by keyword only. {error}")

    stored = services.records(caller.principal).fetch(
        [
            *(Entry.key_of(hit.id) for hit in entry_hits),
            *(Message.key_of(hit.id) for hit in message_hits),
        ]
    )
    seen = [
        (visible, hit)
        for hit in entry_hits
        if (entry := stored.get(Entry, hit.id))
        and entry.is_served
        and (visible := as_seen(entry, sees_private=caller.sees_private))
    ]
    newest = max((entry.time for entry, _ in seen), default=services.clock())
    of_entry, of_message = relevance(entry_hits), relevance(message_hits)
    entries = [
        FoundEntry(entry, entry_score(entry, of_entry[hit.id], newest), hit.similarity)
        for entry, hit in seen
    ]
    messages = [
        FoundMessage(message, of_message[hit.id], hit.similarity)
        for hit in message_hits
        if (message := stored.get(Message, hit.id)) and (caller.sees_private or not message.private)
    ]
    entries.sort(key=lambda found: (-found.score, found.entry.id))
    messages.sort(key=lambda found: (-found.score, found.message.id))
    return Found(entries[:top_n], messages[:top_n], vector, warnings)


def _hits(
    services: Services, caller: Caller, question: str, vector: Vectors | None, top_n: int
) -> list[list[Hit]]:
    return [
        services.index.search(
            caller.principal,
            services.embedder.name,
            Query(kind, terms(question), vector, caller.sees_private, limit=top_n + 10),
        )
        for kind in (Entry.kind, Message.kind)
    ]
