"""Lists entries, a page at a time."""

from itertools import islice

from mindprint.access.caller import Caller
from mindprint.entries.records import Entry
from mindprint.entries.rules import as_seen
from mindprint.entries.views import EntryView, entry_view
from mindprint.patterns.listing import tags_by_entry, visible_patterns
from mindprint.services import Services


def list_entries(
    services: Services, caller: Caller, *, history: bool, after: str | None, limit: int
) -> list[EntryView]:
    """In order of id. With `history`, superseded entries are listed too."""
    stored = services.records(caller.principal).all(Entry, after=after)
    seen = (as_seen(entry, sees_private=caller.sees_private) for entry in stored)
    listed = (
        entry
        for entry in seen
        if entry and (entry.is_served or (history and entry.ruling != "rejected"))
    )
    tags = tags_by_entry(visible_patterns(services, caller))
    return [entry_view(entry, tags.get(entry.id), caller) for entry in islice(listed, limit)]
