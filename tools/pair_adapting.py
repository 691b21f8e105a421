"""Trains an adapter for the entailment model, to sort pairs of texts into three classes."""

import random
from functools import partial

import torch
from adapting import LONGEST_TOKENS, Adapted, Example, one_pass

from mindprint.adapters.local.entailment import MODEL

# These two also project the table of distances, which is done only once if they are fixed.
SPARED = ("query_proj", "key_proj")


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


def trained(examples: list[Example], chance: random.Random) -> Adapted:
    model = Adapted(MODEL, outputs=3, spared=SPARED)
    drop_unused_distances(model.model.encoder)
    model.fit(one_pass(examples, chance), partial(loss, model))
    return model
