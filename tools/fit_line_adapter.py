"""Trains the adapter that tells what a line or a heading of a memory file is.

    python tools/fit_line_adapter.py

See tools/adapting.py for what it needs. It takes about three minutes on two cores.
"""

import random
from functools import partial

import torch
from adapting import Adapted, Example, one_pass
from line_examples import examples

from mindprint.adapters.local.adapter_weights import adapter_file
from mindprint.adapters.local.memory_lines import CLASSES, as_heading, as_line
from mindprint.adapters.local.mpnet import MODEL

EPOCHS, ONE_HELD_OUT_IN = 2, 15
# So that the odds stay short of certainty, and thresholds on them mean something.
SMOOTHING = 0.02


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
    chance = random.Random(0)
    batches = [batch for _ in range(EPOCHS) for batch in one_pass(train, chance)]
    model.fit(batches, partial(loss, model))
    model.save(adapter_file("lines"))
    with torch.no_grad():
        scores, classes = judged(model, whole[::ONE_HELD_OUT_IN])
    print(f"{(scores.argmax(dim=1) == classes).float().mean():.0%} right of {len(classes)} unseen")


if __name__ == "__main__":
    main()
