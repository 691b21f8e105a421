"""The sweep: tries failures and undelivered events again, and discards what nothing will read.

A crash at any point leaves the rest to the next sweep.
"""

from collections import Counter
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import groupby

from mindprint.errors import Conflict
from mindprint.learning.intake import CHUNK_ITEMS, open_job
from mindprint.memory.batching import slices
from mindprint.memory.jobs import Chunk, Failure, Job, LearningTask, PendingIntake
from mindprint.memory.record import Record, ordered_id
from mindprint.ownership.records import RestorePart, Restoring
from mindprint.probes.notices import deliver_overdue
from mindprint.runtime import waiting
from mindprint.runtime.partition import Partition
from mindprint.runtime.services import Services

RETRIES = 3
STAGING_LIFETIME = timedelta(days=1)
JOB_LIFETIME = timedelta(days=30)


class Retried(Record):
    """How often the sweep has brought a failure back. Its id is the failure's."""

    kind = "retried"

    times: int = 0


def sweep(services: Services, principal: str, scheduled_at: datetime) -> None:
    records = services.records(principal)
    _discard_abandoned_input(records, scheduled_at)
    _discard_abandoned_restore(records, scheduled_at)
    if open_id := waiting.oldest_open_job(services, principal):
        records.commit(waiting.marking(services, principal))
        waiting.wake(services, principal)
    _discard_old_jobs(records, scheduled_at, open_id)
    _retry_failures(services, principal, scheduled_at, is_idle=open_id is None)
    deliver_overdue(services, principal)


def _discard_abandoned_input(records: Partition, now: datetime) -> None:
    """A call that died while staging was never acknowledged, but its chunks hold text."""
    staged = [(chunk.id, chunk.staged_at) for chunk in records.all(Chunk)]
    for job_id, group in groupby(staged, lambda chunk: chunk[0].partition("/")[0]):
        ids, times = zip(*group, strict=True)
        if now - max(times) >= STAGING_LIFETIME:
            with suppress(Conflict):  # It was acknowledged after all, and waits to be filed.
                discards = [records.discard(Chunk.key_of(each)) for each in ids]
                records.commit_in_parts(discards, records.check(PendingIntake(id=job_id)))


def _discard_abandoned_restore(records: Partition, now: datetime) -> None:
    """From the last part back, since a restore begins only if that one is there."""
    parts = [(part.key, part.staged_at) for part in records.all(RestorePart)]
    if parts and now - max(when for _, when in parts) >= STAGING_LIFETIME:
        with suppress(Conflict):
            no_restore = records.check(Restoring(checksum="", parts=0))
            records.commit_in_parts(
                [records.discard(key) for key, _ in reversed(parts)], no_restore
            )


def _discard_old_jobs(records: Partition, now: datetime, open_id: str | None) -> None:
    old = []
    for job in records.all(Job):
        if now - job.received_at < JOB_LIFETIME or (open_id and job.id >= open_id):
            break
        old.append(records.discard(job.key))
    records.commit_in_parts(old)


def _retry_failures(services: Services, principal: str, now: datetime, *, is_idle: bool) -> None:
    """A model's bad day passes. After RETRIES nights an item waits for `mindprint retry`."""
    records = services.records(principal)
    failures = {each.id: each for each in records.all(Failure)}
    retried = {each.id: each for each in records.all(Retried)}
    if is_idle:
        mended = retried.keys() - failures.keys()
        records.commit_in_parts([records.discard(Retried.key_of(each)) for each in mended])
    counts = (
        retried.get(each.id) or Retried(id=each.id)
        for each in failures.values()
        if each.failed_at < now  # So a replay of this sweep leaves alone what has failed since.
    )
    due = [each for each in counts if each.times < RETRIES]
    for part in slices(due, CHUNK_ITEMS):
        job = Job(id=ordered_id(), received_at=services.clock())
        writes = [
            write
            for number, each in enumerate(part)
            for write in (
                records.put(LearningTask(id=f"{job.id}/{number:08}", keys=[each.id])),
                records.discard(Failure.key_of(each.id)),
                records.overwrite(each.but(times=each.times + 1)),
            )
        ]
        open_job(services, principal, job.counted(Counter(to_learn=len(part))), *writes)
