"""Listing what is known."""

from typing import Literal

from pydantic import BaseModel, Field

from mindprint.access.caller import Caller, Scope
from mindprint.api.operation import Operation
from mindprint.api.paging import PageRequest
from mindprint.entries.listing import list_entries
from mindprint.entries.views import EntryView
from mindprint.patterns.listing import visible_patterns
from mindprint.patterns.views import PatternView, pattern_view
from mindprint.services import Services
from mindprint.validation import NoFields
from mindprint.voice.records import VOICE_ID, Voice

PatternFilter = Literal["active", "all", "seeded", "provisional", "confirmed", "parked"]


class EntriesRequest(PageRequest):
    status: Literal["active", "all"] = Field(
        default="active", description="`all` includes superseded entries."
    )


class EntryList(BaseModel):
    entries: list[EntryView]
    next: str | None = None


class PatternsRequest(PageRequest):
    status: PatternFilter = "active"


class PatternList(BaseModel):
    patterns: list[PatternView]
    next: str | None = None


class VoiceView(BaseModel):
    voice: str


def _entries(services: Services, caller: Caller, request: EntriesRequest) -> EntryList:
    """What the principal thinks, in order of id."""
    found = list_entries(
        services,
        caller,
        history=request.status == "all",
        after=request.after,
        limit=request.limit + 1,
    )
    entries, cursor = request.page(found, lambda entry: entry.id)
    return EntryList(entries=entries, next=cursor)


def _patterns(services: Services, caller: Caller, request: PatternsRequest) -> PatternList:
    """How the principal reasons, in order of slug."""
    found = [
        each
        for each in visible_patterns(services, caller)
        if request.status in ("all", each.status) or (request.status == "active" and each.is_active)
    ]
    patterns, cursor = request.page(found, lambda pattern: pattern.slug)
    return PatternList(patterns=[pattern_view(each) for each in patterns], next=cursor)


def _voice(services: Services, caller: Caller, _: NoFields) -> VoiceView:
    """How the principal sounds."""
    voice = services.records(caller.principal).get(Voice, VOICE_ID) or Voice()
    return VoiceView(voice=voice.as_seen(sees_private=caller.sees_private))


ENTRIES = Operation("GET", "/entries", Scope.READ, EntriesRequest, EntryList, _entries)
PATTERNS = Operation("GET", "/patterns", Scope.READ, PatternsRequest, PatternList, _patterns)
VOICE = Operation("GET", "/voice", Scope.READ, NoFields, VoiceView, _voice)
