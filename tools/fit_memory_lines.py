"""Fits the local engine's classifiers for lines and headings of memory files.

Run `python tools/fit_memory_lines.py` after changing memory_lines.txt or the features.
"""

import re
from pathlib import Path
from typing import get_args

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score

from mindprint.adapters.local.memory_lines import WEIGHTS, Head, features

_INVERSE_PENALTY = 20
_CHOICES = re.compile(r"\{(.*?)\}")


def expanded(line: str) -> list[str]:
    groups = [each.split("|") for each in _CHOICES.findall(line)]
    shape = " ".join(_CHOICES.sub("{}", line).split())
    turns = range(max(map(len, groups), default=1))
    return [shape.format(*(group[turn % len(group)] for group in groups)) for turn in turns]


def main() -> None:
    text = Path(__file__).with_name("memory_lines.txt").read_text(encoding="utf-8")
    sections = re.findall(r"^\[(\w+) (\w+)\]\n([^\[]+)", text, re.MULTILINE)
    fitted = {}
    for head in get_args(Head):
        examples = [
            (example, name)
            for its_head, name, lines in sections
            if its_head == head
            for line in lines.strip().splitlines()
            for example in expanded(line)
        ]
        rows = features(head, [example for example, _ in examples])
        names = [name for _, name in examples]
        model = LogisticRegression(C=_INVERSE_PENALTY, max_iter=2000)
        folds = StratifiedKFold(5, shuffle=True, random_state=0)
        accuracy = cross_val_score(model, rows, names, cv=folds).mean()
        print(f"{head}: {len(names)} examples, {accuracy:.0%} right in cross-validation")
        model.fit(rows, names)
        weights = np.vstack([model.coef_.T, model.intercept_])
        if len(model.classes_) == 2:  # scikit-learn keeps only the second class's column.
            weights = np.hstack([0 * weights, weights])
        fitted[f"{head}_classes"], fitted[f"{head}_weights"] = model.classes_, weights.astype("<f4")
    np.savez_compressed(WEIGHTS, **fitted)


if __name__ == "__main__":
    main()
