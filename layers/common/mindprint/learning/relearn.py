"""Derives everything afresh from the stored messages and supplied entries.

What the principal has confirmed, reworded, rejected, shared or hidden is theirs, and stays.
"""

from collections import Counter, defaultdict
from datetime import datetime
from itertools import islice

from mindprint.learning.intake import CHUNK_ITEMS, open_job
from mindprint.learning.knowledge import Knowledge, revise
from mindprint.learning.voice import voice_keys
from mindprint.memory.batching import slices
from mindprint.memory.jobs import Failure, Job, LearningTask, PendingIntake, Reflected
from mindprint.memory.messages.records import READER_VERSION, Message, SuppliedEntry
from mindprint.memory.patterns.records import Pattern
from mindprint.memory.record import ordered_id
from mindprint.memory.revision import SettledChange
from mindprint.runtime.partition import Partition, retrying
from mindprint.runtime.services import Services

_CLEARED_AT_ONCE = 80


def start_relearning(services: Services, principal: str) -> str:
    job = Job(id=ordered_id(), received_at=services.clock())
    marker = PendingIntake(id=job.id, relearn=True)
    records = services.records(principal)
    open_job(services, principal, job, records.put(marker), records.overwrite(SettledChange()))
    return job.id


def plan_relearning(services: Services, principal: str, marker: PendingIntake) -> None:
    """One step: clear some of what was derived or, when none is left, plan all the tasks."""
    records = services.records(principal)

    def clear(known: Knowledge) -> bool:
        return records.get(PendingIntake, marker.id) is not None and _clear_some(known, marker)

    def plan() -> None:
        if records.get(PendingIntake, marker.id) is None:  # Another worker has done it.
            return
        tasks = [
            LearningTask(id=f"{marker.id}/{number:08}", keys=keys)
            for number, keys in enumerate(_tasks(records))
        ]
        outdated = [*(failure.key for failure in records.all(Failure)), *voice_keys(records)]
        outdated.append(Reflected().key)
        records.commit_in_parts(
            [*map(records.overwrite, tasks), *map(records.discard, outdated)],
            records.check(marker),
        )
        tally = Counter(to_learn=sum(len(task.keys) for task in tasks))
        job = records.get(Job, marker.id)
        records.commit(records.delete(marker), *([records.put(job.counted(tally))] if job else []))

    if not revise(services, principal, clear, job_id=marker.id):
        retrying(plan)


def _clear_some(known: Knowledge, marker: PendingIntake) -> bool:
    """Patterns go before entries, so that no observation ever names a missing entry."""
    pairs = [(each, _kept_of(each)) for each in known.patterns.values()]
    patterns = [(each, kept) for each, kept in pairs if kept != each][:_CLEARED_AT_ONCE]
    for pattern, kept in patterns:
        if kept:
            known.put_pattern(kept)
        else:
            known.drop_pattern(pattern)

    staying = {each.id for each in known.entries.values() if each.is_ruled_on}
    staying |= {e.id for e in known.entries.values() if any(s.is_settled for s in e.statements)}
    staying |= {each.entry_id for _, kept in pairs if kept for each in kept.every_observation()}
    # If an entry's successor is learned afresh, so is the contradiction between them.
    stale = (
        each
        for each in known.entries.values()
        if each.id not in staying or (each.superseded_by and each.superseded_by not in staying)
    )
    entries = list(islice(stale, _CLEARED_AT_ONCE - len(patterns)))
    for entry in entries:
        if entry.id in staying:
            known.put_entry(entry.but(superseded_by=None))
        else:
            known.drop_entry(entry)
    known.stage(known.records.check(marker))
    if known.head.reader_version < READER_VERSION:
        known.head = known.head.but(reader_version=READER_VERSION)
        known.move_revision()
    return bool(patterns or entries)


def _kept_of(pattern: Pattern) -> Pattern | None:
    """Wording that stays keeps the observations that it came from, so forgetting can reach it."""
    if not pattern.is_protected:
        return None
    if pattern.retired or pattern.sharing == "hidden":
        return pattern  # Judged afresh, its observations might start a visible twin of it.
    sources = [each for each in pattern.observations if each.id in pattern.worded_from]
    return pattern.but(
        observations=sources, variants=[], parked=False, former_slugs=[], former_worded_from={}
    )


def _tasks(records: Partition) -> list[list[str]]:
    """Conversations from the oldest on, each in its order; then the supplied entries."""
    conversations: dict[str, list[tuple[int, datetime, str]]] = defaultdict(list)
    for message in records.all(Message):
        if message.own:
            place = (message.position, message.time, message.key)
            conversations[message.conversation_id].append(place)
    ordered = sorted(map(sorted, conversations.values()), key=lambda places: places[0][1:])
    groups = [[key for *_, key in places] for places in ordered]
    supplied = sorted(records.all(SuppliedEntry), key=lambda each: each.received_at)
    groups.append([each.key for each in supplied])
    return [part for keys in groups for part in slices(keys, CHUNK_ITEMS)]
