"""The Python class's methods for the upkeep of patterns."""

from mindprint.client.calls import Calls


class UpkeepCalls(Calls):
    pass
