"""The slower mode: a second model reads the question beside each of the best messages."""

from collections.abc import Sequence

from mindprint.messages.records import Message
from mindprint.ports.reranker import Reranker
from mindprint.text.sentences import passages
from mindprint.text.terms import terms

RERANKED = 25
# The model sees one message alone, so the first ranking, which knows its context, still counts.
_WEIGHT = 0.3
_PASSAGE_CHARACTERS = 800


def score_changes(reranker: Reranker, question: str, messages: Sequence[Message]) -> list[float]:
    """What to add to each message's score. None is negative, so those not read stay below."""
    words = set(terms(question))
    texts = [f"{each.speaker}: {_likeliest_passage(each.text, words)}" for each in messages]
    logits = reranker.scores(question, texts).tolist()
    return [_WEIGHT * (logit - min(logits)) for logit in logits]


def _likeliest_passage(text: str, words: set[str]) -> str:
    found = passages(text, _PASSAGE_CHARACTERS)
    return max(found, key=lambda passage: len(words.intersection(terms(passage))), default="")
