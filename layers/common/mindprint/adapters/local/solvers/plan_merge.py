"""Flags style. It proposes no umbrella move, since that would take words of its own."""

from mindprint.adapters.local.solvers import classify_move
from mindprint.patterns.tasks import ClassifyMove, MergePlan, PlanMerge, Rhetorical


def solve(task: PlanMerge) -> MergePlan:
    verdicts = {
        each.slug: classify_move.solve(ClassifyMove(observation=each.template))
        for each in task.patterns
        if not each.protected
    }
    rhetorical = [
        Rhetorical(reasoning=verdict.reasoning, slug=slug)
        for slug, verdict in verdicts.items()
        if verdict.kind == "style"
    ]
    return MergePlan(groups=[], rhetorical=rhetorical)
