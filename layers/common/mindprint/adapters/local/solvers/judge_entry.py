"""Positions are the same if one entails the other, and at odds if each contradicts the other."""

import re

from mindprint.adapters.local.embedder import LocalEmbedder
from mindprint.adapters.local.entailment import CONTRADICTION, ENTAILMENT, probabilities
from mindprint.entries.tasks import EntryVerdict, JudgeEntry
from mindprint.text.terms import terms

_SURE = 0.9
# The entailment model calls any two statements about different things a contradiction, and a
# wrong one retires a true entry. So the positions must be about the very same thing.
_SAME_MATTER = 0.7
_QUALIFIER = re.compile(r"\b(?:for|when|during|in|on|at|with|if)((?: [\w'-]+){1,3})", re.IGNORECASE)


def solve(task: JudgeEntry) -> EntryVerdict:
    known, new = task.known.position, task.new.position
    first, second = LocalEmbedder().embed([known, new])
    if first @ second < _SAME_MATTER:
        return EntryVerdict(reasoning="They are about different things.", verdict="unrelated")
    if _is_qualified_apart(known, new) and _is_qualified_apart(new, known):
        return EntryVerdict(reasoning="They are for different cases.", verdict="unrelated")
    both_ways = probabilities([(known, new), (new, known)])
    if both_ways[:, ENTAILMENT].max() >= _SURE:
        return EntryVerdict(reasoning="One follows from the other.", verdict="same")
    if both_ways[:, CONTRADICTION].min() >= _SURE:
        return EntryVerdict(reasoning="Each rules the other out.", verdict="contradiction")
    return EntryVerdict(reasoning="Both can hold.", verdict="unrelated")


def _is_qualified_apart(position: str, other: str) -> bool:
    """Whether it names a case ("for prototypes") that the other does not mention."""
    known = set(terms(other))
    cases = (terms(found[1])[:1] for found in _QUALIFIER.finditer(position))
    return any(case and known.isdisjoint(case) for case in cases)
