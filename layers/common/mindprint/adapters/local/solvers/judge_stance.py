"""Whether two described moves are one move, its opposite, or neither."""

from mindprint.adapters.local.embedder import LocalEmbedder
from mindprint.adapters.local.entailment import CONTRADICTION, ENTAILMENT, probabilities
from mindprint.adapters.local.lifting.composed import composed_stance
from mindprint.patterns.tasks import JudgeStance, Stance, StanceVerdict


def solve(task: JudgeStance) -> StanceVerdict:
    if stance := composed_stance(task.pattern, task.observation):
        return StanceVerdict(reasoning="Compared by what each weighs.", stance=stance)
    return StanceVerdict(reasoning="Compared by entailment.", stance=_by_entailment(task))


def _by_entailment(task: JudgeStance) -> Stance:
    first, second = LocalEmbedder().embed([task.pattern, task.observation])
    cosine = float(first @ second)
    known, new = f"This person: {task.pattern}", f"This person: {task.observation}"
    both_ways = probabilities([(known, new), (new, known)])
    if both_ways[:, CONTRADICTION].min() > 0.9:
        return "opposing" if cosine > 0.45 else "unrelated"
    if both_ways[:, ENTAILMENT].max() > 0.5 and cosine > 0.3:
        return "aligned"
    return "unsure" if cosine > 0.6 else "unrelated"
