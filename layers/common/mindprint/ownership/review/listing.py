"""Lists entries and facts, and shows one with its history, a pattern, or the profile."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, Field

from mindprint.learning.patterns.listing import all_patterns, tags_by_entry, visible_patterns
from mindprint.memory.caller import Caller, Scope
from mindprint.memory.entries.records import Entry, Fact
from mindprint.memory.entries.views import evidence_of
from mindprint.memory.patterns.records import Status
from mindprint.memory.text.terms import terms
from mindprint.memory.validation import Request
from mindprint.memory.voice import VOICE_ID, Voice
from mindprint.ownership.review.changes import EntryRequest, PatternRequest
from mindprint.ownership.review.rules import later_entries
from mindprint.ownership.review.views import (
    EntryDetail,
    EntryStatus,
    FactDetail,
    PatternDetail,
    ReviewedEntry,
    ReviewedFact,
    ReviewedPattern,
    TeamSees,
    entry_status,
    found_entry,
    found_pattern,
    reviewed_entry,
    reviewed_fact,
    reviewed_pattern,
    seen_entry,
    sights,
    team_sees_entry,
)
from mindprint.retrieval.history import replaced_by
from mindprint.retrieval.lookup import maybe_mentioning
from mindprint.runtime.services import Services

_END_OF_TIME = datetime.max.replace(tzinfo=UTC)
_MOST_FACTS, _MOST_PATTERNS = 200, 5


class EntryFilter(Request):
    status: EntryStatus | Literal["all"] = Field(
        default="active", description="`all` is active and superseded. `rejected` needs `admin`."
    )
    search: str = Field(
        default="", max_length=400, description="Words that must all be in the wording or a quote."
    )
    team_sees: TeamSees | None = None
    order: Literal["id", "newest"] = "id"

    def place_of(self, entry: Entry) -> str:
        """A text by which entries sort in the chosen order."""
        if self.order == "id":
            return entry.id
        return f"{(_END_OF_TIME - entry.time).total_seconds():013.0f}/{entry.id}"


def list_entries(
    services: Services, caller: Caller, kind: type[Entry], wanted: EntryFilter, after: str | None
) -> Iterable[Entry]:
    """As the caller sees them, in the wanted order. In order of id, reading begins at `after`."""
    if wanted.status == "rejected":
        caller.require(Scope.ADMIN)
    by_id = wanted.order == "id"
    start = after if by_id else None
    stored = maybe_mentioning(services, caller.principal, kind, wanted.search, start)
    seen = filter(None, (seen_entry(entry, caller) for entry in stored))
    found = (entry for entry in seen if _fits(entry, wanted, caller))
    return found if by_id else sorted(found, key=wanted.place_of)


def entry_views(services: Services, caller: Caller, seen: Sequence[Entry]) -> list[ReviewedEntry]:
    tags = tags_by_entry(visible_patterns(services, caller))
    replaced = replaced_by(services.records(caller.principal), caller, seen)
    return [reviewed_entry(each, tags.get(each.id), caller, replaced[each.id]) for each in seen]


def fact_views(services: Services, caller: Caller, seen: Sequence[Entry]) -> list[ReviewedFact]:
    replaced = replaced_by(services.records(caller.principal), caller, seen)
    return [reviewed_fact(each, caller, replaced[each.id]) for each in seen]


def _fits(seen: Entry, wanted: EntryFilter, caller: Caller) -> bool:
    statuses = ("active", "superseded") if wanted.status == "all" else (wanted.status,)
    return (
        entry_status(seen) in statuses
        and (wanted.team_sees is None or wanted.team_sees == team_sees_entry(seen))
        and (not wanted.search or _mentions(seen, wanted.search, caller))
    )


def _mentions(seen: Entry, search: str, caller: Caller) -> bool:
    """Only what the caller may read is searched, so a match cannot betray other words."""
    quotes = (each.quote or "" for each in evidence_of(seen, caller))
    text = " ".join((seen.wording.topic, seen.text, *quotes)).casefold()
    if not (missing := [word for word in search.casefold().split() if word not in text]):
        return True
    stems = set(terms(text))
    return all((asked := terms(word)) and stems.issuperset(asked) for word in missing)


def entry_detail(services: Services, caller: Caller, request: EntryRequest) -> EntryDetail:
    """One entry, with what it superseded and what superseded it."""
    found = _with_history(services, caller, Entry, request.id)
    view, *history = entry_views(services, caller, found)
    return EntryDetail(**dict(view), history=history)


def fact_detail(services: Services, caller: Caller, request: EntryRequest) -> FactDetail:
    """One fact, with what it superseded and what superseded it."""
    view, *history = fact_views(services, caller, _with_history(services, caller, Fact, request.id))
    return FactDetail(**dict(view), history=history)


def _with_history(services: Services, caller: Caller, kind: type[Entry], id: str) -> list[Entry]:
    records = services.records(caller.principal)
    seen = found_entry(records.get(kind, id), caller, kind)
    # A scan also finds what was rejected, and what an earlier release superseded.
    entries = {each.id: each for each in records.all(kind)}
    earlier = (
        each
        for each in entries.values()
        if any(later.id == id for later in later_entries(entries, each))
    )
    related = {each.id: each for each in (*earlier, *later_entries(entries, seen))}
    return [seen, *_oldest_first(related.values(), caller)]


def pattern_detail(services: Services, caller: Caller, request: PatternRequest) -> PatternDetail:
    """One pattern, with the entries and quotes behind it."""
    patterns = all_patterns(services, caller.principal).values()
    stored, seen = found_pattern(patterns, request.slug, caller)
    named = (each.entry_id for each in seen.every_observation())
    entries = services.records(caller.principal).get_many(Entry, named).values()
    return PatternDetail(
        **dict(reviewed_pattern(stored, seen)),
        entries=[reviewed_entry(e, seen.slug, caller) for e in _oldest_first(entries, caller)],
    )


def _oldest_first(entries: Iterable[Entry], caller: Caller) -> list[Entry]:
    seen = filter(None, (seen_entry(each, caller) for each in entries))
    return sorted(seen, key=lambda each: (each.time, each.id))


class Profile(BaseModel):
    facts: list[ReviewedFact] = Field(description="The current ones, the last said first.")
    has_more_facts: bool = Field(description="`GET /facts` lists them all.")
    patterns: list[ReviewedPattern] = Field(description="Confirmed ones, the best supported first.")
    voice: str


def profile(services: Services, caller: Caller) -> Profile:
    facts = list(list_entries(services, caller, Fact, EntryFilter(order="newest"), after=None))
    visible = sights(all_patterns(services, caller.principal).values(), caller)
    confirmed = [each for each in visible if each.seen.status is Status.CONFIRMED]
    confirmed.sort(key=lambda each: -each.seen.observation_count)
    voice = services.records(caller.principal).get(Voice, VOICE_ID) or Voice()
    return Profile(
        facts=fact_views(services, caller, facts[:_MOST_FACTS]),
        has_more_facts=len(facts) > _MOST_FACTS,
        patterns=[reviewed_pattern(*each) for each in confirmed[:_MOST_PATTERNS]],
        voice=voice.as_seen(sees_private=caller.sees_private),
    )
