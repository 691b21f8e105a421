"""How hits are ordered, whichever index they came from. No I/O."""

from collections.abc import Sequence
from datetime import datetime

from mindprint.entries.records import Entry
from mindprint.ports.index import Hit

_RELEVANCE, _TYPE, _CONFIDENCE, _FRESHNESS = 0.60, 0.15, 0.15, 0.10
_TYPE_WEIGHT = {
    "framework": 1,
    "philosophy": 0.95,
    "standard": 0.9,
    "decision": 0.85,
    "reaction": 0.6,
}
_HALF_LIFE_DAYS = 365
_KEYWORD_SHARE = 0.35


def relevance(hits: Sequence[Hit]) -> dict[str, float]:
    """By id, from 0 to 1: meaning and keywords together, each against the best hit's."""
    best_similarity = max((hit.similarity for hit in hits), default=0) or 1
    best_keywords = max((hit.keywords for hit in hits), default=0) or 1
    return {
        hit.id: (1 - _KEYWORD_SHARE) * max(0, hit.similarity) / abs(best_similarity)
        + _KEYWORD_SHARE * hit.keywords / best_keywords
        for hit in hits
    }


def entry_score(entry: Entry, relevant: float, newest: datetime) -> float:
    """Age counts from the newest entry found, so imported history is not all equally stale."""
    freshness = 0.5 ** ((newest - entry.time).days / _HALF_LIFE_DAYS)
    return float(
        _RELEVANCE * relevant
        + _TYPE * _TYPE_WEIGHT[entry.wording.type]
        + _CONFIDENCE * entry.confidence
        + _FRESHNESS * freshness
    )
