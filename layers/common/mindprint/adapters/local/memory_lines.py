"""Tells by meaning what a line or a heading of a memory file is.

`tools/fit_line_adapter.py` trains it.
"""

from collections.abc import Sequence

import numpy as np

from mindprint.adapters.local import mpnet
from mindprint.adapters.local.adapter_weights import head_scores

_OF_LINES = ("fact", "want", "vague", "sensitive", "other")
_OF_HEADINGS = ("own", "others", "agent")
CLASSES = (*_OF_LINES, *_OF_HEADINGS)


def line_chances(lines: Sequence[str]) -> list[dict[str, float]]:
    return _chances(list(map(as_line, lines)), _OF_LINES)


def heading_chances(headings: Sequence[str]) -> list[dict[str, float]]:
    """Whom or what each section is about."""
    return _chances(list(map(as_heading, headings)), _OF_HEADINGS)


def as_line(text: str) -> str:
    return text.rstrip(".")


def as_heading(text: str) -> str:
    return f"## {text}"


def _chances(texts: list[str], classes: tuple[str, ...]) -> list[dict[str, float]]:
    if not texts:
        return []
    raised = np.exp(
        head_scores("lines", mpnet.meanings("lines", texts))[:, list(map(CLASSES.index, classes))]
    )
    return [dict(zip(classes, (row / row.sum()).tolist(), strict=True)) for row in raised]
