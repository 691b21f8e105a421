"""Derives everything afresh from the stored messages and supplied entries.

What the principal has confirmed, reworded, rejected, shared or hidden is theirs, and stays.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import datetime
from itertools import islice

from mindprint.entries.records import Entry
from mindprint.jobs.intake import CHUNK_ITEMS, open_job
from mindprint.jobs.records import Failure, Job, Lesson, Unfiled
from mindprint.knowledge.revision import Knowledge, revise
from mindprint.messages.records import Message, SuppliedEntry
from mindprint.services import Services
from mindprint.storage.partition import Partition, retrying
from mindprint.storage.record import ordered_id

_CLEARED_AT_ONCE = 80


def start_relearning(services: Services, principal: str) -> str:
    job = Job(id=ordered_id(), received_at=services.clock())
    marker = Unfiled(id=job.id, relearn=True)
    open_job(services, principal, job, services.records(principal).put(marker))
    return job.id


def plan_relearning(services: Services, principal: str, marker: Unfiled) -> None:
    """One step: clear some of what was derived or, when none is left, plan all the lessons."""
    records = services.records(principal)

    def clear(known: Knowledge) -> bool:
        return records.get(Unfiled, marker.id) is not None and _clear_some(known, marker)

    def plan() -> None:
        if records.get(Unfiled, marker.id) is None:  # Another worker has done it.
            return
        lessons = [
            Lesson(id=f"{marker.id}/{number:08}", keys=keys)
            for number, keys in enumerate(_lessons(records))
        ]
        forgiven = [records.discard(failure.key) for failure in records.all(Failure)]
        records.commit_in_parts(
            [*map(records.overwrite, lessons), *forgiven], records.check(marker)
        )
        tally = Counter(to_learn=sum(len(lesson.keys) for lesson in lessons))
        job = records.get(Job, marker.id)
        records.commit(records.delete(marker), *([records.put(job.counted(tally))] if job else []))

    if not revise(services, principal, clear, job_id=marker.id):
        retrying(plan)


def _clear_some(known: Knowledge, marker: Unfiled) -> bool:
    """Patterns go before entries, so that no observation ever names a missing entry."""
    patterns = [
        each
        for each in known.patterns.values()
        if each.observations or each.variants or not (each.seed or each.is_ruled_on)
    ][:_CLEARED_AT_ONCE]
    for pattern in patterns:
        if pattern.seed or pattern.is_ruled_on:
            known.put_pattern(pattern.but(observations=[], variants=[], parked=False))
        else:
            known.drop_pattern(pattern)
    stale = (each for each in known.entries.values() if _must_clear(each, known.entries))
    entries = list(islice(stale, _CLEARED_AT_ONCE - len(patterns)))
    for entry in entries:
        if entry.is_ruled_on:
            known.put_entry(entry.but(superseded_by=None))
        else:
            known.drop_entry(entry)
    known.also(known.records.check(marker))
    return bool(patterns or entries)


def _must_clear(entry: Entry, entries: Mapping[str, Entry]) -> bool:
    """A corrected entry stays. If its successor is learned afresh, so is their contradiction."""
    if not entry.is_ruled_on:
        return True
    successor = entries.get(entry.superseded_by or "")
    return entry.superseded_by is not None and not (successor and successor.is_ruled_on)


def _lessons(records: Partition) -> list[list[str]]:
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
    return [
        keys[start : start + CHUNK_ITEMS]
        for keys in groups
        for start in range(0, len(keys), CHUNK_ITEMS)
    ]
