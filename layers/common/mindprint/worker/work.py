"""Works off one principal's pending steps. Any number of workers may do so at once."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from mindprint.answers.settled_facts import follow_probes
from mindprint.errors import BadReply, Conflict, MindprintError, Unavailable, loggable
from mindprint.learning.filing import file_next_chunk
from mindprint.learning.learn import advance_task
from mindprint.learning.relearn import plan_relearning
from mindprint.memory.jobs import LastWorkerError, LearningTask, PendingIntake
from mindprint.ownership.erasure.forget import advance_erasure
from mindprint.ownership.portability.restore import advance_restore
from mindprint.retrieval.projection import catch_up
from mindprint.retrieval.reindex import advance_reembedding
from mindprint.runtime import waiting
from mindprint.runtime.services import Services
from mindprint.runtime.usage import charged_to
from mindprint.signals.lease import take_lease
from mindprint.worker.failures import is_to_blame, pause_unless_models_work, record_bad_attempt

_log = logging.getLogger(__name__)
KeepGoing = Callable[[], bool]
_LEASE = "learning"
# The lease is taken afresh after each turn, so that it does not run out.
_POLL_SECONDS, _TURN_SECONDS = 0.2, 60
# Threads take turns by these. So a lease of this very process is one that a fault has left behind.
_locks: dict[tuple[object, str], threading.Lock] = {}


def work(services: Services, principal: str, keep_going: KeepGoing = lambda: True) -> bool:
    """True when nothing is left; False if `keep_going`, asked before each step, said to stop.

    Raises Unavailable if a store, index or model is down. The work then stays pending, and the
    cause shows in its jobs and in `status`.
    """
    records = services.records(principal)
    try:
        with charged_to(services, principal):
            return _in_turns(services, principal, keep_going)
    except MindprintError as error:
        with suppress(Unavailable):
            # Listed again, since only the next worker clears the error.
            last_error = records.overwrite(LastWorkerError(error=str(error)))
            records.commit(last_error, waiting.marking(services, principal))
        raise


def _work(services: Services, principal: str, keep_going: KeepGoing) -> bool:
    records = services.records(principal)
    if last_error := records.first(LastWorkerError):
        records.commit(records.discard(last_error.key))
    mark = waiting.mark_of(services, principal)
    index_is_up = True
    while keep_going():
        if _step(services, principal):
            # Learning goes on while the index is down; it catches up at the end, or next time.
            index_is_up = index_is_up and _try_to_catch_up(services, principal)
        elif not catch_up(services, principal):
            if mark is None or waiting.clear(services, mark):
                return True
            mark = waiting.mark_of(services, principal)
    return False


def _step(services: Services, principal: str) -> bool:
    """Filing comes before learning, so that messages can be searched while that is behind."""
    if advance_erasure(services, principal) or advance_restore(services, principal):
        return True
    if advance_reembedding(services, principal):  # Nothing can be matched against old vectors.
        return True
    records = services.records(principal)
    if marker := records.first(PendingIntake):
        (plan_relearning if marker.relearn else file_next_chunk)(services, principal, marker)
    elif task := records.first(LearningTask):
        _learn(services, principal, task)
    else:
        return follow_probes(services, principal)
    return True


def _learn(services: Services, principal: str, task: LearningTask) -> None:
    try:
        advance_task(services, principal, task.id)
        return
    except BadReply as error:
        pause_unless_models_work(services)
        cause = str(error)
    except MindprintError as error:
        if type(error) is not Unavailable or not is_to_blame(services, principal, task):
            raise
        cause = str(error)
    except Exception as error:
        # Its text may quote the message, so only its type is kept.
        cause = f"Learning failed with {type(error).__name__}."
        _log.warning("Learning failed. %s", loggable(error), extra={"job_id": task.job_id})
    with suppress(Conflict):  # Another worker has moved the task on.
        record_bad_attempt(services, principal, task, cause)


def _try_to_catch_up(services: Services, principal: str) -> bool:
    try:
        catch_up(services, principal)
    except Unavailable:
        return False
    return True


def _in_turns(services: Services, principal: str, keep_going: KeepGoing) -> bool:
    """One worker at a time pays a model for a principal's work. Safety does not rest on it."""
    settings = services.settings
    if not settings.model or settings.queue_url:  # A FIFO queue gives a principal one worker.
        return _work(services, principal, keep_going)
    lock = _locks.setdefault((settings.table or settings.home, principal), threading.Lock())
    while keep_going():
        if lock.acquire(timeout=_POLL_SECONDS):
            try:
                if _take_turn(services, principal, keep_going):
                    return True
            finally:
                lock.release()
    return False


def _take_turn(services: Services, principal: str, keep_going: KeepGoing) -> bool:
    if (held := take_lease(services, principal, _LEASE, retakes_own=True)) is None:
        time.sleep(_POLL_SECONDS)
        return False
    end = time.monotonic() + _TURN_SECONDS
    try:
        return _work(services, principal, lambda: time.monotonic() < end and keep_going())
    finally:
        with suppress(Unavailable):
            held.release()
