"""Fit the local stance judge and style classifier to the `fit` split of seeds/labelled/.

    python tools/fit_move_model.py

It takes about ten minutes on one core, and prints cross-validated figures. The `held_out` split is
never read here: `python -m benchmarks.patterns` measures on it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from mindprint.adapters.local import move_model as local
from mindprint.matching.labelled import labelled_moves, labelled_tics
from mindprint.ports.embedder import normalised

FOLDS = 3
# A move's texts, in order: three plain wordings, three oblique ones and two opposites.
PLAIN, OBLIQUE, OPPOSITE, TEXTS = (0, 1, 2), (3, 4, 5), (6, 7), 8
DAMPED_DIRECTIONS, SHRINKAGE, STRESS = 128, 4, 0.5
# The judge's odds are those of a catalogue with this many moves.
CATALOGUE = 30


@dataclass
class Examples:
    meanings: np.ndarray
    """By move, then by text."""
    fold: np.ndarray
    """By move. A family is never split."""
    tics: np.ndarray
    pairs: np.ndarray
    """Two places among all the texts."""
    readings: np.ndarray

    @property
    def stances(self) -> np.ndarray:
        move, is_opposite = self.pairs // TEXTS, self.pairs % TEXTS >= OPPOSITE[0]
        within = np.where(is_opposite[:, 0] == is_opposite[:, 1], local.ALIGNED, local.OPPOSING)
        return np.where(move[:, 0] == move[:, 1], within, local.UNRELATED)

    def pairs_among(self, moves: np.ndarray) -> np.ndarray:
        return moves[self.pairs // TEXTS].all(axis=1)


def read_examples() -> Examples:
    moves = labelled_moves("fit")
    texts = [text for each in moves for text in (*each.wordings, *each.oblique, *each.opposites)]
    flat = local.meanings_of(texts)
    meanings = flat.reshape(len(moves), TEXTS, -1)
    families = list(dict.fromkeys(each.family for each in moves))
    varied = (PLAIN[0], *OBLIQUE)
    pairs = sorted(
        {
            *(p for m in range(0, len(texts), TEXTS) for p in combinations(range(m, m + TEXTS), 2)),
            *near_misses(flat, (*varied, *OPPOSITE), varied, 4),
            *near_misses(fit_metric(meanings).project(flat), (*PLAIN, OPPOSITE[0]), PLAIN, 3),
        }
    )
    return Examples(
        meanings=meanings,
        fold=np.array([families.index(each.family) % FOLDS for each in moves]),
        tics=local.meanings_of([each.text for each in labelled_tics("fit")]),
        pairs=np.array(pairs),
        readings=np.array([local.reading(texts[first], texts[second]) for first, second in pairs]),
    )


def near_misses(
    vectors: np.ndarray, of: Sequence[int], among: Sequence[int], count: int
) -> Iterator[tuple[int, int]]:
    """Each text with its nearest in other moves: the only unrelated pairs that a judge meets."""
    move, kind = np.divmod(np.arange(len(vectors)), TEXTS)
    for place in np.flatnonzero(np.isin(kind, of)):
        others = np.flatnonzero(np.isin(kind, among) & (move != move[place]))
        for other in others[np.argsort(-vectors[others] @ vectors[place])[:count]]:
            yield min(place, other), max(place, other)


def fit_metric(meanings: np.ndarray) -> local.Metric:
    """Whitens, with shrinkage, the spread of wordings within a move."""
    width = meanings.shape[-1]
    centre = meanings.mean(axis=(0, 1))
    spread = (meanings - meanings.mean(axis=1, keepdims=True)).reshape(-1, width)
    variances, directions = np.linalg.eigh(spread.T @ spread)
    kept = 1 / np.sqrt(1 + variances / variances.mean() / SHRINKAGE)
    damped = (directions * np.sqrt(np.maximum(1 - kept, 0))).T[-DAMPED_DIRECTIONS:]
    centres = local.Metric(centre, damped, np.empty((0, width))).project(meanings.mean(axis=1))
    return local.Metric(centre, damped, STRESS * normalised(centres))


def fit_linear(
    inputs: np.ndarray, labels: np.ndarray, strength: float, weights: np.ndarray | None = None
) -> np.ndarray:
    """A logistic regression on standardised inputs, as a map on the raw ones."""
    mean, scale = inputs.mean(axis=0), inputs.std(axis=0)
    scale = np.maximum(scale, 0.05 * np.median(scale))  # A few dimensions never vary.
    fitted = LogisticRegression(C=strength, max_iter=500).fit(
        (inputs - mean) / scale, labels, weights
    )
    slopes = (fitted.coef_ / scale).T
    return np.vstack([slopes, fitted.intercept_ - mean @ slopes]).squeeze()


def fit_probe(examples: Examples, moves: np.ndarray) -> np.ndarray:
    chosen = examples.pairs_among(moves)
    return fit_linear(examples.readings[chosen], examples.stances[chosen], 0.003)


def fit_style(moves: np.ndarray, tics: np.ndarray) -> np.ndarray:
    moves = moves.reshape(-1, moves.shape[-1])
    is_tic = np.arange(len(moves) + len(tics)) >= len(moves)
    balance = np.where(is_tic, len(moves) / len(tics), 1)
    return fit_linear(np.vstack([moves, tics]), is_tic, 0.003, balance)


def fit_without(examples: Examples, fold: int | None) -> tuple[local.Metric, np.ndarray]:
    moves = examples.fold != fold
    return fit_metric(examples.meanings[moves]), fit_probe(examples, moves)


def fit_stance(examples: Examples) -> np.ndarray:
    """Fitted to scores from models that had not seen the move, as they will be in use."""
    inputs = np.zeros((len(examples.pairs), 4))
    strangers = []
    for fold in range(FOLDS):
        metric, probe = fit_without(examples, fold)
        places = metric.project(examples.meanings.reshape(-1, examples.meanings.shape[-1]))
        cosines = places @ places.T
        unseen = examples.fold[examples.pairs[:, 0] // TEXTS] == fold
        inputs[unseen, :3] = local.linear(examples.readings[unseen], probe)
        inputs[unseen, 3] = cosines[*examples.pairs[unseen].T]
        move = np.arange(len(places)) // TEXTS
        held = examples.fold[move] == fold
        strangers.append(cosines[np.outer(held, held) & (move[:, None] != move)])
    stances, likeness = examples.stances, inputs[:, 3]
    weights = prevalence(likeness, stances, np.concatenate(strangers))
    met = likeness >= local.LEAST_LIKENESS
    stance = fit_linear(inputs[met], stances[met], 1, weights[met])

    odds, related = local.linear(inputs, stance), stances != local.UNRELATED
    together = np.logaddexp(*odds[:, :2].T) - odds[:, local.UNRELATED]
    print(f"One kind of decision, among near misses: AUC {roc_auc_score(related, together):.3f}")
    print(f"Same way or opposite: {np.mean(odds[related, :2].argmax(1) == stances[related]):.1%}")
    return stance


def prevalence(likeness: np.ndarray, stances: np.ndarray, strangers: np.ndarray) -> np.ndarray:
    """Weights that undo the choice of near misses, so that the odds are a real catalogue's."""
    edges = np.arange(local.LEAST_LIKENESS, 0.55, 0.05)
    band, unrelated = np.digitize(likeness, edges), stances == local.UNRELATED
    share = np.bincount(np.digitize(strangers, edges), minlength=len(edges) + 1) / len(strangers)
    drawn = np.bincount(band[unrelated], minlength=len(share))
    expected = share * (~unrelated).sum() * CATALOGUE
    return np.where(unrelated, (expected / np.maximum(drawn, 1))[band], 1)


def report_style(examples: Examples) -> None:
    rejected, let_in = [], []
    tic_fold = np.arange(len(examples.tics)) % FOLDS
    for fold in range(FOLDS):
        moves, tics = examples.fold == fold, tic_fold == fold
        style = fit_style(examples.meanings[~moves], examples.tics[~tics])
        rejected += [*(local.linear(examples.meanings[moves], style) > 0).ravel()]
        let_in += [*(local.linear(examples.tics[tics], style) <= 0)]
    print(f"Moves rejected as style: {np.mean(rejected):.1%}. Tics let in: {np.mean(let_in):.1%}")


def main() -> None:
    examples = read_examples()
    report_style(examples)
    metric, probe = fit_without(examples, None)
    np.savez_compressed(
        local.WEIGHTS_FILE,
        **{name: array.astype(np.float16) for name, array in asdict(metric).items()},
        probe=probe.astype(np.float32),
        stance=fit_stance(examples).astype(np.float32),
        style=fit_style(examples.meanings, examples.tics).astype(np.float32),
    )


if __name__ == "__main__":
    main()
