"""Adds a statement to what is known: as a repeat, a change of mind, or something new."""

from collections.abc import Sequence

from mindprint.learning.findings import Finding, Links
from mindprint.learning.hiding import is_hidden
from mindprint.learning.knowledge import Knowledge
from mindprint.memory.entries.records import Entry, EntryConflict, Fact, Statement
from mindprint.memory.entries.rules import (
    NEAREST_COMPARED,
    can_contradict,
    held_as,
    is_later,
    outlasts,
)
from mindprint.memory.entries.tasks import ComparedEntry, JudgeEntry
from mindprint.memory.text.wording import same_words

# As shares of the likeness at which two may be one. A reversal in chat shares few words with what
# it reverses, yet is nearly always nearest to it. A model links those as it reads, so only the
# default engine has to look further, and its judge is apt to take any other for reversed too.
_LOCAL_REACH_OF_NEAREST, _LOCAL_REACH = 0.87, 1.12


def absorb_statement(known: Knowledge, finding: Finding) -> Entry:
    """The entry that now holds the statement."""
    statement = finding.statement
    for entry in known.entries_from(statement.source):
        if held_as(entry, statement):
            return entry

    kind = Fact if statement.wording.type == "fact" else Entry
    new = kind(id=_free_id(known, finding.entry_id or statement.id[:16]), statements=[statement])
    if is_hidden(known, statement):
        new = new.but(sharing="hidden")
    same, contradicted, unsettled = _compare(known, new, finding.links or Links(frozenset()))
    if same and (new.sharing in (None, same.sharing) or same.ruling == "rejected"):
        entry = same.but(statements=[*same.statements, statement])
        known.tally["corroborated"] += 1
    else:
        entry = new
        known.tally["new_facts" if kind is Fact else "new_entries"] += 1

    if entry.ruling != "rejected":
        for rival in contradicted:
            later, earlier = _latest_first(known, entry, rival)
            if outlasts(earlier, later):
                unsettled.append(rival)
                continue
            if earlier is rival:
                known.put_entry(rival.but(superseded_by=entry.id))
            else:
                entry = entry.but(superseded_by=rival.id)
            known.tally["superseded"] += 1
    for rival in () if same else unsettled:
        conflict = EntryConflict.between(entry, rival, known.services.clock())
        known.stage(known.records.overwrite(conflict))
    known.put_entry(entry)
    return entry


def _compare(
    known: Knowledge, new: Entry, links: Links
) -> tuple[Entry | None, list[Entry], list[Entry]]:
    """Linked or nearest: one that says the same, those it contradicts, and those that it may."""
    same, contradicted = _linked(known, new, links)
    doubted = (each for each in _holding(known, links.unclear) if each not in contradicted)
    unsettled = [each for each in doubted if each.is_served and can_contradict(new.lead, each)][:1]
    for place, (entry, similarity) in enumerate(known.nearest_entries(new.text, NEAREST_COMPARED)):
        if similarity < _least_similarity(known, place):
            break
        if same_words(entry.lead.in_context(entry.lead.wording), new.text):
            if entry.kind == new.kind:
                return entry, [each for each in contradicted if each.id != entry.id], []
            continue
        if any(each.id in links.weighed for each in entry.statements):
            continue
        later, earlier = _latest_first(known, new, entry)
        task = JudgeEntry(earlier=_compared(earlier), later=_compared(later))
        verdict = known.engine.run(task).verdict
        if verdict == "same" and entry.kind == new.kind:
            same = same or entry
        elif verdict in ("contradiction", "unclear") and can_contradict(new.lead, entry):
            (unsettled if verdict == "unclear" else contradicted).append(entry)
    return same, contradicted, unsettled


def _least_similarity(known: Knowledge, place: int) -> float:
    if known.services.settings.model:
        return known.thresholds.duplicate
    return known.thresholds.duplicate * (_LOCAL_REACH if place else _LOCAL_REACH_OF_NEAREST)


def _linked(known: Knowledge, new: Entry, links: Links) -> tuple[Entry | None, list[Entry]]:
    alike = [each for each in _holding(known, links.same) if each.kind == new.kind]
    same = next((each for each in alike if each.superseded_by is None), None)
    # To say again what they had given up is to contradict what took its place.
    successors = [known.entries.get(each.superseded_by or "") for each in alike]
    rivals = {
        each.id: each
        for each in (*_holding(known, links.contradicted), *successors)
        if each and each is not same and each.superseded_by is None
        if can_contradict(new.lead, each)
    }
    return same, list(rivals.values())[:NEAREST_COMPARED]


def _holding(known: Knowledge, statements: Sequence[Statement]) -> list[Entry]:
    return [
        entry
        for statement in statements
        for entry in known.entries_from(statement.source)
        if any(each.id == statement.id for each in entry.statements)
    ]


def _latest_first(known: Knowledge, new: Entry, held: Entry) -> tuple[Entry, Entry]:
    return (new, held) if is_later(new, held, known.services.clock()) else (held, new)


def _compared(entry: Entry) -> ComparedEntry:
    question = entry.lead.question
    return ComparedEntry(
        position=entry.wording.position,
        reasoning=entry.wording.reasoning,
        context=", ".join(filter(None, entry.lead.setting.key)) or None,
        answering=question.text if question else None,
    )


def _free_id(known: Knowledge, wanted: str) -> str:
    entry_id, number = wanted, 1
    while entry_id in known.entries:
        number += 1
        entry_id = f"{wanted}-{number}"
    return entry_id
