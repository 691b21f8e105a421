"""Judges whether a statement is about the same thing as a known one. In doubt it is a repeat."""

from mindprint.adapters.local.embedder import LocalEmbedder
from mindprint.adapters.local.memory_lines import PRINCIPAL, relation_chances, unnamed
from mindprint.memory.signals.tasks import JudgeRepeat, Repeat

# A repeat that is published costs more than a new statement that is held back.
_LIKELY_ENOUGH = 0.3
# A fact and a want often share a subject, but a graph may also hold a fact as a signal.
_IF_OF_ANOTHER_KIND = 0.85
# Below this cosine, a statement is not worth the reader's time.
_WORTH_READING = 0.2


def solve(task: JudgeRepeat) -> Repeat:
    new, *known = (unnamed(each.text, task.names) for each in (task.new, *task.known))
    own, *vectors = LocalEmbedder().embed([each.replace(PRINCIPAL, "") for each in (new, *known)])
    for place, (old, vector) in enumerate(zip(known, vectors, strict=True)):
        is_of_one_kind = task.known[place].kind in (None, task.new.kind)
        needed = _LIKELY_ENOUGH if is_of_one_kind else _IF_OF_ANOTHER_KIND
        if own @ vector >= _WORTH_READING and _chance_of_repeat(new, old) >= needed:
            return Repeat(reasoning="It says the same.", repeats=place)
    return Repeat(reasoning="It is new.", repeats=None)


def _chance_of_repeat(new: str, old: str) -> float:
    return (relation_chances(new, old)["same"] + relation_chances(old, new)["same"]) / 2
