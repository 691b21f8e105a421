"""Tells by meaning what a line, a heading or a word of a memory file is, and what repeats what.

Small logistic regressions over the local models, fitted by tools/fit_memory_lines.py.
"""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from mindprint.adapters.local.embedder import LocalEmbedder
from mindprint.adapters.local.entailment import CONTRADICTION, ENTAILMENT, probabilities
from mindprint.ports.embedder import Vectors
from mindprint.signals.checks.own_wording import is_want_heading, subject_terms
from mindprint.signals.checks.phrasing import DOUBT, WANT, main_clause

WEIGHTS = Path(__file__).with_name("memory_lines.npz")
Head = Literal["line", "heading", "word", "pair"]
PAIR = " || "
# An embedding is mostly about topic, so how a line opens and is phrased get columns of their own.
_OPENING_WEIGHT, _PHRASING_WEIGHT = 0.6, 0.4
_OPENING_WORDS = 2
PROFILE_FRAME = re.compile(
    r"""(?:speaks?|fluent|lives?\ in|(?:is\ )?based\ in|works?\ (?:as|at|on|in|for)|(?:co-?)?founded
    | studie[sd]|teach(?:es)?|researches|speciali[sz]es?|volunteers|mentors|plays|leads
    | (?:holds|runs|owns)\ an?|builds
    | is\ (?:building|developing|writing|working\ on)|has\ been\ (?:building|developing|working)
    | (?:is\ )?(?:looking\ for(?!\ (?:the|her|his|my)\ )|seeking|hiring)
    | (?:wants|needs)\ (?:[\w-]+\ ){1,4}who|(?:restore|advise|design|write|maintain|manage|develop
    |organi[sz]e|host|edit|translate|perform|sing|paint|grow|breed|consult|invest|produce|direct
    |compose|repair|chair|knit|collect|practi[sc]e|illustrate|curate|compete|train)s|coaches
    |seeks|needs\ (?:an?|someone)
    | (?:wants|hopes|would\ (?:like|love))\ (?:intro\w*|to\ (?:meet|find|connect|hire|collaborate))
    | (?:role|job|occupation|location|skills|expertise|languages|interests|hobbies
        |education
        |school|university|company|employer|background|projects?|research|focus|into)(?=:))\b""",
    re.IGNORECASE | re.VERBOSE,
)
_QUALIFIER = re.compile(r" (?:for|who|that|with|to|in|at|on|from) ")


def chances(head: Head, texts: Sequence[str]) -> list[dict[str, float]]:
    """For each text, the chance of each class that tools/memory_lines.txt has for this head."""
    if not texts:
        return []
    weights, classes = _fitted()[f"{head}_weights"], _fitted()[f"{head}_classes"].tolist()
    raised = np.exp(features(head, texts) @ weights[:-1] + weights[-1])
    return [dict(zip(classes, (row / row.sum()).tolist(), strict=True)) for row in raised]


def features(head: Head, texts: Sequence[str]) -> Vectors:
    if head == "pair":
        return np.array([_pair(*text.split(PAIR, 1)) for text in texts], dtype=np.float32)
    whole = LocalEmbedder().embed([text.rstrip(".") for text in texts])
    if head != "line":
        return whole
    openings = LocalEmbedder().embed(list(map(_opening, texts)))
    cues = [(WANT.search(main_clause(t)), DOUBT.search(t), PROFILE_FRAME.match(t)) for t in texts]
    phrasing = np.array([list(map(bool, row)) for row in cues], dtype=np.float32)
    return np.hstack([whole, _OPENING_WEIGHT * openings, _PHRASING_WEIGHT * phrasing])


def gist(text: str) -> str:
    """Of a want, only what is wanted: "looking for" makes any two of them alike."""
    lead, colon, value = text.partition(": ")
    text = value if colon and is_want_heading(lead) else text
    want = WANT.search(text)
    rest = re.sub(r"^[:\s]*(?:to )?(?:find |hire )?", "", text[want.end() :]) if want else text
    return (rest or text).rstrip(".")


def _opening(text: str) -> str:
    label, colon, _ = text.partition(": ")
    return label if colon else " ".join(text.split()[:_OPENING_WORDS])


def _pair(first: str, second: str) -> list[float]:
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


@cache
def _fitted() -> dict[str, Any]:
    with np.load(WEIGHTS) as stored:
        return dict(stored)
