"""Keeps the index in step with the store.

Every commit that changes a message or an entry also writes a Change. A Change is deleted only once
the index has caught up with it, so an index that was down misses nothing.
"""

from collections.abc import Sequence

from mindprint.entries.records import Entry
from mindprint.entries.rules import as_seen
from mindprint.knowledge.records import Change
from mindprint.messages.records import Message
from mindprint.ports.index import Document
from mindprint.ports.store import Row
from mindprint.services import Services
from mindprint.text.masking import mask
from mindprint.text.sentences import passages
from mindprint.text.terms import terms

_CHANGES_AT_ONCE = 8
_PASSAGE_CHARACTERS = 800


def catch_up(services: Services, principal: str) -> bool:
    """Bring the index up to date with the oldest changes. False if there were none."""
    records = services.records(principal)
    changes = records.page(Change, limit=_CHANGES_AT_ONCE)
    project(services, principal, list({key: None for each in changes for key in each.keys}))
    records.commit(*(records.discard(change.key) for change in changes))
    return bool(changes)


def project(services: Services, principal: str, keys: Sequence[str]) -> None:
    """Index these records as they stand now.

    A slower worker could write an older state over a newer one, so whatever has changed in the
    meantime is indexed again.
    """
    records = services.records(principal)
    rows = records.fetch(keys).rows
    while keys:
        _apply(services, principal, keys, rows)
        latest = records.fetch(keys).rows
        keys, rows = [key for key in keys if latest.get(key) != rows.get(key)], latest


def _apply(services: Services, principal: str, keys: Sequence[str], rows: dict[str, Row]) -> None:
    texts: dict[tuple[str, str], tuple[str, bool]] = {}
    removals = []
    for key in keys:
        kind, _, record_id = key.partition("/")
        if key in rows and (searchable := _searchable(kind, rows[key])):
            texts[kind, record_id] = searchable
        else:
            removals.append((kind, record_id))
    parts = {name: passages(mask(text), _PASSAGE_CHARACTERS) for name, (text, _) in texts.items()}
    documents = []
    if parts:
        vectors = services.embedder.embed([part for each in parts.values() for part in each])
        start = 0
        for name, (text, private) in texts.items():
            end = start + len(parts[name])
            documents.append(Document(*name, terms(text), vectors[start:end], private))
            start = end
    services.index.apply(principal, services.embedder.name, documents, removals)


def _searchable(kind: str, row: Row) -> tuple[str, bool] | None:
    """Its text, and whether it is private."""
    if kind == Message.kind:
        message = Message.from_row(row)
        return (message.text, message.private) if message.text.strip() else None
    entry = Entry.from_row(row)
    if not entry.is_served:
        return None
    # The public wording is indexed if there is one: a match must not betray private words.
    public = as_seen(entry, sees_private=False)
    wording = (public or entry).wording
    return f"{wording.topic}. {wording.text}", public is None
