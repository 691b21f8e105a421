"""Trains the adapter that tells what a line or a heading of a memory file is.

    python tools/fit_line_adapter.py

See tools/adapting.py for what it needs. It takes about three minutes on two cores.
"""

import random
from collections.abc import Iterator
from functools import partial

import torch
from adapting import Adapted
from line_examples import examples

from mindprint.adapters.local.adapter_weights import adapter_file
from mindprint.adapters.local.memory_lines import CLASSES, as_heading, as_line
from mindprint.adapters.local.mpnet import MODEL

EPOCHS, BATCH, ONE_HELD_OUT_IN = 2, 32, 15
# So that the odds stay short of certainty, and thresholds on them mean something.
SMOOTHING = 0.02
Example = tuple[str, int]


def batches(chance: random.Random, train: list[Example]) -> Iterator[list[Example]]:
    """Each of about one length, which keeps the padding small."""
    for _ in range(EPOCHS):
        ordered = sorted(train, key=lambda each: len(each[0]) + 30 * chance.random())
        epoch = [ordered[at : at + BATCH] for at in range(0, len(ordered), BATCH)]
        yield from chance.sample(epoch, len(epoch))


def judged(model: Adapted, batch: list[Example]) -> tuple[torch.Tensor, torch.Tensor]:
    texts, classes = zip(*batch, strict=True)
    return model.scores(model.meanings(texts)), torch.tensor(classes)


def loss(model: Adapted, batch: list[Example]) -> torch.Tensor:
    return torch.nn.functional.cross_entropy(*judged(model, batch), label_smoothing=SMOOTHING)


def main() -> None:
    whole = [
        (shown(text), CLASSES.index(name))
        for head, shown in (("line", as_line), ("heading", as_heading))
        for text, name in examples(head)
    ]
    train = [each for place, each in enumerate(whole) if place % ONE_HELD_OUT_IN]
    model = Adapted(MODEL, outputs=len(CLASSES))
    model.fit(list(batches(random.Random(0), train)), partial(loss, model))
    model.save(adapter_file("lines"))
    with torch.no_grad():
        scores, classes = judged(model, whole[::ONE_HELD_OUT_IN])
    print(f"{(scores.argmax(dim=1) == classes).float().mean():.0%} right of {len(classes)} unseen")


if __name__ == "__main__":
    main()
