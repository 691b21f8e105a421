"""Sets aside an item that keeps failing, and brings it back on request."""

from collections import Counter
from datetime import timedelta

from mindprint.entries.tasks import Claim, JudgeEntry
from mindprint.errors import Unavailable
from mindprint.jobs.intake import CHUNK_ITEMS, open_job
from mindprint.jobs.records import Failure, Job, Lesson, Stall
from mindprint.ports.store import Write
from mindprint.services import Services
from mindprint.storage.partition import Partition
from mindprint.storage.record import ordered_id

ATTEMPTS = 2
PATIENCE = timedelta(minutes=10)
HARMLESS_TASK = JudgeEntry(
    known=Claim(position="Rent the van.", reasoning="The route may not last."),
    new=Claim(position="Lease the van.", reasoning="We may lose the route."),
)


def is_to_blame(services: Services, principal: str, lesson: Lesson) -> bool:
    """Tells an outage from a message on which the model server hangs or crashes every time.

    It is the message if the lesson has long stood still, and yet the models answer something else.
    """
    records, now, stall = services.records(principal), services.clock(), lesson.stall
    try:
        if stall is None or (stall.key, stall.offset) != (lesson.keys[0], lesson.offset):
            stall = Stall(key=lesson.keys[0], offset=lesson.offset, since=now)
            records.commit(records.put(lesson.but(stall=stall)))
        if now - stall.since < PATIENCE:
            return False
        services.embedder.embed([HARMLESS_TASK.new.position])
        services.engine.run(HARMLESS_TASK)
    except Unavailable:
        return False
    return True


def record_bad_attempt(services: Services, principal: str, lesson: Lesson, cause: str) -> None:
    records = services.records(principal)
    if len(lesson.keys) > 1 and not lesson.alone:
        records.commit(records.put(lesson.but(alone=True)))
    elif lesson.attempts + 1 < ATTEMPTS:
        records.commit(records.put(lesson.but(attempts=lesson.attempts + 1)))
    else:
        failure = Failure(id=lesson.keys[0], error=cause, failed_at=services.clock())
        rest = lesson.but(keys=lesson.keys[1:], offset=0, attempts=0)
        job = records.get(Job, lesson.job_id)
        records.commit(
            records.overwrite(failure),
            records.put(rest) if rest.keys else records.delete(lesson),
            *([records.put(job.with_failure(failure.id))] if job else []),
        )


def retry_failures(services: Services, principal: str) -> str:
    """Make every item that was set aside pending again, in a new job. Gives its id."""
    records = services.records(principal)
    failures = list(records.all(Failure))
    job = Job(id=ordered_id(), received_at=services.clock())
    job = job.counted(Counter(to_learn=len(failures)))
    for start in range(0, len(failures) or 1, CHUNK_ITEMS):
        part = enumerate(failures[start : start + CHUNK_ITEMS], start)
        writes = [write for n, each in part for write in _revival(records, job, n, each)]
        open_job(services, principal, records.get(Job, job.id) or job, *writes)
    return job.id


def _revival(records: Partition, job: Job, number: int, failure: Failure) -> list[Write]:
    lesson = Lesson(id=f"{job.id}/{number:08}", keys=[failure.id])
    return [records.overwrite(lesson), records.discard(failure.key)]
