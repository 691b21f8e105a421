"""Stores a call's input whole or not at all, before any model sees it.

The input is staged in chunks and made real by one last commit. A crash before that leaves only
chunks that nothing reads.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import TypeVar

from mindprint.access.principals import listing
from mindprint.errors import Unavailable
from mindprint.jobs import waiting
from mindprint.jobs.records import Chunk, Job, Unfiled
from mindprint.messages.inputs import EntryIn, MessageIn
from mindprint.messages.records import is_own
from mindprint.ports.store import Write
from mindprint.services import Services
from mindprint.storage.partition import retrying
from mindprint.storage.record import ordered_id

Item = TypeVar("Item", MessageIn, EntryIn)

# Filing a chunk is one commit, with up to four writes for each item.
CHUNK_ITEMS = 22
_CHUNK_CHARACTERS = 100_000


def submit(
    services: Services,
    principal: str,
    messages: Iterable[MessageIn],
    entries: Iterable[EntryIn],
    me: Sequence[str],
) -> str:
    """Store the input as a job, and give its id. The iterables are read once, as a stream."""
    records, now = services.records(principal), services.clock()
    job_id, numbers = ordered_id(), count()
    tally: Counter[str] = Counter()

    def stage(**items: object) -> None:
        number = next(numbers)
        chunk = Chunk(id=f"{job_id}/{number:08}", staged_at=now).but(**items)
        # Listed from the first chunk on, so that the sweep finds what a crash leaves behind.
        listed = [] if number else [listing(services, principal)]
        retrying(lambda: records.commit(records.overwrite(chunk), *listed))

    try:
        for batch in _batches(messages):
            stage(messages=batch)
            own = sum(is_own(message.speaker, me) for message in batch)
            tally.update(messages=len(batch), own_messages=own)
        for supplied in _batches(entries):
            stage(entries=supplied)
            tally.update(supplied_entries=len(supplied))
    except BaseException:
        with suppress(Unavailable):
            staged = records.rows(Chunk.key_of(f"{job_id}/"))
            records.commit_in_parts([records.discard(row.key) for row in staged])
        raise

    warnings = []
    if tally["messages"] and not tally["own_messages"]:
        warnings.append(
            "No message is the principal's, so nothing is learned from them. "
            "Name their speaker in `me` (or with --me) and observe again."
        )
    job = Job(id=job_id, received_at=now).counted(tally, warnings)
    marker = Unfiled(id=job_id, me=list(me), names_principal=tally["own_messages"] > 0)
    open_job(services, principal, job, records.put(marker))
    return job_id


def open_job(services: Services, principal: str, job: Job, *work: Write) -> None:
    """Commit a job with the records of its work, and wake a worker."""
    records = services.records(principal)
    retrying(
        lambda: records.commit(
            records.put(job),
            *work,
            waiting.marking(services, principal),
            listing(services, principal),
        )
    )
    waiting.wake(services, principal)


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for item in items:
        length = len(item.text if isinstance(item, MessageIn) else item.model_dump_json())
        if batch and (len(batch) == CHUNK_ITEMS or size + length > _CHUNK_CHARACTERS):
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += length
    if batch:
        yield batch
