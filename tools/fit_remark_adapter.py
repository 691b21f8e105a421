"""Trains the adapter that tells whether a line of a memory file ends or repeats another.

    python tools/fit_remark_adapter.py

See tools/adapting.py for what it needs. It takes about two minutes on two cores.
"""

import random
import zlib

import torch
from adapting import Example
from line_examples import examples
from pair_adapting import trained

from mindprint.adapters.local.adapter_weights import adapter_file
from mindprint.adapters.local.embedder import LocalEmbedder
from mindprint.adapters.local.memory_lines import RELATIONS, as_line

EPOCHS, ONE_HELD_OUT_IN = 3, 12
STRANGERS, AMONG = 3500, 12


def strangers(chance: random.Random) -> list[Example]:
    """Most of a file is clutter. Each is a fact or a want, with the nearest of some other lines."""
    lines = examples("line")
    kept = [at for at, (_, name) in enumerate(lines) if name in ("fact", "want")]
    clutter = [at for at, (_, name) in enumerate(lines) if name in ("other", "sensitive")]
    texts = [as_line(text) for text, _ in lines]
    vectors, found = LocalEmbedder().embed(texts), []
    for first in chance.choices(kept, k=STRANGERS):
        drawn = chance.sample(chance.choice([clutter, clutter, clutter, kept]), AMONG)
        second = drawn[(vectors[drawn] @ vectors[first]).argmax()]
        if second != first:
            found.append(((texts[first], texts[second]), RELATIONS.index("apart")))
    return found


def main() -> None:
    chance = random.Random(0)
    train: list[Example] = []
    unseen: list[Example] = []
    for text, name in examples("pair"):
        first, second = map(as_line, text.split(" || "))
        is_held_out = zlib.crc32(first.encode()) % ONE_HELD_OUT_IN == 0
        (unseen if is_held_out else train).append(((first, second), RELATIONS.index(name)))
    model = trained(train * EPOCHS + strangers(chance), chance)
    model.save(adapter_file("remarks"))
    pairs, classes = zip(*unseen, strict=True)
    with torch.no_grad():
        is_right = model.scores(model.meanings(pairs)).argmax(dim=1) == torch.tensor(classes)
    print(f"{is_right.float().mean():.0%} right of {len(pairs)} unseen")


if __name__ == "__main__":
    main()
