"""Probe conversations, and reading back what they have settled."""

from pydantic import BaseModel

from mindprint.entrypoints.api.operation import Operation, PageRequest
from mindprint.memory.caller import Caller, Scope
from mindprint.probes import listing
from mindprint.probes.conversation import converse
from mindprint.probes.declarations import Name
from mindprint.probes.views import ActivityView, HypothesisView, QuestionView
from mindprint.runtime.services import Services


class ModuleRequest(PageRequest):
    module: Name | None = None


class HypothesisList(BaseModel):
    hypotheses: list[HypothesisView]
    next: str | None = None


class QuestionList(BaseModel):
    questions: list[QuestionView]
    next: str | None = None


class ActivityList(BaseModel):
    activity: list[ActivityView]
    next: str | None = None


def _hypotheses(services: Services, caller: Caller, request: ModuleRequest) -> HypothesisList:
    """Every candidate of every declared field, with its confidence and its evidence."""
    found = listing.hypotheses(services, caller, request.module, request.after)
    page, cursor = request.page(found, lambda each: each.id)
    return HypothesisList(hypotheses=page, next=cursor)


def _questions(services: Services, caller: Caller, request: ModuleRequest) -> QuestionList:
    """What waits for the principal: teammates' questions first, and doubts about habits last."""
    found = listing.waiting_questions(services, caller, request.module)
    page, cursor = request.page(found, listing.place_in_line)
    return QuestionList(questions=page, next=cursor)


def _activity(services: Services, caller: Caller, request: ModuleRequest) -> ActivityList:
    """Each probe, answer and confirmation, oldest first."""
    found = listing.activity_log(services, caller, request.module, request.after)
    page, cursor = request.page(found, lambda each: each.id)
    return ActivityList(activity=page, next=cursor)


CONVERSATION = Operation("POST", "/conversation", Scope.WRITE, converse)
HYPOTHESES = Operation("GET", "/hypotheses", Scope.READ, _hypotheses)
QUESTIONS = Operation("GET", "/questions", Scope.READ, _questions)
ACTIVITY = Operation("GET", "/activity", Scope.READ, _activity)
