"""Tells a way of deciding from a way of talking."""

from mindprint.adapters.local.lifting.composed import composed_name, is_composed
from mindprint.adapters.local.move_model import move_model
from mindprint.adapters.local.paraphrase import is_readable
from mindprint.patterns.tasks import ClassifyMove, MoveVerdict

# In log odds. In cross-validation, both kinds of error are near 3% here.
_STYLE = -0.4


def solve(task: ClassifyMove) -> MoveVerdict:
    text = task.observation
    if is_composed(text):
        return MoveVerdict(reasoning="It is a trade-off.", kind="move", slug=composed_name(text))
    if is_readable(text) and move_model().style_odds(text) > _STYLE:
        return MoveVerdict(reasoning="It describes how they talk.", kind="style")
    return MoveVerdict(reasoning="It describes how they decide.", kind="move")
