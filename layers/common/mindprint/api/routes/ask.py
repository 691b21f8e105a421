"""Answering a question as the principal would."""

from mindprint.access.caller import Caller, Scope
from mindprint.answers.ask import ask
from mindprint.answers.views import Answer, AskRequest
from mindprint.api.operation import Operation
from mindprint.services import Services


def _ask(services: Services, caller: Caller, request: AskRequest) -> Answer:
    """Answer as the principal would, and say what the answer rests on."""
    return ask(services, caller, request)


ASK = Operation("POST", "/ask", Scope.READ, AskRequest, Answer, _ask)
