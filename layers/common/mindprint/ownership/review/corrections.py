"""Carries out a correction, with all that follows from it, in one commit."""

from mindprint.learning.hiding import drop_notes
from mindprint.learning.knowledge import Knowledge, revise
from mindprint.memory.caller import Caller, Scope
from mindprint.memory.entries.records import Entry, EntryConflict, Fact
from mindprint.memory.patterns import rules as pattern_rules
from mindprint.ownership.review import rules
from mindprint.ownership.review.changes import Change, EntryChange, FactChange, PatternChange
from mindprint.ownership.review.listing import entry_views, fact_views
from mindprint.ownership.review.views import (
    ReviewedEntry,
    ReviewedFact,
    ReviewedPattern,
    found_entry,
    found_pattern,
    reviewed_pattern,
)
from mindprint.retrieval.projection import revise_and_project
from mindprint.runtime.principals import listing
from mindprint.runtime.services import Services


def correct_entry(services: Services, caller: Caller, change: EntryChange) -> ReviewedEntry:
    """Confirm, reject, reword, share or hide an entry, or undo that. Sharing needs `private`."""
    return entry_views(services, caller, [_corrected(services, caller, change, Entry)])[0]


def correct_fact(services: Services, caller: Caller, change: FactChange) -> ReviewedFact:
    """Confirm, reject, reword, share or hide a fact, or undo that. Sharing needs `private`."""
    return fact_views(services, caller, [_corrected(services, caller, change, Fact)])[0]


def _corrected(
    services: Services, caller: Caller, change: EntryChange | FactChange, kind: type[Entry]
) -> Entry:
    _check_sharing(caller, change)

    def decide(known: Knowledge) -> Entry:
        shown = found_entry(known.entries.get(change.id), caller, kind)
        _change_entry(known, change, shown)
        entry = known.entries[change.id]
        # A key without `private` has just seen it, so it gets a reply even if it has hidden it.
        unhidden = entry.but(sharing=None) if entry.sharing == "hidden" else entry
        return found_entry(unhidden, caller, kind).but(sharing=entry.sharing)

    return revise_and_project(services, caller.principal, decide)


def correct_pattern(services: Services, caller: Caller, change: PatternChange) -> ReviewedPattern:
    """As for an entry. Confirming, rejecting and undoing either also need `consent`."""
    _check_sharing(caller, change)
    if change.touches("ruling"):
        caller.require(Scope.CONSENT)

    def decide(known: Knowledge) -> ReviewedPattern:
        stored, before = found_pattern(known.patterns.values(), change.slug, caller)
        pattern = rules.corrected_pattern(stored, change)
        if pattern != stored:
            known.put_pattern(pattern)
            # Correcting a seed may be the first thing that a principal ever stores.
            known.stage(listing(services, caller.principal))
        sharing = None if pattern.sharing == "hidden" else pattern.sharing
        shown = pattern.but(retired=False, sharing=sharing)
        seen = pattern_rules.as_seen(shown, sees_private=caller.sees_private)
        return reviewed_pattern(pattern, seen or before)

    return revise(services, caller.principal, decide)


def _check_sharing(caller: Caller, change: Change) -> None:
    """Sharing would show a key the private wording that its scopes keep from it."""
    if change.sharing == "shared" or "sharing" in change.undo:
        caller.require(Scope.PRIVATE)


def _change_entry(known: Knowledge, change: Change, shown: Entry) -> None:
    entry = rules.corrected_entry(known.entries[shown.id], change, shown, known.services.clock())
    if known.entries[shown.id].sharing == "hidden" != entry.sharing:
        drop_notes(known, entry)
    settled = rules.resettled(known.entries, entry) if change.touches("ruling") else [entry]
    changed = [each for each in settled if each != known.entries[each.id]]
    if change.ruling == "confirmed" and (rival := known.entries.get(shown.superseded_by or "")):
        conflict = EntryConflict.between(entry, rival, known.services.clock())
        known.stage(known.records.overwrite(conflict))
    for each in changed:
        known.put_entry(each)
    for pattern in list(known.patterns.values()):
        if (followed := pattern_rules.following(pattern, entry)) != pattern:
            known.put_pattern(followed)
