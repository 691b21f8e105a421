"""Reads which option each precedent took, and weighs them. `answers/precedents.py` finds them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mindprint.adapters.local.answering import Asked, Conclusion, inferred, stated
from mindprint.adapters.local.verifier import BEARINGS, as_said
from mindprint.answers.tasks import FEWEST_PRECEDENTS, Ground
from mindprint.memory.text.sentences import sentences

_YES = BEARINGS.index("yes")
_LEAST_LEAD_TO_READ, _MOST_UNREAD = 0.3, 5
# Beside the latest.
_OLDEST_WEIGHT = 0.5
_LEAST_SHARE, _MOST_CITED = 0.55, 3


@dataclass(frozen=True)
class Custom:
    """The same options have been put to them again and again."""

    usual: Conclusion | None
    """None if the like cases went different ways."""
    last_date: str

    def conclusion(self, question: Asked, grounds: Sequence[Ground]) -> Conclusion | None:
        """Their word on this very case comes first, and then what they have said since the last.

        What they said of another case never settles this one, however like it sounds.
        """
        said = [each for each in grounds if each.date and not each.in_other_case]
        nearest = sorted(said, key=lambda each: -each.relevance)[:1]
        since = [each for each in said if (each.date or "") > self.last_date]
        theirs = stated(question, [*since, *(each for each in nearest if each not in since)])
        return theirs or inferred(question, since) or self.usual


def custom_in(question: Asked, precedents: Sequence[Ground]) -> Custom | None:
    """`precedents` come oldest first. None if too few of them took one of these options."""
    if len(precedents) < FEWEST_PRECEDENTS:
        return None
    taken: list[tuple[Ground, int]] = []
    for place, ground in enumerate(precedents):
        if place - len(taken) > _MOST_UNREAD:
            return None
        asked = _closing(ground.answering or "")
        asked = asked if asked.endswith("?") else _closing(question.text)
        choice = choice_in(ground.text, asked, tuple(question.options), _LEAST_LEAD_TO_READ)
        if choice is not None:
            taken.append((ground, choice))
    if len(taken) < FEWEST_PRECEDENTS:
        return None
    weights = [
        ground.weight * _OLDEST_WEIGHT ** (-place / len(taken))
        for place, (ground, _) in enumerate(taken)
    ]
    totals = np.bincount([choice for _, choice in taken], weights).clip(0)
    shares, best = totals / (totals.sum() or 1), int(totals.argmax())
    cited = sorted((g for g, choice in taken if choice == best), key=lambda g: -g.relevance)
    usual = Conclusion(cited[:_MOST_CITED], best, float(shares[best]))
    return Custom(usual if usual.chance > _LEAST_SHARE else None, taken[-1][0].date or "")


def _closing(text: str) -> str:
    return (sentences(text) or [text])[-1]


@lru_cache(maxsize=1024)
def choice_in(words: str, asked: str, options: tuple[str, ...], least_lead: float) -> int | None:
    """The option that a reply took. One case is a precedent for many questions, so it is kept."""
    question = Asked(asked, options)
    chances = question.chances(as_said(words, asked))[:, _YES]
    choice, (second, first) = int(chances.argmax()), np.sort(chances)[-2:]
    # The verifier's yes also means "this answers it", so a bare yes or no must be in the words too.
    if question.polar and not words.casefold().startswith(options[choice].strip(" .!").casefold()):
        return None
    return choice if first - second > least_lead else None
