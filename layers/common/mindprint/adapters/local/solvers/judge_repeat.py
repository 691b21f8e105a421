"""A repeat is very near in meaning, or fairly near and implied. In doubt it is a repeat."""

import re

from mindprint.adapters.local.embedder import LocalEmbedder
from mindprint.adapters.local.entailment import ENTAILMENT, probabilities
from mindprint.signals.checks.own_wording import is_vague, subject_terms
from mindprint.signals.checks.phrasing import WANT
from mindprint.signals.checks.subjects import Person, without_subject
from mindprint.signals.tasks import JudgeRepeat, Repeat, Statement

_ALIKE, _NEAR, _RELATED = 0.74, 0.55, 0.35
_IMPLIED = 0.6


def solve(task: JudgeRepeat) -> Repeat:
    person = Person(frozenset(task.names))
    new, *known = (_gist(each, person) for each in (task.new, *task.known))
    own, *vectors = LocalEmbedder().embed([new, *known])
    for place, (other, vector) in enumerate(zip(task.known, vectors, strict=True)):
        is_of_a_kind = other.kind in (None, task.new.kind) or not (
            WANT.search(other.text) or WANT.search(task.new.text)
        )
        if is_of_a_kind and _repeats(task.new, new, other, known[place], float(own @ vector)):
            return Repeat(reasoning="It says the same.", repeats=place)
    return Repeat(reasoning="It is new.", repeats=None)


def _gist(statement: Statement, person: Person) -> str:
    """Of a want, only what is wanted: "looking for" makes any two of them alike."""
    text = without_subject(statement.text, person).rstrip(".")
    want = WANT.search(text) if statement.kind != "premise" else None
    rest = text[want.end() :] if want else text
    return re.sub(r"^[:\s]*(?:to )?(?:find |hire )?", "", rest) or text


def _repeats(new: Statement, gist: str, old: Statement, old_gist: str, similarity: float) -> bool:
    told, known = subject_terms(gist), subject_terms(old_gist)
    shared = told & known
    if old.kind == "signal" and is_vague(old.text):
        return is_vague(new.text) and similarity >= _RELATED
    is_contained = shared and len(shared) >= 0.75 * min(len(told), len(known))
    if is_contained and (len(shared) > 1 or similarity >= _RELATED):
        return True
    if similarity >= _ALIKE or (similarity >= _NEAR and len(shared) >= 2):
        return True
    if similarity < _RELATED:
        return False
    first, second = (_as_sentence(each, new.kind == "signal") for each in (old_gist, gist))
    implied = probabilities([(first, second), (second, first)])[:, ENTAILMENT]
    return bool(implied.max() >= _IMPLIED)


def _as_sentence(gist: str, is_want: bool) -> str:
    if is_want:
        return f"This person is looking for: {gist}."
    has_verb = re.match(r"(?i)(?:is|has|was|\w+(?:[^s]s|ed))\b(?!:)", gist)
    return f"This person {gist[0].lower()}{gist[1:]}." if has_verb else f"This person: {gist}."
