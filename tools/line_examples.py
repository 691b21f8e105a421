"""The model-written, model-labelled examples in tools/memory_lines/.

They are parts of memory files, with their subjects left off. "[name]" opens a class. In an example,
{a|b} stands for each choice in turn, and several in a line advance together.
"""

import re
from pathlib import Path

_CHOICES = re.compile(r"\{(.*?)\}")


def examples(head: str) -> list[tuple[str, str]]:
    """Each with its class."""
    text = (Path(__file__).parent / "memory_lines" / f"{head}.txt").read_text(encoding="utf-8")
    return [
        (example, name)
        for name, lines in re.findall(r"^\[(\w+)\]\n([^\[]+)", text, re.MULTILINE)
        for line in lines.strip().splitlines()
        for example in _expanded(line)
    ]


def _expanded(line: str) -> list[str]:
    groups = [each.split("|") for each in _CHOICES.findall(line)]
    shape = " ".join(_CHOICES.sub("{}", line).split())
    turns = range(max(map(len, groups), default=1))
    return [shape.format(*(group[turn % len(group)] for group in groups)) for turn in turns]
