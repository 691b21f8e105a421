"""A ground together with the record that it came from."""

from dataclasses import dataclass
from datetime import datetime

from mindprint.answers.tasks import Ground
from mindprint.retrieval.views import FittedPattern, MessageView, ScoredEntry


@dataclass(frozen=True)
class Support:
    ground: Ground
    """What the engine is shown."""
    source: ScoredEntry | FittedPattern | MessageView
    """What the caller is shown, if it is cited."""
    firmness: float
    """From 0 to 1: how well the record itself is established."""
    when: tuple[datetime, int] | None = None
    """When it was said, and its place in the conversation. None for a pattern."""
    cases: tuple[ScoredEntry, ...] = ()
    """For a pattern: the entries that show it."""
