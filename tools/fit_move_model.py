"""Weighs the two adapted models into the stance judge's odds, on moves that neither has seen.

    python tools/fit_move_model.py

It takes about two minutes on two cores.
"""

import numpy as np
from move_examples import catalogues, texts_of, tics
from move_pairs import Pair, pairs_of
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from mindprint.adapters.local import move_model as local

PAIRS_DRAWN = 6


def fit(pairs: list[Pair]) -> np.ndarray:
    inputs = np.array([[*local.reading(*each.texts), each.likeness] for each in pairs])
    stances, weights = [each.stance for each in pairs], [each.weight for each in pairs]
    fitted = LogisticRegression(C=10, max_iter=500).fit(inputs, stances, weights)
    return np.vstack([fitted.coef_.T, fitted.intercept_]).astype(np.float32)


def report_stances(pairs: list[Pair]) -> None:
    odds = np.array([local.stance_odds(*each.texts, each.likeness) for each in pairs])
    stances = np.array([each.stance for each in pairs])
    related = stances != local.UNRELATED
    together = np.logaddexp(*odds[:, :2].T) - odds[:, local.UNRELATED]
    print(f"One kind of decision, among near misses: AUC {roc_auc_score(related, together):.3f}")
    print(f"Same way or opposite: {np.mean(odds[related, :2].argmax(1) == stances[related]):.1%}")


def report_style() -> None:
    moves = [text for each in catalogues("calibrate") for move in each for text in texts_of(move)]
    of_moves, of_tics = (np.array([*map(local.style_odds, t)]) for t in (moves, tics("calibrate")))
    for odds in (-2, -1.5, -1, 0):
        rejected, let_in = np.mean(of_moves > odds), np.mean(of_tics <= odds)
        print(f"Style above {odds}: moves rejected {rejected:.1%}, tics let in {let_in:.1%}")


def main() -> None:
    pairs = pairs_of("calibrate", PAIRS_DRAWN)
    np.save(local.WEIGHTS_FILE, fit(pairs))
    report_stances(pairs)
    report_style()


if __name__ == "__main__":
    main()
