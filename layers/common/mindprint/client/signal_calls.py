"""The Python class's methods for the nightly pass."""

from mindprint.client.calls import Calls


class SignalCalls(Calls):
    pass
