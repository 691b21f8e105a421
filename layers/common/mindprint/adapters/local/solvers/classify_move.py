"""Tells a way of deciding from a way of talking."""

import re

from mindprint.patterns.tasks import ClassifyMove, MoveVerdict

_STYLE = re.compile(r"\b(?:metaphor|analog|emoji|tone|joke|anecdote|stor(?:y|ies)|phras)", re.I)


def solve(task: ClassifyMove) -> MoveVerdict:
    if _STYLE.search(task.observation):
        return MoveVerdict(reasoning="It describes how they talk.", kind="style")
    return MoveVerdict(reasoning="It describes how they decide.", kind="move")
