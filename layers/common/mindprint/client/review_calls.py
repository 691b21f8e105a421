"""The Python class's methods for correcting and sharing."""

from mindprint.client.calls import Calls


class ReviewCalls(Calls):
    pass
