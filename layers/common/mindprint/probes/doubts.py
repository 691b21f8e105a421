"""Mindprint's own doubts: patterns that only the principal can settle. No I/O.

A stored doubt holds a digest and no word of the pattern, so forgetting a pattern leaves nothing
here to remove.
"""

from datetime import datetime, timedelta

from mindprint.patterns.records import Pattern, Status
from mindprint.patterns.rules import as_seen
from mindprint.probes.records import OWN_MODULE, Question, id_within
from mindprint.storage.record import digest

DOUBTS_AT_ONCE = 3
# A provisional pattern is pruned after seven days. This leaves the last three to ask.
_NEAR_EXPIRY = timedelta(days=4)


def is_in_doubt(pattern: Pattern, now: datetime) -> bool:
    if pattern.retired or pattern.endorsement:
        return False
    if pattern.status is Status.PROVISIONAL:
        return pattern.received_at is not None and now - pattern.received_at >= _NEAR_EXPIRY
    return pattern.status is Status.SEEDED and not any(pattern.every_observation())


def urgency(pattern: Pattern) -> float:
    """Lowest first: the next to expire, and seeds last."""
    return pattern.received_at.timestamp() if pattern.received_at else float("inf")


def doubt_about(pattern: Pattern, now: datetime) -> Question:
    """The wording is part of its identity: a yes is a yes to these words."""
    key = digest(pattern.slug, pattern.template)
    public = as_seen(pattern.but(retired=False), sees_private=False)
    return Question(
        id=id_within(OWN_MODULE, key),
        module=OWN_MODULE,
        subject=key,
        text="",
        private=not public or (public.slug, public.template) != (pattern.slug, pattern.template),
        queued_at=pattern.received_at + _NEAR_EXPIRY if pattern.received_at else now,
    )


def wording_of(pattern: Pattern) -> str:
    return f"Does this sound like you? “{pattern.template}”"


def ruled_on(pattern: Pattern, answered: Question) -> Pattern:
    if answered.status == "yes":
        return pattern.but(endorsement=answered.source)
    return pattern.but(retired=True) if answered.status == "no" else pattern
