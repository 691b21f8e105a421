"""Listing what is known."""

from typing import Literal

from pydantic import BaseModel, Field

from mindprint.entrypoints.api.operation import Operation, PageRequest
from mindprint.learning.patterns.listing import all_patterns
from mindprint.memory.caller import Caller, Scope
from mindprint.memory.entries.records import Entry, Fact
from mindprint.memory.validation import NoFields
from mindprint.memory.voice import VOICE_ID, Voice
from mindprint.ownership.review.listing import (
    EntryFilter,
    Profile,
    entry_views,
    fact_views,
    list_entries,
    profile,
)
from mindprint.ownership.review.views import (
    ReviewedEntry,
    ReviewedFact,
    ReviewedPattern,
    reviewed_pattern,
    sights,
)
from mindprint.runtime.services import Services

PatternFilter = Literal["active", "all", "seeded", "provisional", "confirmed", "parked", "rejected"]


class EntriesRequest(PageRequest, EntryFilter):
    pass


class EntryList(BaseModel):
    entries: list[ReviewedEntry]
    next: str | None = None


class FactList(BaseModel):
    facts: list[ReviewedFact]
    next: str | None = None


class PatternsRequest(PageRequest):
    status: PatternFilter = Field(
        default="active", description="`all` leaves out the rejected, which need `admin`."
    )


class PatternList(BaseModel):
    patterns: list[ReviewedPattern]
    next: str | None = None


class VoiceView(BaseModel):
    voice: str


def _entries(services: Services, caller: Caller, request: EntriesRequest) -> EntryList:
    """What the principal thinks."""
    found = list_entries(services, caller, Entry, request, request.after)
    page, cursor = request.page(found, request.place_of)
    return EntryList(entries=entry_views(services, caller, page), next=cursor)


def _facts(services: Services, caller: Caller, request: EntriesRequest) -> FactList:
    """What is true of the principal's life."""
    found = list_entries(services, caller, Fact, request, request.after)
    page, cursor = request.page(found, request.place_of)
    return FactList(facts=fact_views(services, caller, page), next=cursor)


def _profile(services: Services, caller: Caller, _: NoFields) -> Profile:
    """Who the principal is today: current facts, top patterns and voice."""
    return profile(services, caller)


def _patterns(services: Services, caller: Caller, request: PatternsRequest) -> PatternList:
    """How the principal reasons, in order of slug."""
    if rejected := request.status == "rejected":
        caller.require(Scope.ADMIN)
    found = [
        each
        for each in sights(
            all_patterns(services, caller.principal).values(), caller, rejected=rejected
        )
        if request.status in ("all", "rejected", each.seen.status)
        or (request.status == "active" and each.seen.is_active)
    ]
    page, cursor = request.page(found, lambda each: each.seen.slug)
    return PatternList(patterns=[reviewed_pattern(*each) for each in page], next=cursor)


def _voice(services: Services, caller: Caller, _: NoFields) -> VoiceView:
    """How the principal sounds."""
    voice = services.records(caller.principal).get(Voice, VOICE_ID) or Voice()
    return VoiceView(voice=voice.as_seen(sees_private=caller.sees_private))


ENTRIES = Operation("GET", "/entries", Scope.READ, _entries)
FACTS = Operation("GET", "/facts", Scope.READ, _facts)
PROFILE = Operation("GET", "/profile", Scope.READ, _profile)
PATTERNS = Operation("GET", "/patterns", Scope.READ, _patterns)
VOICE = Operation("GET", "/voice", Scope.READ, _voice)
