"""Takes an export in: nothing changes until all of it has arrived and been checked."""

from itertools import islice

from mindprint.errors import BadInput, Stale
from mindprint.learning.counts import recounting
from mindprint.memory.jobs import PendingIntake
from mindprint.memory.patterns.records import Pattern
from mindprint.memory.revision import HEAD_ID, Head
from mindprint.ownership.portability.archive import Exported, chained
from mindprint.ownership.portability.export import exported_rows
from mindprint.ownership.records import Erasure, RestorePart, Restoring, part_id
from mindprint.retrieval.reindex import start_reindex
from mindprint.runtime import waiting
from mindprint.runtime.partition import Partition, retrying
from mindprint.runtime.ports.clock import seconds_left
from mindprint.runtime.principals import listing
from mindprint.runtime.services import Services

_WRITTEN_AT_ONCE = 90
_SECONDS_FOR_A_STEP = 8


def stage_part(services: Services, principal: str, number: int, exported: list[Exported]) -> None:
    """Parts come in order, from 0."""
    records = services.records(principal)
    for place, each in enumerate(exported):
        each.record(f"records[{place}]")
    if records.first(Restoring):
        raise Stale("A restore is under way. `mindprint retry` finishes it.")
    before = records.get(RestorePart, part_id(number - 1)) if number else None
    if number and before is None:
        raise Stale("part: the part before it is not staged. Start again from 0.")
    checksum = chained(before.checksum if before else "", exported)
    part = RestorePart(
        id=part_id(number), staged_at=services.clock(), records=exported, checksum=checksum
    )
    retrying(lambda: records.commit(records.overwrite(part), listing(services, principal)))


def begin_restore(services: Services, principal: str, parts: int, checksum: str) -> None:
    """Make the staged parts real. A principal who already holds just this is left as they are."""
    records = services.records(principal)
    last = records.get(RestorePart, part_id(parts - 1))
    held = chained("", map(Exported.of, exported_rows(records)))
    try:
        if last is None or last.checksum != checksum:
            raise BadInput("checksum: the export is damaged or incomplete. Nothing was restored.")
        if held not in ("", checksum) or records.first(PendingIntake) or records.first(Erasure):
            raise Stale(
                "This principal already has a memory, and a restore never mixes two. Restore under "
                "another --principal, or run `mindprint forget --all` first."
            )
    except BadInput:
        discard_parts(records)
        raise
    if held == checksum:
        discard_parts(records)
    else:
        marker = Restoring(checksum=checksum, parts=parts)
        records.commit(records.put(marker), waiting.marking(services, principal))


def finish_restore(services: Services, principal: str) -> bool:
    """Carry on while there is time. False if a worker has to do the rest."""
    while seconds_left() > _SECONDS_FOR_A_STEP:
        if not advance_restore(services, principal):
            return True
    waiting.wake(services, principal)
    return False


def advance_restore(services: Services, principal: str) -> bool:
    """Take a step. False if no restore is under way."""
    return retrying(lambda: _step(services, principal))


def discard_parts(records: Partition) -> None:
    staged = records.rows(RestorePart.key_of(""))
    records.commit_in_parts([records.discard(row.key) for row in staged])


def _step(services: Services, principal: str) -> bool:
    records = services.records(principal)
    marker = records.first(Restoring)
    if marker is None:
        return False
    part = records.get(RestorePart, part_id(marker.part)) if marker.part < marker.parts else None
    if part is None:
        discard_parts(records)
        start_reindex(services, principal)
        records.commit(records.delete(marker))
        return True
    end = marker.offset + _WRITTEN_AT_ONCE
    restored = {
        record.key: record
        for record in (each.record("") for each in islice(part.records, marker.offset, end))
    }
    head = records.get(Head, HEAD_ID) or Head()
    active = {each.id for each in restored.values() if isinstance(each, Pattern) and each.is_active}
    is_through = end >= len(part.records)
    writes = list(map(records.overwrite, restored.values()))
    records.commit(
        *writes,
        *recounting(records, writes),
        records.put(head.but(active=sorted(active.union(head.active)))),
        records.put(marker.but(part=marker.part + is_through, offset=0 if is_through else end)),
    )
    return True
