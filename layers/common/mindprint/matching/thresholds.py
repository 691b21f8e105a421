"""Similarity thresholds, which belong to an embedding model."""

from mindprint.services import Services
from mindprint.storage.record import Value


class Thresholds(Value):
    neighbour: float
    """From here up, a pattern is put to the stance judge."""
    close: float
    """From here up, a judge that is unsure fails safe to aligned."""
    duplicate: float
    """From here up, an entry is put to the entry judge."""
    strong_match: float
    """From here up, an entry answers a question directly."""


_NOMIC = Thresholds(neighbour=0.72, close=0.72, duplicate=0.83, strong_match=0.68)
# With all-MiniLM-L6-v2 two wordings of one move have a median cosine of only 0.42, so similarity
# can do no more than nominate.
_MINILM = Thresholds(neighbour=0.2, close=0.55, duplicate=0.6, strong_match=0.55)
_MEASURED = {"nomic-embed-text": _NOMIC, "all-minilm-l6-v2": _MINILM}
# Nothing is known of its scale, so the nearest few are always judged.
_UNMEASURED = _NOMIC.but(neighbour=-1.0)


def thresholds_for(services: Services) -> Thresholds:
    name = services.embedder.name.casefold()
    return next((found for model, found in _MEASURED.items() if model in name), _UNMEASURED)
