"""Fits the local engine's two small classifiers: is a word a name, and do two lines say the same.

python tools/fit_names_and_repeats.py
"""

import numpy as np
from line_examples import examples
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score

from mindprint.adapters.local.embedder import LocalEmbedder
from mindprint.adapters.local.names_and_repeats import WEIGHTS, pair_features

_INVERSE_PENALTY = 20


def fit(rows: np.ndarray, labels: list[bool]) -> np.ndarray:
    model = LogisticRegression(C=_INVERSE_PENALTY, max_iter=2000)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    accuracy = cross_val_score(model, rows, labels, cv=folds).mean()
    print(f"{len(labels)} examples, {accuracy:.0%} right in cross-validation")
    model.fit(rows, labels)
    return np.append(model.coef_, model.intercept_).astype(np.float32)


def main() -> None:
    words, pairs = examples("word"), examples("pair")
    np.savez_compressed(
        WEIGHTS,
        name=fit(LocalEmbedder().embed([w for w, _ in words]), [k == "name" for _, k in words]),
        repeat=fit(
            np.array([pair_features(*pair.split(" || ")) for pair, _ in pairs]),
            [kind == "same" for _, kind in pairs],
        ),
    )


if __name__ == "__main__":
    main()
