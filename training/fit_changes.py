"""Trains the judge of whether a later statement repeats or replaces an earlier one."""

import random

from adapting import Adapted
from corpus import Item, conversations, exchange, retyped
from pairs import Pair, near_strangers, train

from mindprint.adapters.local.checkpoint import DEBERTA
from mindprint.adapters.local.verifier import CHANGES, as_said

EPOCHS, RATE, RETYPED, STRANGERS = 2, 7e-4, 0.15, 0.25
LABEL_OF = {"beside": "apart", "repeats": "repeats", "replaces": "replaces"}


def examples(items: list[Item], chance: random.Random) -> list[Pair]:
    def said(answering: str | None, words: str) -> str:
        return as_said(retyped(words, chance) if chance.random() < RETYPED else words, answering)

    found, positions = [], []
    for item in items:
        for kind, text in item.notes:
            if kind in LABEL_OF:
                both = [said(item.answering, item.words), said(*exchange(text))]
                if kind != "replaces" and chance.random() < 0.3:
                    both.reverse()
                found.append(Pair(both[0], both[1], LABEL_OF[kind]))
                # Two people's homes or jobs would be a true change, if they were one person's.
                if item.label != "fact" and chance.random() < STRANGERS:
                    positions.append(found[-1])
    others = near_strangers([e.second for e in positions], [e.first for e in positions], chance)
    return found + [
        Pair(positions[place].first, each.second, "apart")
        for each, place in zip(positions, others, strict=True)
        if positions[place].first[-20:] != each.first[-20:]
    ]


def main() -> None:
    chance, whole = random.Random(0), conversations()
    seen, unseen = (
        [item for each in whole if each.is_held_out is held for item in each.items]
        for held in (False, True)
    )
    epochs = [examples(seen, chance) for _ in range(EPOCHS)]
    model = Adapted(DEBERTA, len(CHANGES), fixed=3)
    train(model, "changes", CHANGES, epochs, examples(unseen, chance), RATE)


if __name__ == "__main__":
    main()
