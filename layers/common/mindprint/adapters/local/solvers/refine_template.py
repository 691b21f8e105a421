"""The local engine writes no new wording, so a template stays as it is."""

from mindprint.patterns.tasks import Refinement, RefineTemplate


def solve(task: RefineTemplate) -> Refinement:
    del task
    return Refinement(template=None)
