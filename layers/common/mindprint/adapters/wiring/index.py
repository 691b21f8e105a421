"""Chooses the search index."""

from mindprint.adapters.laptop_index import LaptopIndex
from mindprint.ports.index import SearchIndex
from mindprint.settings import Settings


def build(settings: Settings) -> SearchIndex:
    return LaptopIndex(settings.data_folder())
