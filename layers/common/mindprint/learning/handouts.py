"""Lets an agent be the model: it is handed what a model would be, and held to the same checks."""

from collections import defaultdict
from typing import Literal

from pydantic import BaseModel, Field

from mindprint.errors import BadInput, Stale
from mindprint.learning.briefing import brief
from mindprint.learning.habits import plan_regrouping
from mindprint.learning.intake import open_job
from mindprint.learning.knowledge import Knowledge, revise
from mindprint.learning.learn import learn_from_reading
from mindprint.learning.reflection import Review, adopt_habits, cases_of, next_review, review_of
from mindprint.learning.sizes import sizes_for_model
from mindprint.learning.stretches import MOST_MESSAGES, TaskStretch, window_on
from mindprint.memory.caller import Caller
from mindprint.memory.entries.tasks import ExtractEntries, Extraction
from mindprint.memory.jobs import Handout, Job, LearningTask
from mindprint.memory.messages.records import Message
from mindprint.memory.patterns.tasks import ProposedHabits, Reflect
from mindprint.memory.record import digest, ordered_id
from mindprint.runtime import waiting
from mindprint.runtime.bundled import fenced, instructions_for
from mindprint.runtime.services import Services

# Hosts cut a tool's result at about 25,000 tokens, whatever their model's context.
_SIZES = sizes_for_model(32_768)
_STALE = "id: this was handed back already, or has changed since. Fetch the next reading."


class NextReading(BaseModel):
    kind: Literal["messages", "reflection", "done"]
    id: str | None = None
    prompt: str | None = Field(default=None, description="The instructions, then the data.")
    unread: int = Field(description="Their messages that no strong model has read, with these.")
    pending: int = Field(description="Those of them that wait for the engine, and come later.")


def next_reading(services: Services, caller: Caller) -> NextReading:
    """The oldest messages that no strong model has read; when there are none, a reflection."""
    records = services.records(caller.principal)
    # The default engine would replace the agent's reading of a message that it has yet to learn.
    pending = {key for task in records.all(LearningTask) for key in task.keys}
    seen = (e for e in records.all(Message) if e.own and e.private <= caller.sees_private)
    unread = [each for each in seen if each.unread_from is not None]
    ready = _in_reading_order([each for each in unread if each.key not in pending])

    def decide(known: Knowledge) -> NextReading:
        reading = NextReading(kind="done", unread=len(unread), pending=len(unread) - len(ready))
        if found := _window_to_read(known, ready) or _entries_to_review(known, caller):
            handout, task = found
            known.stage(records.overwrite(handout.but(id=_handout_id(caller))))
            reading.kind = "reflection" if handout.is_reflection else "messages"
            reading.id = handout.token
            reading.prompt = f"{instructions_for(task.name)}\n{fenced(task)}"
        return reading

    return revise(services, caller.principal, decide)


def hand_back(
    services: Services,
    caller: Caller,
    token: str,
    reading: Extraction | None,
    habits: ProposedHabits | None,
) -> str:
    """Learn from an agent's reply. Gives the id of the job that counts what came of it."""
    principal, records = caller.principal, services.records(caller.principal)
    handout = records.get(Handout, _handout_id(caller))
    if handout is None or handout.token != token:
        raise Stale(_STALE)
    if (reply := habits if handout.is_reflection else reading) is None:
        wanted = "habits" if handout.is_reflection else "entries"
        raise BadInput(f"{wanted}: this reading needs that list, even if it is empty")
    job = Job(id=ordered_id(), received_at=services.clock())
    open_job(services, principal, job)
    if isinstance(reply, ProposedHabits):
        revise(services, principal, lambda known: _adopt(known, handout, reply, job.id))
    else:
        window = window_on(records, handout.keys, handout.offset, _SIZES)
        if window is None or digest(window.turns) != token:
            raise Stale(_STALE)
        briefing = revise(services, principal, lambda known: brief(known, TaskStretch(window)))
        if not learn_from_reading(services, principal, job.id, briefing, reply):
            raise Stale(_STALE)
    # A worker may have looked in the meantime, found nothing, and struck the principal off.
    records.commit(records.discard(handout.key), waiting.marking(services, principal))
    waiting.wake(services, principal)
    return job.id


def _handout_id(caller: Caller) -> str:
    return "all" if caller.sees_private else "public"


def _in_reading_order(messages: list[Message]) -> list[Message]:
    """By conversation from the oldest on, with the first one's privacy: a window has only one."""
    conversations = defaultdict(list)
    for message in sorted(messages, key=lambda each: each.position):
        conversations[message.conversation].append(message)
    ordered = sorted(conversations.values(), key=lambda each: (each[0].time, each[0].id))
    every = [message for each in ordered for message in each]
    return sorted(every, key=lambda each: each.private != every[0].private)


def _window_to_read(
    known: Knowledge, ready: list[Message]
) -> tuple[Handout, ExtractEntries] | None:
    keys, offset = [each.key for each in ready[:MOST_MESSAGES]], ready and ready[0].unread_from
    if (window := window_on(known.records, keys, offset or 0, _SIZES)) is None:
        return None
    keys = [each.key for each in window.new]
    handout = Handout(id="", token=digest(window.turns), keys=keys, offset=offset or 0)
    return handout, brief(known, TaskStretch(window)).task


def _entries_to_review(known: Knowledge, caller: Caller) -> tuple[Handout, Reflect] | None:
    if (review := next_review(known, _SIZES, 1, sees_private=caller.sees_private)) is None:
        return None
    handout = Handout(
        id="",
        token=_token_of(review),
        keys=[each.label for each in review.cases],
        is_reflection=True,
        is_private=review.is_private,
    )
    return handout, review.task


def _adopt(known: Knowledge, handout: Handout, habits: ProposedHabits, job_id: str) -> None:
    cases = [each for each in cases_of(known, handout.is_private) if each.label in handout.keys]
    review = review_of(known, _SIZES, handout.is_private, cases)
    if _token_of(review) != handout.token:
        raise Stale(_STALE)
    adopt_habits(known, review, habits)
    plan_regrouping(known, job_id)
    if job := known.records.get(Job, job_id):
        known.stage(known.records.put(job.counted(known.tally)))


def _token_of(review: Review) -> str:
    return digest(sorted((each.id, each.position) for each in review.task.entries))
