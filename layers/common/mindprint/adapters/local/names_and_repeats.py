"""Whether a word is a name, and whether two lines of a memory file say the same.

Logistic regressions over the local models, fitted by tools/fit_names_and_repeats.py.
"""

import re
from functools import cache
from pathlib import Path

import numpy as np

from mindprint.adapters.local.embedder import LocalEmbedder
from mindprint.adapters.local.entailment import CONTRADICTION, ENTAILMENT, probabilities
from mindprint.ports.embedder import Vectors
from mindprint.signals.checks.own_wording import is_want_heading, subject_terms
from mindprint.signals.checks.phrasing import WANT

WEIGHTS = Path(__file__).with_name("names_and_repeats.npz")
_QUALIFIER = re.compile(r" (?:for|who|that|with|to|in|at|on|from) ")


def chance_of_name(word: str) -> float:
    return _chance("name", LocalEmbedder().embed([word])[0])


def chance_of_repeat(first: str, second: str) -> float:
    return _chance("repeat", np.array(pair_features(first, second), dtype=np.float32))


def gist(text: str) -> str:
    """Of a want, only what is wanted: "looking for" makes any two of them alike."""
    lead, colon, value = text.partition(": ")
    text = value if colon and is_want_heading(lead) else text
    want = WANT.search(text)
    rest = re.sub(r"^[:\s]*(?:to )?(?:find |hire )?", "", text[want.end() :]) if want else text
    return (rest or text).rstrip(".")


def pair_features(first: str, second: str) -> list[float]:
    one, other = gist(first), gist(second)
    is_want = (one, other) != (first.rstrip("."), second.rstrip("."))
    heads = [_QUALIFIER.split(each)[0] if is_want else each for each in (one, other)]
    vectors = LocalEmbedder().embed([one, other, *heads])
    told = [subject_terms(each) for each in (one, other)]
    sentences = [_as_sentence(each, is_want) for each in (one, other)]
    judged = probabilities([(sentences[0], sentences[1]), (sentences[1], sentences[0])])
    return [
        float(vectors[0] @ vectors[1]),
        float(vectors[2] @ vectors[3]),
        len(told[0] & told[1]) / max(min(map(len, told)), 1),
        float(judged[:, ENTAILMENT].max()),
        float(judged[:, CONTRADICTION].max()),
    ]


def _as_sentence(text: str, is_want: bool) -> str:
    if is_want:
        return f"This person is looking for: {text}."
    has_verb = re.match(r"(?i)(?:is|has|was|\w+(?:[^s]s|ed))\b(?!:)", text)
    return f"This person {text[0].lower()}{text[1:]}." if has_verb else f"This person: {text}."


def _chance(name: str, features: Vectors) -> float:
    weights = _fitted()[name]
    return float(1 / (1 + np.exp(-(features @ weights[:-1] + weights[-1]))))


@cache
def _fitted() -> dict[str, Vectors]:
    with np.load(WEIGHTS) as stored:
        return dict(stored)
