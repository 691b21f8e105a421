"""Trains what the nightly pass reads memory files with: lines in their place, and remarks."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import torch
from adapting import Adapted, one_pass
from corpus import DATA
from torch.nn import functional

from mindprint.adapters.local.checkpoint import DEBERTA
from mindprint.adapters.local.embedder import LocalEmbedder
from mindprint.adapters.local.memory_lines import (
    CLASSES,
    RELATIONS,
    PlacedLine,
    line_tokens,
    remark_tokens,
)

RATE, SECOND_RATE, THIRD_RATE, ONE_HELD_OUT_IN = 1.2e-3, 9e-4, 5e-4, 60
# How many of the first pass's examples the second repeats, so that it forgets nothing.
SEEN_AGAIN = {"fact": 300, "want": 300, "other": 200, "someone_else": 150, "ends": 400, "same": 200}
SEEN_AGAIN_IF_RARE = 25
# The natural lines hold few traps and no endings, so the third pass repeats some of each.
TRAPS_AGAIN, ENDINGS_AGAIN = 70, 420
STRANGERS, AMONG, SHORT_ENDING = 750, 8, 5
# How often a frame is filled. Those that may be published get more, so that context is no threat.
FILLINGS, FILLINGS_IF_STATED = 16, 22
# So that the odds stay short of certainty, and thresholds on them mean something.
SMOOTHING = 0.01
_SOURCES = ("profile", "agent", "agent", "memory")
_CHOICES = re.compile(r"\{(.*?)\}")
_SLOT = re.compile(r"<([A-Za-z]+)(1?)>")
_PLACED = re.compile(r"(?:\((\w+)\) )?(?:## (.*?) ## )?(?:(.*)«(.*)»(.*)|(.*))")
_THIRD_PERSON = re.compile(
    r"(?!his|this)(?:[a-z]+[^su\W]s|is|would)\b(?!.*\b(?:I|my|me)\b)(?! (?:are|is|for))"
)
_FIRST_PERSON = re.compile(r"(?:am|have|need|want)\b|.*\b(?:I|[Mm]y|me)\b")
_SOUGHT = re.compile(r"(?:is )?(?:looking for|needs|seeking|after|wants) (an? [^,]{5,60})$")
_AFTER_THE_NOUN = re.compile(r" (?:for|who|to|in|with|that|on|at|of|near|from|and|\w+ing)\b")


class Example(NamedTuple):
    tokens: list[int]
    pooled: slice
    output: int


def rows(file: str) -> Iterator[tuple[str, str]]:
    """Each line of a file, with its class."""
    name = ""
    for line in (DATA / "memory_lines" / f"{file}.txt").read_text(encoding="utf-8").splitlines():
        if opening := re.fullmatch(r"\[([\w*]+)\]", line):
            name = opening[1]
        elif line:
            yield line, name


def expanded(line: str, fewest: int = 1) -> list[str]:
    groups = [each.split("|") for each in _CHOICES.findall(line)]
    shape = " ".join(_CHOICES.sub("{}", line).split())
    turns = range(max([fewest, *map(len, groups)]))
    return [shape.format(*(group[turn % len(group)] for group in groups)) for turn in turns]


def examples(file: str) -> list[tuple[str, str]]:
    return [(each, name) for line, name in rows(file) for each in expanded(line)]


class Filler:
    """Fills the slots of frames, and sets bare lines in a place."""

    def __init__(self, chance: random.Random) -> None:
        self._chance, self._pools = chance, dict[str, list[str]]()
        for text, name in examples("slots"):
            self._pools.setdefault(name, []).append(text)
        lines = [(text.rstrip("."), name) for text, name in examples("line")]
        for slot, of in (("does", "fact"), ("wants", "want"), ("ails", "sensitive_fact")):
            self._pools[slot] = [t for t, name in lines if name == of and _THIRD_PERSON.match(t)]
        self._pools["clutter"] = [text for text, name in lines if name == "other"]
        self._pools["thing"] += [m[1] for m in map(_SOUGHT.match, self._pools["wants"]) if m]
        self._pools["role"] += [t[3:] for t in self._pools["does"] if re.match("is an? ", t)]

    def filled(self, frame: str, name: str) -> tuple[str, str]:
        kind, draw = self._chance.choice(["fact", "want"]), self._chance.choice
        kept = {"thing": draw(self._pools["thing"])}
        kept["gist"] = _gist(kept["thing"])

        def value(slot: re.Match[str]) -> str:
            pool = slot[1].lower()
            if pool in ("she", "her"):
                return slot[0]
            if pool == "any":
                pool = "does" if kind == "fact" else "wants"
            if pool == "gist":
                found = _gist(draw(self._pools["thing"]))
            else:
                found = _SLOT.sub(value, draw(self._pools[pool]))
            found = kept.setdefault(pool, found) if slot[2] else found
            return found[0].upper() + found[1:] if slot[1][0].isupper() else found

        text = _SLOT.sub(value, frame)
        is_male = re.search(r"\b(?:he|his|him)\b", text) or not (
            re.search(r"(?<!<)\b(?:she|her)\b", text) or self._chance.random() < 0.5
        )
        she, her = ("he", "his") if is_male else ("she", "her")
        for slot, word in (("she", she), ("her", her)):
            text = text.replace(f"<{slot}>", word).replace(f"<{slot.title()}>", word.title())
        return text.replace("hisself", "himself"), name.replace("*", kind)

    def with_a_subject(self, line: str, name: str) -> str:
        """A frame, from a line that may have had its subject left off."""
        if _THIRD_PERSON.match(line) and self._sometimes(0.55):
            line = f"{self._chance.choice(['User', 'User', 'The user', '<She>'])} {line}"
        source = ""
        if _FIRST_PERSON.match(line) and name != "other":
            source = self._chance.choice(["(profile) ", "(memory) "])
            line = re.sub(r"^(?=(?:am|have|need|want) )", "I ", line)
        return source + (line[0].upper() + line[1:] if self._sometimes(0.7) else line)

    def sometimes_named(self, text: str) -> str:
        is_verb = _THIRD_PERSON.match(text[0].lower() + text[1:]) and ":" not in text
        return f"User {text[0].lower()}{text[1:]}" if is_verb and self._sometimes(0.4) else text

    def sometimes_continued(self, text: str) -> str:
        is_continued = self._sometimes(0.15)
        return f"{text.rstrip('.')}. {self._drawn('<Clutter>.')}" if is_continued else text

    def varied(self, line: PlacedLine) -> PlacedLine:
        """With context that changes nothing, and typed in other ways."""
        text, source, under, before, after = line
        if not under and self._sometimes(0.25):
            under = self._drawn("<own>")
        if under and self._sometimes(0.2):
            under = f"{self._drawn('<title>')} > {under}"
        # A quotation of several sentences is read one sentence at a time.
        if not after and text.endswith('."') and self._sometimes(0.3):
            text = text[:-1]
        elif not after and self._sometimes(0.3):
            text = text.rstrip(".") if text.endswith(".") else re.sub(r"(?<=\w)$", ".", text)
        if not before and '"' not in text and self._sometimes(0.1):
            before = self._drawn("User <does>.", "<Clutter>.")
        if not after and text.endswith(".") and self._sometimes(0.15):
            after = self._drawn("<She> <does>.", "<Clutter>.", "<Her> <relation> <any>.")
        if self._sometimes(0.06):
            text, before, after = (e.lower().replace("user", "User") for e in (text, before, after))
        return PlacedLine(text, source or self._chance.choice(_SOURCES), under, before, after)

    def _drawn(self, *frames: str) -> str:
        return self.filled(self._chance.choice(frames), "")[0]

    def _sometimes(self, share: float) -> bool:
        return self._chance.random() < share


def placed(text: str) -> PlacedLine:
    parts = _PLACED.fullmatch(text)
    assert parts, text
    source, under, before, line, after, whole = (" ".join(p.split()) for p in parts.groups(""))
    return PlacedLine(line or whole, source, under, before, after)


def _gist(thing: str) -> str:
    """Such as "tutor", of "a Greek tutor for the summer"."""
    return _AFTER_THE_NOUN.split(thing)[0].split()[-1]


def frames(file: str, filler: Filler) -> list[tuple[str, str]]:
    return [
        filler.filled(each, name)
        for frame, name in rows(file)
        for each in expanded(frame, _fillings(frame, name))
    ]


def _fillings(frame: str, name: str) -> int:
    if not _SLOT.search(frame):
        return 1 if "{" in frame else 2
    return FILLINGS_IF_STATED if name in ("*", "fact", "want", "apart") else FILLINGS


def bare_lines(filler: Filler) -> list[tuple[str, str]]:
    return [filler.filled(filler.with_a_subject(t, name), name) for t, name in examples("line")]


def line_examples(model: Adapted, filler: Filler, lines: list[tuple[str, str]]) -> list[Example]:
    return [
        Example(*line_tokens(model.tokenizer, filler.varied(placed(text))), CLASSES.index(name))
        for text, name in lines
    ]


def pair_examples(model: Adapted, filler: Filler, pairs: list[tuple[str, str]]) -> list[Example]:
    found = []
    for text, name in pairs:
        line, remark = map(filler.sometimes_named, text.split(" || "))
        for pair in [(line, remark), (remark, line)][: 2 if name == "same" else 1]:
            tokens = remark_tokens(model.tokenizer, *pair)
            found.append(Example(tokens, slice(0, 1), len(CLASSES) + RELATIONS.index(name)))
    return found


def broad_examples(model: Adapted, filler: Filler) -> list[Example]:
    lines = line_examples(model, filler, [*bare_lines(filler), *frames("frames", filler)])
    # An ending is the hardest to learn, and the costliest to miss.
    endings = [each for each in rows("pair") if each[1] == "ends"]
    pairs = [*rows("pair"), *endings, *frames("pair_frames", filler)]
    return lines + pair_examples(model, filler, pairs)


def strangers(filler: Filler, chance: random.Random) -> list[tuple[str, str]]:
    """Most of a file has no bearing on a line. Each gets the nearest of a few unrelated remarks."""
    whole = [(placed(text).text, name) for text, name in frames("placed", filler)]
    whole += chance.sample(examples("line"), len(whole) // 2)
    lines = [text for text, name in whole if name in ("fact", "want")]
    endings = [text.split(" || ")[1] for text, name in rows("pair") if name == "ends"]
    # A short ending, such as "Found one", could be about anything.
    remarks = [text for text in (*dict(whole), *endings) if len(text.split()) > SHORT_ENDING]
    embed, found = LocalEmbedder().embed, []
    vectors = embed(remarks)
    for line in chance.choices(lines, k=STRANGERS):
        drawn = [at for at in chance.sample(range(len(remarks)), AMONG) if remarks[at] != line]
        nearest = drawn[(vectors[drawn] @ embed([line])[0]).argmax()]
        found.append((f"{line} || {remarks[nearest]}", "apart"))
    return found


def close_examples(model: Adapted, filler: Filler, chance: random.Random) -> list[Example]:
    """Whole entries and near misses, which the frames would drown in a single pass."""
    pairs = [*frames("close_pairs", filler), *strangers(filler, chance)]
    # A remark comes with the sentence after it, so its length must say nothing.
    pairs = [(filler.sometimes_continued(text), name) for text, name in pairs]
    lines = line_examples(model, filler, frames("placed", filler))
    return lines + pair_examples(model, filler, pairs)


def scores(model: Adapted, batch: list[Example]) -> torch.Tensor:
    states, _ = model([each.tokens for each in batch])
    return model.head(torch.stack([states[at, e.pooled].mean(0) for at, e in enumerate(batch)]))


def loss(model: Adapted, batch: list[Example]) -> torch.Tensor:
    found, outputs = scores(model, batch), torch.tensor([each.output for each in batch])
    judge = partial(functional.cross_entropy, label_smoothing=SMOOTHING, reduction="sum")
    is_line, split = outputs < len(CLASSES), len(CLASSES)
    of_lines = judge(found[is_line, :split], outputs[is_line])
    return (of_lines + judge(found[~is_line, split:], outputs[~is_line] - split)) / len(batch)


@torch.no_grad()
def start_from_entailment(model: Adapted) -> None:
    """The relations' head starts as the linear part of the published one, which saves steps."""
    published = model.published["classifier.weight"] @ model.published["pooler.dense.weight"] / 4
    for row, name in enumerate(("same", "apart", "ends")):
        model.head.weight[len(CLASSES) + RELATIONS.index(name)] = torch.from_numpy(published[row])


@torch.no_grad()
def report(model: Adapted, unseen: list[Example]) -> None:
    names, confusion = (*CLASSES, *RELATIONS), Counter[tuple[str, str]]()
    for batch in one_pass(unseen, lambda each: len(each.tokens), random.Random(0)):
        for each, found in zip(batch, scores(model, batch), strict=True):
            among = range(len(CLASSES))
            among = among if each.output in among else range(len(CLASSES), len(names))
            confusion[names[each.output], names[max(among, key=found.__getitem__)]] += 1
    for (name, guess), count in sorted(confusion.items()):
        print(f"{name} read as {guess}: {count}")


def fit(model: Adapted, seen: list[Example], rate: float, chance: random.Random) -> None:
    model.fit(one_pass(seen, lambda each: len(each.tokens), chance), partial(loss, model), rate)


def first_pass(model: Adapted) -> list[Example]:
    """Gives the examples that it held out."""
    chance = random.Random(0)
    whole = broad_examples(model, Filler(chance))
    fit(model, [each for place, each in enumerate(whole) if place % ONE_HELD_OUT_IN], RATE, chance)
    return whole[::ONE_HELD_OUT_IN]


def second_pass(model: Adapted) -> None:
    chance = random.Random(1)
    filler = Filler(chance)
    seen, broad = close_examples(model, filler, chance), broad_examples(model, filler)
    for output, name in enumerate((*CLASSES, *RELATIONS)):
        of_kind = [each for each in broad if each.output == output]
        seen += chance.sample(of_kind, min(len(of_kind), SEEN_AGAIN.get(name, SEEN_AGAIN_IF_RARE)))
    fit(model, seen, SECOND_RATE, chance)


def third_pass(model: Adapted) -> None:
    """Lines as they stood in whole files. After frames alone, it is unsure of too many."""
    chance = random.Random(2)
    filler = Filler(chance)
    seen = line_examples(model, filler, list(rows("natural")))
    seen += pair_examples(model, filler, list(rows("natural_pairs")))
    earlier = close_examples(model, filler, chance) + broad_examples(model, filler)
    for output, name in enumerate((*CLASSES, *RELATIONS)):
        of_kind = [
            e for e in earlier if e.output == output and name not in ("fact", "want", "apart")
        ]
        count = ENDINGS_AGAIN if name == "ends" else TRAPS_AGAIN
        seen += chance.sample(of_kind, min(len(of_kind), count))
    fit(model, seen, THIRD_RATE, chance)


def main() -> None:
    model = Adapted(DEBERTA, len(CLASSES) + len(RELATIONS), fixed=3)
    start_from_entailment(model)
    report(model, first_pass(model))
    second_pass(model)
    third_pass(model)
    model.save("lines")


if __name__ == "__main__":
    main()
