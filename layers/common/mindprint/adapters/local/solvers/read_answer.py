"""Which statements a free-text answer agrees with, and which it denies."""

from mindprint.adapters.local.entailment import CONTRADICTION, ENTAILMENT, probabilities
from mindprint.probes.tasks import ReadAnswer, Reading


def solve(task: ReadAnswer) -> Reading:
    rows = probabilities([(task.answer, each.text) for each in task.statements])
    numbers = [each.number for each in task.statements]
    return Reading(
        reasoning="Compared by entailment.",
        agrees_with=[n for n, row in zip(numbers, rows, strict=True) if row[ENTAILMENT] > 0.5],
        rules_out=[n for n, row in zip(numbers, rows, strict=True) if row[CONTRADICTION] > 0.99],
    )
