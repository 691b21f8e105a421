"""What one caller sees of an entry, a fact or a pattern, with its corrections. No I/O.

What is rejected is seen only by those who may correct, so that they can take the rejection back.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from mindprint.errors import NotFound
from mindprint.learning.patterns.listing import seen_by
from mindprint.memory.caller import Caller, Scope
from mindprint.memory.entries import rules as entry_rules
from mindprint.memory.entries.records import Entry, Fact, Sharing
from mindprint.memory.entries.views import EntryView, FactView, Replaced, entry_view, fact_view
from mindprint.memory.patterns import rules as pattern_rules
from mindprint.memory.patterns.records import Pattern
from mindprint.memory.patterns.views import PatternView, pattern_view
from mindprint.ownership.review.changes import Ruling

EntryStatus = Literal["active", "superseded", "rejected"]
TeamSees = Literal["this", "other_wording", "nothing"]


class ReviewMarks(BaseModel):
    ruling: Ruling | None = Field(description="The principal's own verdict.")
    reworded: bool = Field(description="Whether the principal wrote the wording.")
    sharing: Sharing | None
    team_sees: TeamSees = Field(
        description="What a key without `private` gets. `other_wording` is from public messages."
    )


class ReviewedEntry(ReviewMarks, EntryView):
    status: EntryStatus


class EntryDetail(ReviewedEntry):
    history: list[ReviewedEntry] = Field(
        description="What it superseded and what superseded it, oldest first."
    )


class ReviewedFact(ReviewMarks, FactView):
    status: EntryStatus


class FactDetail(ReviewedFact):
    history: list[ReviewedFact] = Field(
        description="What it superseded and what superseded it, oldest first."
    )


class ReviewedPattern(ReviewMarks, PatternView):
    pass


class PatternDetail(ReviewedPattern):
    entries: list[ReviewedEntry] = Field(
        description="The entries, with their quotes, that its observations name; oldest first."
    )


def entry_status(entry: Entry) -> EntryStatus:
    if entry.ruling == "rejected":
        return "rejected"
    return "superseded" if entry.superseded_by else "active"


def team_sees_entry(seen: Entry) -> TeamSees:
    public = entry_rules.as_seen(seen, sees_private=False)
    if public is None or seen.ruling == "rejected":
        return "nothing"
    return "this" if public.wording == seen.wording else "other_wording"


def reviewed_entry(
    seen: Entry, slug: str | None, caller: Caller, replaced: Sequence[Replaced] = ()
) -> ReviewedEntry:
    return ReviewedEntry(**dict(entry_view(seen, slug, caller, replaced)), **_review_of(seen))


def reviewed_fact(seen: Entry, caller: Caller, replaced: Sequence[Replaced]) -> ReviewedFact:
    return ReviewedFact(**dict(fact_view(seen, caller, replaced)), **_review_of(seen))


def _review_of(seen: Entry) -> dict[str, Any]:
    return {
        "status": entry_status(seen),
        "ruling": seen.ruling,
        "sharing": seen.sharing,
        "team_sees": team_sees_entry(seen),
    }


def reviewed_pattern(stored: Pattern, seen: Pattern) -> ReviewedPattern:
    public = pattern_rules.as_seen(stored, sees_private=False)
    team_sees: TeamSees = "nothing"
    if public:
        team_sees = "this" if public.template == seen.template else "other_wording"
    return ReviewedPattern(
        **dict(pattern_view(seen)),
        ruling="rejected" if stored.retired else "confirmed" if stored.endorsement else None,
        reworded=stored.reworded and seen.template == stored.template,
        sharing=stored.sharing,
        team_sees=team_sees,
    )


class Sight(NamedTuple):
    stored: Pattern
    seen: Pattern
    """Without `private`, even its slug may differ from the stored one."""


def seen_entry(entry: Entry | None, caller: Caller) -> Entry | None:
    if entry is None or (entry.ruling == "rejected" and Scope.ADMIN not in caller.scopes):
        return None
    return entry_rules.as_seen(entry, sees_private=caller.sees_private)


def found_entry(entry: Entry | None, caller: Caller, kind: type[Entry]) -> Entry:
    """An entry that is kept from the caller gets the same error as one that does not exist."""
    if (seen := seen_entry(entry, caller)) and seen.kind == kind.kind:
        return seen
    command = "facts" if kind is Fact else "entries"
    raise NotFound(f"id: there is no such {kind.kind}. `mindprint {command}` lists them.")


def sights(patterns: Iterable[Pattern], caller: Caller, *, rejected: bool = False) -> list[Sight]:
    """In order of the slugs that the caller sees."""
    chosen = [(each, each.but(retired=False)) for each in patterns if each.retired == rejected]
    stored = {
        _likeness(seen): pattern
        for pattern, shown in chosen
        if (seen := pattern_rules.as_seen(shown, sees_private=caller.sees_private))
    }
    named = seen_by((shown for _, shown in chosen), caller.sees_private)
    return [Sight(stored[_likeness(seen)], seen) for seen in named]


def found_pattern(patterns: Iterable[Pattern], slug: str, caller: Caller) -> Sight:
    """By the slug that the caller sees, or by one that it had before a merge."""
    patterns = list(patterns)
    candidates = sights(patterns, caller)
    if Scope.ADMIN in caller.scopes:
        candidates += sights(patterns, caller, rejected=True)
    found = [each for each in candidates if each.seen.slug == slug]
    if caller.sees_private:  # To others, a hit would confirm a guess at private words.
        found += [each for each in candidates if slug in each.stored.former_slugs]
    if not found:
        raise NotFound("slug: there is no such pattern. `mindprint patterns --all` lists them.")
    return found[0]


def _likeness(pattern: Pattern) -> tuple[object, ...]:
    """Tells patterns apart without the slug, which `seen_by` changes if two collide."""
    held = tuple(each.id for each in pattern.every_observation())
    return pattern.version, pattern.seed and pattern.slug, pattern.template, held
