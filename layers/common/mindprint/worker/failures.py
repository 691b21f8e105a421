"""Sets aside an item that keeps failing, and brings it back on request."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from mindprint.errors import SERVER_SAYS, BadReply, Paused, Refused, Unavailable
from mindprint.learning.intake import CHUNK_ITEMS, open_job
from mindprint.learning.stretches import tasks_read_with
from mindprint.memory.batching import slices
from mindprint.memory.entries.tasks import ExtractEntries, WindowTurn
from mindprint.memory.jobs import Failure, Job, LearningTask, Stall
from mindprint.memory.record import ordered_id
from mindprint.memory.vectors import Vectors
from mindprint.runtime.partition import Partition
from mindprint.runtime.ports.store import Write
from mindprint.runtime.services import Services
from mindprint.runtime.waiting import unfinished_jobs

ATTEMPTS = 2
_FAILED_RUNNING = 5
PATIENCE = timedelta(minutes=10)
_HARMLESS_TEXTS = ("We should rent the van, because the route may not last.", "See you at nine.")
_HARMLESS_TURN = WindowTurn(
    number=1, speaker="principal", date="2026-03-02", text=_HARMLESS_TEXTS[0]
)


def try_the_engine(services: Services) -> None:
    with _with_servers_reason():
        services.engine.run(ExtractEntries(patterns=[], turns=[_HARMLESS_TURN]))


def try_the_embedder(services: Services) -> Vectors:
    """With two texts, since a server may get one right and a batch wrong."""
    with _with_servers_reason():
        return services.embedder.embed(_HARMLESS_TEXTS)


@contextmanager
def _with_servers_reason() -> Iterator[None]:
    """Nobody's words were sent, so the server's own can be passed on."""
    try:
        yield
    except Refused as error:
        raise BadReply(f"{error}{SERVER_SAYS}{error.reason}") from None


def pause_unless_models_work(services: Services) -> None:
    """Tells a bad key, an empty account or a broken model from a message that is to blame.

    Servers report the first two with any status, so a harmless request is the only sure test.
    """
    try:
        if services.settings.embedding_model:
            try_the_embedder(services)
        if services.settings.model:
            try_the_engine(services)
    except BadReply as error:
        raise Paused(f"Learning is paused, as even a harmless request fails. {error}") from None


def is_to_blame(services: Services, principal: str, task: LearningTask) -> bool:
    """Tells an outage from a message on which the model server hangs or crashes every time.

    It is the message if the task has long stood still, and yet the models answer something else.
    """
    records, now, stall = services.records(principal), services.clock(), task.stall
    try:
        if stall is None or (stall.key, stall.offset) != (task.keys[0], task.offset):
            stall = Stall(key=task.keys[0], offset=task.offset, since=now)
            records.commit(records.put(task.but(stall=stall)))
        if now - stall.since < PATIENCE:
            return False
        try_the_embedder(services)
        try_the_engine(services)
    except Unavailable:
        return False
    return True


def record_bad_attempt(services: Services, principal: str, task: LearningTask, cause: str) -> None:
    """A window of many tasks is halved, and then one task's items go singly, to find the cause."""
    records = services.records(principal)
    if len(sharing := tasks_read_with(services, principal, task)) > 1:
        records.commit(records.put(sharing[len(sharing) // 2].but(apart=True)))
    elif len(task.keys) > 1 and not task.alone:
        records.commit(records.put(task.but(alone=True)))
    elif task.attempts + 1 < ATTEMPTS:
        records.commit(records.put(task.but(attempts=task.attempts + 1)))
    else:
        failure = Failure(id=task.keys[0], error=cause, failed_at=services.clock())
        rest = task.but(keys=task.keys[1:], offset=0, attempts=0)
        job = records.get(Job, task.job_id)
        records.commit(
            records.overwrite(failure),
            records.put(rest) if rest.keys else records.delete(task),
            *([records.put(job.with_failure(failure.id))] if job else []),
        )
        if services.settings.model and job and (job.failed_running + 1) % _FAILED_RUNNING == 0:
            raise Paused(
                f"Learning is paused: {_FAILED_RUNNING} items running have failed. {cause}"
            )


def retry_failures(services: Services, principal: str) -> str:
    """Make every item that was set aside pending again, in a new job. Gives its id."""
    records = services.records(principal)
    failures = list(records.all(Failure))
    job = Job(id=ordered_id(), received_at=services.clock())
    job = job.counted(Counter(to_learn=len(failures))).but(resumes=unfinished_jobs(records, job.id))
    for part in slices(list(enumerate(failures)), CHUNK_ITEMS) or [[]]:
        writes = [write for n, each in part for write in _revival(records, job, n, each)]
        open_job(services, principal, records.get(Job, job.id) or job, *writes)
    return job.id


def _revival(records: Partition, job: Job, number: int, failure: Failure) -> list[Write]:
    task = LearningTask(id=f"{job.id}/{number:08}", keys=[failure.id])
    return [records.overwrite(task), records.discard(failure.key)]
