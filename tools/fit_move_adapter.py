"""Trains the adapter that brings a move's wordings and opposites together, and flags style.

    python tools/fit_move_adapter.py

See tools/adapting.py for what it needs. It takes about five minutes on two cores. Run
fit_stance_adapter.py after it.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby

import torch
from adapting import Adapted
from move_examples import TEXTS, catalogues, texts_of, tics
from torch.nn.functional import softplus

from mindprint.adapters.local.adapter_weights import adapter_file
from mindprint.adapters.local.mpnet import MODEL
from mindprint.adapters.local.subjects import without_subject

EPOCHS, MOVES_A_BATCH, TICS_A_BATCH = 2, 18, 16
TEMPERATURE = 0.07


@dataclass(frozen=True)
class Batch:
    moves: list[str]
    """Every text of each move in turn."""
    tics: list[str]


def batches(chance: random.Random) -> Iterator[Batch]:
    """Whole families of one catalogue, so that each move meets its near misses and no twin."""
    all_tics = tics("train")
    for catalogue in catalogues("train"):
        families = [list(moves) for _, moves in groupby(catalogue, lambda each: each.family)]
        chance.shuffle(families)
        moves = [each for family in families for each in family]
        for start in range(0, len(moves), MOVES_A_BATCH):
            texts = [text for each in moves[start:][:MOVES_A_BATCH] for text in texts_of(each)]
            yield Batch(list(map(without_subject, texts)), chance.sample(all_tics, TICS_A_BATCH))


def loss(model: Adapted, batch: Batch) -> torch.Tensor:
    meanings, count = model.meanings([*batch.moves, *batch.tics]), len(batch.moves)
    likeness = meanings[:count] @ meanings[:count].T / TEMPERATURE
    owners = torch.arange(count) // TEXTS
    is_one_move = owners[:, None] == owners
    rivals = likeness.masked_fill(is_one_move, -torch.inf).logsumexp(dim=1, keepdim=True)
    apart = softplus(rivals - likeness)[is_one_move & ~torch.eye(count, dtype=torch.bool)]
    style = model.scores(meanings)
    return apart.mean() + softplus(style[:count]).mean() + softplus(-style[count:]).mean()


def main() -> None:
    chance, model = random.Random(0), Adapted(MODEL, outputs=1)
    epochs = [list(batches(chance)) for _ in range(EPOCHS)]
    shuffled = [batch for epoch in epochs for batch in chance.sample(epoch, len(epoch))]
    model.fit(shuffled, partial(loss, model))
    model.save(adapter_file("moves"))


if __name__ == "__main__":
    main()
