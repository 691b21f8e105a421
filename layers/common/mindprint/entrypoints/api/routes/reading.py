"""An agent as the model: fetching history to read, and handing back what it found."""

from pydantic import Field

from mindprint.entrypoints.api.operation import Operation
from mindprint.learning.handouts import NextReading, hand_back, next_reading
from mindprint.memory.caller import Caller, Scope
from mindprint.memory.entries.tasks import Extraction, ProposedEntry, Quoted
from mindprint.memory.patterns.tasks import ProposedHabit, ProposedHabits
from mindprint.memory.validation import NoFields, Request
from mindprint.runtime.services import Services
from mindprint.worker.status import JobView, job_view

_MOST_ITEMS = 200


class ReadingResult(Request):
    id: str = Field(max_length=100)
    entries: list[ProposedEntry] | None = Field(default=None, max_length=_MOST_ITEMS)
    not_theirs: list[Quoted] = Field(default=[], max_length=_MOST_ITEMS)
    habits: list[ProposedHabit] | None = Field(default=None, max_length=_MOST_ITEMS)


def _next(services: Services, caller: Caller, _: NoFields) -> NextReading:
    """The next messages that no strong model has read, or else entries to reflect on.

    It also needs the `read` and `sources` scopes.
    """
    _require_sight(caller)
    return next_reading(services, caller)


def _submit(services: Services, caller: Caller, request: ReadingResult) -> JobView:
    """Hand back a reading. It is checked as a model's is, and replaces the default engine's."""
    _require_sight(caller)
    reading = habits = None
    if request.entries is not None:
        reading = Extraction(entries=request.entries, not_theirs=request.not_theirs)
    if request.habits is not None:
        habits = ProposedHabits(habits=request.habits)
    job_id = hand_back(services, caller, request.id, reading, habits)
    return job_view(services, caller.principal, job_id)


def _require_sight(caller: Caller) -> None:
    caller.require(Scope.READ)
    caller.require(Scope.SOURCES)


NEXT_READING = Operation("POST", "/reading/next", Scope.WRITE, _next)
SUBMIT_READING = Operation("POST", "/reading", Scope.WRITE, _submit)
