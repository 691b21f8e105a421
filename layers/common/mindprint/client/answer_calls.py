"""The Python class's methods for answering."""

from mindprint.client.calls import Calls


class AnswerCalls(Calls):
    pass
