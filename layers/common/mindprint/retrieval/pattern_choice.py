"""Chooses the patterns to serve, and the variant that fits the asker. No I/O."""

from collections.abc import Sequence

from mindprint.entries.records import Setting
from mindprint.patterns.records import Pattern, Status
from mindprint.patterns.views import pattern_view
from mindprint.retrieval.search import Found
from mindprint.retrieval.views import Asker, FittedPattern, FittedVariant

MAX_PATTERNS = 4


def choose_patterns(active: Sequence[Pattern], found: Found) -> list[Pattern]:
    """A move shares few words with a question, so it is found through the entries that show it."""
    scores = {each.entry.id: each.score for each in found.entries}

    def merit(pattern: Pattern) -> tuple[bool, float, int]:
        through_entries = sum(scores.get(each.entry_id, 0) for each in pattern.every_observation())
        return pattern.status is Status.CONFIRMED, through_entries, pattern.observation_count

    return sorted(active, key=merit, reverse=True)[:MAX_PATTERNS]


def fitted(pattern: Pattern, asker: Asker | None) -> FittedPattern:
    """A variant fits if the asker matches all that it states; of several, the most specific."""
    theirs = Setting(**(asker or Asker()).model_dump(exclude={"name"})).key
    stated = [
        sum(map(bool, key)) if all(a in ("", b) for a, b in zip(key, theirs, strict=True)) else 0
        for key in (variant.setting.key for variant in pattern.variants)
    ]
    best = stated.index(max(stated)) if any(stated) else None
    view = pattern_view(pattern)
    variants = [
        FittedVariant(**dict(variant), fits=place == best)
        for place, variant in enumerate(view.variants)
    ]
    return FittedPattern(**{**dict(view), "variants": variants})
