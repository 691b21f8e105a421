"""Index, for principals who publish there."""

from mindprint.adapters.index_network import IndexNetwork
from mindprint.settings import Settings
from mindprint.signals.ports import IndexConnector


def build(_: Settings) -> IndexConnector:
    return IndexNetwork()
