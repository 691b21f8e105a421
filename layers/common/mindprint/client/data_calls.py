"""The Python class's methods for exporting, restoring and forgetting."""

from mindprint.client.calls import Calls


class DataCalls(Calls):
    pass
