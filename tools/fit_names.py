"""Fits the logistic regression that tells a name from another capitalised word.

python tools/fit_names.py
"""

import numpy as np
from line_examples import examples
from sklearn.linear_model import LogisticRegression

from mindprint.adapters.local.embedder import LocalEmbedder
from mindprint.adapters.local.names import WEIGHTS_FILE


def main() -> None:
    words, classes = zip(*examples("word"), strict=True)
    model = LogisticRegression(C=20, max_iter=2000)
    model.fit(LocalEmbedder().embed(words), [each == "name" for each in classes])
    np.save(WEIGHTS_FILE, np.append(model.coef_, model.intercept_).astype(np.float32))


if __name__ == "__main__":
    main()
