"""Fits the local engine's classifiers for lines and headings of memory files.

Run `python tools/fit_memory_lines.py` after changing memory_lines.txt or the features.
"""

import re
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score

from mindprint.adapters.local.memory_lines import WEIGHTS, features

_INVERSE_PENALTY = 20


def main() -> None:
    text = Path(__file__).with_name("memory_lines.txt").read_text(encoding="utf-8")
    sections = re.findall(r"^\[(\w+) (\w+)\]\n([^\[]+)", text, re.MULTILINE)
    fitted = {}
    for head in ("line", "heading"):
        examples = [
            (line, name)
            for its_head, name, lines in sections
            if its_head == head
            for line in lines.strip().splitlines()
        ]
        rows, names = features([line for line, _ in examples]), [name for _, name in examples]
        model = LogisticRegression(C=_INVERSE_PENALTY, max_iter=2000)
        folds = StratifiedKFold(5, shuffle=True, random_state=0)
        accuracy = cross_val_score(model, rows, names, cv=folds).mean()
        print(f"{head}: {len(names)} examples, {accuracy:.0%} right in cross-validation")
        model.fit(rows, names)
        fitted[f"{head}_classes"] = model.classes_
        fitted[f"{head}_weights"] = np.vstack([model.coef_.T, model.intercept_]).astype("<f4")
    np.savez_compressed(WEIGHTS, **fitted)


if __name__ == "__main__":
    main()
