"""The sentences in which the local engine words a move, and how two of them compare."""

from mindprint.patterns.tasks import Stance


def composed_stance(pattern: str, observation: str) -> Stance | None:
    """None unless both are sentences that the local engine composed."""
    del pattern, observation
    return None


def is_composed(text: str) -> bool:
    """Whether the local engine composed this sentence, which makes it a move by construction."""
    del text
    return False
