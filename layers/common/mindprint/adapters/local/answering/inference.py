"""Applies a move to a decision on another subject.

Similarity alone says little here, since a move shares few words with a question. A move applies
when it also tells the options apart: one follows from it and the rest go against it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mindprint.adapters.local.answering.leanings import Leanings, leanings
from mindprint.adapters.local.answering.questions import DO_NOT, is_foreign
from mindprint.adapters.local.answering.weighing import follows, involves
from mindprint.adapters.local.embedder import LocalEmbedder
from mindprint.answers.tasks import Ground

# A logistic regression, with its bias lowered because every pattern gets a try; see docs/ask.md.
_TO_OPTIONS, _TO_DECISION, _GAP, _BIAS = 11.0, 13.0, 0.74, -8.0
_LEAST_GAP, _FULL_GAP = 1.5, 9.0
# An act and its denial fall apart under almost any premise.
_GAP_OF_ANY_DENIAL = 3.0
_LEAST_NEARNESS = 1.5
_MOVES_TRIED, _LEAST_LEAD = 4, 1.0
# A case may be near a question through its subject alone.
_CASE_DISCOUNT = 0.06
# With no options to tell apart, only a question near the move or one of its cases gets it.
_OPEN_SIMILARITY, _OPEN_SLOPE = 0.33, 15.0


@dataclass(frozen=True)
class Inference:
    ground: Ground
    choice: int | None
    bearing: float
    """The log-odds that the move applies."""


def infer(question: str, options: Sequence[str], grounds: Sequence[Ground]) -> Inference | None:
    moves = [each for each in grounds if each.kind == "pattern"]
    if not moves or is_foreign(" ".join([question, *options])):
        return None
    if options:
        near = sorted(((_nearness(e, question, options), e) for e in moves), key=lambda p: -p[0])
        found = [
            _applied(move, nearness, question, options)
            for nearness, move in near[:_MOVES_TRIED]
            if nearness >= _LEAST_NEARNESS
        ]
    else:
        found = [_recalled(move, question) for move in moves]
    best = max(found, key=lambda each: each.bearing, default=None)
    if best is None:
        return None
    # Two moves that pull different ways leave only the lead of the stronger.
    rival = max([0, *(each.bearing for each in found if each.choice != best.choice)])
    lead = best.bearing - rival - (_LEAST_LEAD if rival else 0)
    return replace(best, bearing=lead) if lead > 0 else None


def _nearness(move: Ground, question: str, options: Sequence[str]) -> float:
    embed, leaning = LocalEmbedder().embed, _sides(move)
    parts = embed([move.text, *leaning.towards, *leaning.against, *(move.observations or [])])
    decision = embed([f"{question} {' or '.join(options)}"])[0]
    to_decision = (parts @ decision).max()
    if move.cases:
        to_decision = max(to_decision, (embed(move.cases) @ decision).max() - _CASE_DISCOUNT)
    return float(_TO_OPTIONS * (embed(options) @ parts.T).max() + _TO_DECISION * to_decision)


def _applied(move: Ground, nearness: float, question: str, options: Sequence[str]) -> Inference:
    habit = move.text[0].lower() + move.text[1:]
    shown = follows([(f"{question} They decide: {e}.", f"This person {habit}") for e in options])
    welcome = follows([(move.text, f"I would like this: {each}") for each in options])
    sides = _sides(move)
    chosen = involves(options, sides.towards or [habit])
    passed_over = involves(options, sides.against) if sides.against else -chosen
    scores = (shown + welcome + 1.5 * chosen - passed_over / 2) / 4
    second, best = np.sort([0, *scores] if len(options) == 1 else scores)[-2:]
    gap = min(float(best - second), _FULL_GAP)
    if options[-1] == f"{DO_NOT}{options[0]}":
        gap -= _GAP_OF_ANY_DENIAL
    bearing = nearness + _GAP * gap + _BIAS if gap >= _LEAST_GAP else 0
    return Inference(move, int(scores.argmax()), bearing)


def _sides(move: Ground) -> Leanings:
    """In a move, what comes first is chosen, and a purpose is neither side."""
    text = re.sub(r",? (?:in order to|for the sake of|while|when|until)\b.*", "", move.text)
    return leanings(text.replace(" before ", " rather than "))


def _recalled(move: Ground, question: str) -> Inference:
    wordings = [move.text, *(move.observations or [])]
    vectors = LocalEmbedder().embed([question, *wordings, *(move.cases or [])])
    similarities = vectors[1:] @ vectors[0]
    similarities[len(wordings) :] -= 2 * _CASE_DISCOUNT
    similarity = float(similarities.max())
    return Inference(move, None, _OPEN_SLOPE * (similarity - _OPEN_SIMILARITY))
