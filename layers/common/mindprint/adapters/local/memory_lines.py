"""Tells what a line of a memory file is, read in its place, and what a remark does to it.

`training/fit_memory_lines.py` trains it.
"""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from tokenizers import Tokenizer

from mindprint.adapters.local.checkpoint import DEBERTA
from mindprint.adapters.local.encoder import encoder, pair_tokens, softmax
from mindprint.memory.claims.layout import USER_FILES
from mindprint.memory.signals.tasks import Line

FACTS = ("fact", "unsure_fact", "sensitive_fact")
WANTS = ("want", "unsure_want", "sensitive_want", "vague")
REFUSALS = ("someone_else", "not_current", "negated", "borrowed", "private")
CLASSES = (*FACTS, *WANTS, *REFUSALS, "foreign", "other")
RELATIONS = ("ends", "same", "apart", "foreign")
PRINCIPAL = "User"
_THIRD_PERSON = {
    **dict.fromkeys(("i am", "i'm"), f"{PRINCIPAL} is"),
    **dict.fromkeys(("i have", "i've"), f"{PRINCIPAL} has"),
    "i'd": f"{PRINCIPAL} would",
    "i": PRINCIPAL,
    "my": f"{PRINCIPAL}'s",
}
_FIRST_PERSON = re.compile(rf"(?<![\w'-])(?:{'|'.join(_THIRD_PERSON)})(?![\w'./-])", re.IGNORECASE)
# Whoever speaks of the principal is not the principal, unless they are giving their name.
_HAS_ANOTHER_SPEAKER = re.compile(
    rf'["“”]|(?i:\bs?he\b)|(?<![Ii]\'m )(?<![Ii] am )(?<!is )\b{PRINCIPAL}\b'
)
_LEAD_TOKENS, _LINE_TOKENS, _AFTER_TOKENS, _MOST_REMEMBERED = 64, 140, 40, 8192


class PlacedLine(NamedTuple):
    text: str
    source: str = "profile"
    """Or `agent`, in a file where "I" is the agent; or `memory`."""
    under: str = ""
    before: str = ""
    after: str = ""


def placed(line: Line, names: Collection[str]) -> PlacedLine:
    text = f"{line.label}: {line.text}" if line.label else line.text
    if line.quoted and not re.search('["“”]', text):
        text = f'"{text}"'
    source = "profile" if line.file in USER_FILES else "agent" if line.by_agent else "memory"
    context = (" > ".join(line.under), line.before or "", line.after or "")
    return PlacedLine(unnamed(text, names), source, *(unnamed(each, names) for each in context))


def unnamed(text: str, names: Collection[str]) -> str:
    """The model knows the principal by one name, so any other name is someone else's."""
    if not names:
        return text
    word = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))

    def replaced(found: re.Match[str]) -> str:
        # "Will" and "Rose" are also words, and an initial is a name only as a subject.
        if len(found[0].rstrip(".")) == 1:
            is_name = found[0].isupper() and not re.search(r"[^\W\d]", text[: found.start()])
        else:
            is_name = not found[0].islower() or found.start() == 0 or text.islower()
        return PRINCIPAL if is_name else found[0]

    return re.sub(rf"(?i)(?<![\w-])(?:{word})(?: (?:{word}))*(?![\w-])", replaced, text)


def in_third_person(line: PlacedLine) -> PlacedLine:
    """To the model, "I" is the agent or someone quoted. So the principal's own "I" is named."""
    item = f"{line.before} {line.text} {line.after}"
    may_name_a_speaker = line.source == "memory" and ": " in item
    if line.source == "agent" or may_name_a_speaker or _HAS_ANOTHER_SPEAKER.search(item):
        return line

    def named(text: str) -> str:
        return _FIRST_PERSON.sub(lambda found: _THIRD_PERSON[found[0].lower()], text)

    return line._replace(text=named(line.text), before=named(line.before), after=named(line.after))


def line_tokens(words: Tokenizer, line: PlacedLine) -> tuple[list[int], slice]:
    """The tokens of the line with its context, and where the line's own are."""
    line = in_third_person(line)
    start, *under, gap = words.encode(" ".join(filter(None, [line.source, line.under]))).ids
    before, text, after = (
        words.encode(each, add_special_tokens=False).ids
        for each in (line.before and f"| {line.before}", line.text, line.after)
    )
    lead = [start, *under[:_LEAD_TOKENS], *before[-_LEAD_TOKENS:]][: _LEAD_TOKENS + 8]
    own = [gap, *text[:_LINE_TOKENS], gap]
    return [*lead, *own, *after[:_AFTER_TOKENS]], slice(len(lead), len(lead) + len(own))


@lru_cache(maxsize=_MOST_REMEMBERED)
def line_chances(line: PlacedLine) -> dict[str, float]:
    model = encoder(DEBERTA, "lines")
    tokens, own = line_tokens(model.tokenizer, line)
    scores = model.scores(model.states(tokens)[own].mean(axis=0))[: len(CLASSES)]
    return dict(zip(CLASSES, softmax(scores).tolist(), strict=True))


def remark_tokens(words: Tokenizer, line: str, remark: str) -> list[int]:
    return pair_tokens(words, remark.rstrip("."), line.rstrip("."))


@lru_cache(maxsize=_MOST_REMEMBERED)
def relation_chances(line: str, remark: str) -> dict[str, float]:
    model = encoder(DEBERTA, "lines")
    opening = model.states(remark_tokens(model.tokenizer, line, remark))[0]
    scores = model.scores(opening)[len(CLASSES) :]
    return dict(zip(RELATIONS, softmax(scores).tolist(), strict=True))
