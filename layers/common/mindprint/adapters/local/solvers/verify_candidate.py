"""The text is the quote, so it is supported. What is left to find is a remark that overtakes it."""

from mindprint.adapters.local.embedder import LocalEmbedder
from mindprint.adapters.local.memory_lines import PRINCIPAL, relation_chances, unnamed
from mindprint.memory.signals.tasks import Remark, Verification, VerifyCandidate
from mindprint.memory.text.terms import terms

# Below this cosine, a remark that shares no word is not worth the reader's time.
_WORTH_READING = 0.25
# A line is dropped from the first chance of an ending on, and asked about from the second.
_SURELY, _MAYBE = 0.95, 0.3


def solve(task: VerifyCandidate) -> Verification:
    text = unnamed(task.text, task.names)
    readings = [(each, relation_chances(text, each.text)) for each in _related(text, task)]
    if any(each.private and found["same"] >= _MAYBE for each, found in readings):
        return Verification(reasoning="The same matter is marked private.", verdict="private")
    if any(found["ends"] >= _SURELY for _, found in readings):
        return Verification(reasoning="Another remark overtakes it.", verdict="not_current")
    if any(found["ends"] + found["foreign"] >= _MAYBE for _, found in readings):
        return Verification(reasoning="Another remark may overtake it.", verdict="unsure")
    return Verification(reasoning="Nothing overtakes it.", verdict="holds")


def _related(text: str, task: VerifyCandidate) -> list[Remark]:
    remarks = [e.model_copy(update={"text": unnamed(e.text, task.names)}) for e in task.elsewhere]
    texts = [each.replace(PRINCIPAL, "") for each in (text, *(e.text for e in remarks))]
    own, *vectors = LocalEmbedder().embed(texts)
    words = set(terms(texts[0]))
    return [
        each
        for each, vector in zip(remarks, vectors, strict=True)
        if each.is_next or own @ vector >= _WORTH_READING or words.intersection(terms(each.text))
    ]
