"""The Python class's methods for probe conversations."""

from mindprint.client.calls import Calls


class ProbeCalls(Calls):
    pass
