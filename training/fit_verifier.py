"""Trains the verifier, which tells whether some words of theirs answer a question."""

import random
import re
from collections.abc import Iterator

from adapting import Adapted
from corpus import Item, Move, conversations, moves, parts, retyped
from pairs import Pair, near_strangers, train

from mindprint.adapters.local.checkpoint import LARGE_DEBERTA
from mindprint.adapters.local.verifier import BEARINGS, as_asked, as_said

FIXED_LAYERS, RATE = 10, 5e-4
RETYPED, WITHOUT_OPTIONS, STRANGERS = 0.15, 0.5, 0.3
DESCRIBED, UNRELATED_MOVES, AS_YES_OR_NO = 0.3, 0.6, 0.35
# One pass is all that the large model needs. These are nearest to real questions.
TWICE = "oblique"
# The labels of the right option and of a wrong one.
LABELS_OF = {"ask": ("yes", "no"), "near": ("open", "open"), "apply": ("fits", "breaks")}


def pairs_of(said: str, kind: str, note: str, chance: random.Random) -> Iterator[Pair]:
    question, *options = parts(note)
    right, wrong = LABELS_OF[kind]
    if len(options) < 2:
        return
    if {each.casefold() for each in options} == {"yes", "no"}:
        yield Pair(said, question, right if options[0].casefold() == "yes" else wrong)
        return
    if kind != "apply" and chance.random() < WITHOUT_OPTIONS:
        is_no = kind == "ask" and re.match(r"no(?:,|$)", options[0], re.IGNORECASE)
        yield Pair(said, question, "no" if is_no else right)
        if kind == "near":
            return
    if kind == "near":
        yield Pair(said, as_asked(question, chance.choice(options)), right)
        return
    yield Pair(said, as_asked(question, options[0]), right)
    yield Pair(said, as_asked(question, chance.choice(options[1:])), wrong)


def examples(items: list[Item], chance: random.Random) -> list[Pair]:
    """Each note, and for some of them another person's words on a like subject."""

    def said(item: Item) -> str:
        words = retyped(item.words, chance) if chance.random() < RETYPED else item.words
        return as_said(words, item.answering)

    notes = [(item, kind, text) for item in items for kind, text in item.notes if kind in LABELS_OF]
    found = [pair for item, *note in notes for pair in pairs_of(said(item), *note, chance)]
    asked = [
        (item, text)
        for item, kind, text in notes
        if kind == "apply" or (kind == "ask" and chance.random() < STRANGERS)
    ]
    others = near_strangers([text for _, text in asked], [e.words for e, _ in asked], chance)
    for (item, text), place in zip(asked, others, strict=True):
        if (stranger := asked[place][0]) is not item:
            found += pairs_of(said(stranger), "near", text, chance)
    return found


def as_yes_or_no(question: str, options: list[str], chance: random.Random) -> str:
    """Or the form of a question would give away whether it asks for their word or a guess."""
    place = chance.randrange(2)
    option = options[place][:1].lower() + options[place][1:]
    asked = chance.choice([f"{options[place]}?", f"Would you {option}?", f"Should we {option}?"])
    return f"{question} {asked} | {'No | Yes' if place else 'Yes | No'}"


def analogies(listed: list[Move], chance: random.Random) -> list[Pair]:
    """A new choice beside a decision that shows the same move, or a neighbouring one."""

    def shown(move: Move) -> str:
        answering, reply = chance.choice(move.decisions)
        described = chance.choice([move.sentence, *move.rewordings])
        return described if chance.random() < DESCRIBED else as_said(reply, answering)

    found = []
    for move in listed:
        neighbours = [
            each
            for each in listed
            if each.file == move.file
            and (each.opposite_of or each) is not (move.opposite_of or move)
        ]
        for question, *options in move.choices:
            note = " | ".join([question, *options])
            if chance.random() < AS_YES_OR_NO:
                note = as_yes_or_no(question, options, chance)
            found += pairs_of(shown(move), "apply", note, chance)
            if neighbours and chance.random() < UNRELATED_MOVES:
                found += pairs_of(shown(chance.choice(neighbours)), "near", note, chance)
    return found


def main() -> None:
    chance, whole = random.Random(0), conversations()

    def drawn(is_held_out: bool) -> list[Pair]:
        talks = [each for each in whole if each.is_held_out is is_held_out]
        talks += [each for each in talks if each.file.startswith(TWICE)]
        items = [item for each in talks for item in each.items]
        listed = [each for each in moves() if each.is_held_out is is_held_out]
        return examples(items, chance) + analogies(listed, chance)

    model = Adapted(LARGE_DEBERTA, len(BEARINGS), fixed=FIXED_LAYERS)
    train(model, "verifier", BEARINGS, [drawn(False)], drawn(True), RATE)


if __name__ == "__main__":
    main()
