"""Trains an adapter that sorts pairs of texts into classes."""

import random
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from adapting import Adapted, one_pass
from torch.nn import functional

from mindprint.adapters.local.embedder import LocalEmbedder
from mindprint.adapters.local.encoder import pair_tokens

Encoded = tuple[list[int], int]
_NEAREST = 6
# What each label is nearest to, as shares of entailment, neutral and contradiction.
_AS_ENTAILMENT = {
    **dict.fromkeys(("yes", "repeats"), (1, 0, 0)),
    **dict.fromkeys(("open", "apart"), (0, 1, 0)),
    **dict.fromkeys(("no", "replaces"), (0, 0, 1)),
    "fits": (0.4, 0.6, 0),
    "breaks": (0, 0.6, 0.4),
}


class Pair(NamedTuple):
    first: str
    second: str
    label: str


def near_strangers(texts: Sequence[str], among: Sequence[str], chance: random.Random) -> list[int]:
    """For each text, one of the nearest in `among`, other than that at its own place."""
    likeness = LocalEmbedder().embed(texts) @ LocalEmbedder().embed(among).T
    np.fill_diagonal(likeness, -1)
    return [int(chance.choice(row)) for row in np.argsort(-likeness)[:, :_NEAREST]]


def train(
    model: Adapted,
    name: str,
    labels: Sequence[str],
    epochs: Sequence[list[Pair]],
    held_out: list[Pair],
    rate: float,
) -> None:
    chance = random.Random(0)
    _start_from_entailment(model, labels)

    def batched(pairs: list[Pair]) -> list[list[Encoded]]:
        encoded = [(pair_tokens(model.tokenizer, a, b), labels.index(c)) for a, b, c in pairs]
        return one_pass(encoded, lambda each: len(each[0]), chance)

    print(Counter(each.label for pairs in epochs for each in pairs))
    model.fit([batch for pairs in epochs for batch in batched(pairs)], partial(_loss, model), rate)
    model.save(name)
    confusion: Counter[tuple[int, int]] = Counter()
    with torch.no_grad():
        for batch in batched(held_out):
            guesses = _scores(model, batch).argmax(-1).tolist()
            confusion.update(zip((label for _, label in batch), guesses, strict=True))
    for row, label in enumerate(labels):
        print(f"{label:>9} read as", {each: confusion[row, at] for at, each in enumerate(labels)})


@torch.no_grad()
def _start_from_entailment(model: Adapted, labels: Sequence[str]) -> None:
    """The head starts as the linear part of the published one, which saves many steps."""
    published = model.published["classifier.weight"] @ model.published["pooler.dense.weight"] / 2
    shares = np.array([_AS_ENTAILMENT[each] for each in labels], dtype=np.float32)
    model.head.weight[:] = torch.from_numpy(shares @ published / 2)


def _scores(model: Adapted, batch: list[Encoded]) -> torch.Tensor:
    return model.head(model([tokens for tokens, _ in batch])[0][:, 0])


def _loss(model: Adapted, batch: list[Encoded]) -> torch.Tensor:
    return functional.cross_entropy(_scores(model, batch), torch.tensor([e[1] for e in batch]))
