"""Trains the entailment model's adapter, which tells aligned, opposing and unrelated moves apart.

    python tools/fit_stance_adapter.py

See tools/adapting.py for what it needs. It takes about eight minutes on two cores. Run
fit_move_model.py after it.
"""

import random

from move_pairs import pairs_of
from pair_adapting import trained

from mindprint.adapters.local.adapter_weights import adapter_file
from mindprint.adapters.local.subjects import with_subject

PAIRS_DRAWN = 5


def main() -> None:
    chance = random.Random(0)
    examples = [
        (tuple(map(with_subject, chance.sample(pair.texts, 2))), pair.stance)
        for pair in pairs_of("train", PAIRS_DRAWN)
    ]
    trained(examples, chance).save(adapter_file("stances"))


if __name__ == "__main__":
    main()
