"""Trains the entailment model's adapter, which tells aligned, opposing and unrelated moves apart.

    python tools/fit_stance_adapter.py

See tools/adapting.py for what it needs. It takes about ten minutes on two cores. Run
fit_move_model.py after it.
"""

import random
from functools import partial

import torch
from adapting import LONGEST_TOKENS, Adapted
from move_pairs import pairs_of

from mindprint.adapters.local.adapter_weights import adapter_file
from mindprint.adapters.local.entailment import MODEL
from mindprint.adapters.local.subjects import with_subject

PAIRS_DRAWN, BATCH = 5, 32
# These two also project the table of distances, which is done only once if they are fixed.
SPARED = ("query_proj", "key_proj")
Example = tuple[tuple[str, str], int]


def loss(model: Adapted, batch: list[Example]) -> torch.Tensor:
    pairs, stances = zip(*batch, strict=True)
    scores = model.scores(model.meanings(pairs))
    return torch.nn.functional.cross_entropy(scores, torch.tensor(stances))


def drop_unused_distances(encoder: torch.nn.Module) -> None:
    """The results are the same, and a step takes far less time."""
    table = encoder.get_rel_embedding()
    middle = len(table) // 2
    encoder.get_rel_embedding = lambda: table[middle - LONGEST_TOKENS : middle + LONGEST_TOKENS]
    for layer in encoder.layer:
        layer.attention.self.pos_ebd_size = LONGEST_TOKENS


def main() -> None:
    chance = random.Random(0)
    examples = [
        (tuple(map(with_subject, chance.sample(pair.texts, 2))), pair.stance)
        for pair in pairs_of("train", PAIRS_DRAWN)
    ]
    examples.sort(key=lambda each: len("".join(each[0])) + 30 * chance.random())
    batches = [examples[at : at + BATCH] for at in range(0, len(examples), BATCH)]
    model = Adapted(MODEL, outputs=3, spared=SPARED)
    drop_unused_distances(model.model.encoder)
    model.fit(chance.sample(batches, len(batches)), partial(loss, model))
    model.save(adapter_file("stances"))


if __name__ == "__main__":
    main()
