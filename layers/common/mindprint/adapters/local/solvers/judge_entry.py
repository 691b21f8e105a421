"""Whether a later statement repeats an earlier one, replaces it, or leaves it standing."""

from mindprint.adapters.local.embedder import LocalEmbedder
from mindprint.adapters.local.verifier import as_said, change
from mindprint.memory.entries.tasks import ComparedEntry, EntryVerdict, JudgeEntry

# A wrong verdict hides a true entry, and a missed one only leaves two. So it must be sure.
_REPLACES, _REPEATS = 0.85, 0.85
_WORTH_ASKING = 0.6
# Its usual mistake is to take a firm new rule on another subject for a reversal.
_SAME_SUBJECT = 0.55


def solve(task: JudgeEntry) -> EntryVerdict:
    earlier, later = _said(task.earlier), _said(task.later)
    chances = change(earlier, later)
    may_replace = chances["replaces"] >= _WORTH_ASKING
    if chances["replaces"] >= _REPLACES or (may_replace and _share_a_subject(task)):
        return EntryVerdict(reasoning="The later rules the earlier out.", verdict="contradiction")
    if chances["repeats"] >= _REPEATS and change(later, earlier)["repeats"] >= _REPEATS:
        return EntryVerdict(reasoning="They say the same.", verdict="same")
    if may_replace:
        return EntryVerdict(reasoning="The later may rule the earlier out.", verdict="unclear")
    return EntryVerdict(reasoning="Both can hold.", verdict="unrelated")


def _share_a_subject(task: JudgeEntry) -> bool:
    earlier, later = LocalEmbedder().embed([task.earlier.position, task.later.position])
    return bool(earlier @ later >= _SAME_SUBJECT)


def _said(entry: ComparedEntry) -> str:
    position = f"For {entry.context}: {entry.position}" if entry.context else entry.position
    return as_said(" / ".join(filter(None, (position, entry.reasoning))), entry.answering)
