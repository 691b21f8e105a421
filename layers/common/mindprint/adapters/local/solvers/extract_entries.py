"""Gathers the sentences that the reader keeps into entries and facts, in the principal's words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby, pairwise

from mindprint.adapters.local.reader import POSITIONS, Labels, Speech, read
from mindprint.memory.entries.rules import topic_of
from mindprint.memory.entries.tasks import (
    ExtractEntries,
    Extraction,
    ProposedEntry,
    Quoted,
    WindowTurn,
)
from mindprint.memory.text.sentences import sentences
from mindprint.memory.text.wording import one_line

# Chances, chosen on `training/data/calibration`. Any real doubt that it is theirs rules it out.
_TO_KEEP, _MOST_DOUBT, _LEAST_POSITION = 0.5, 0.3, 0.1
_NOT_THEIRS = 0.5
# By whether the sentence is awaited, and whether another speaker came between.
_TO_CONTINUE = {(True, False): 0, (True, True): 0.5, (False, False): 0.5, (False, True): 0.95}
_FARTHEST_TURNS, _FARTHEST_SENTENCES, _MOST_SENTENCES = 3, 4, 6


@dataclass(frozen=True)
class _Sentence:
    turn: WindowTurn
    turn_place: int
    reply: int
    """How many turns of other speakers came before it."""
    place: int
    start: int
    text: str
    label: Labels

    @property
    def is_fact(self) -> bool:
        return 2 * self.label.chances["fact"] > self.label.worth_keeping

    @property
    def is_reason(self) -> bool:
        return 2 * self.label.chances["reason"] > self.label.worth_keeping


def solve(task: ExtractEntries) -> Extraction:
    said = list(_labelled(task.turns))
    groups = (each for each in _grouped(said) if not all(s.turn.read_before for s in each))
    foreign = {each.turn_place for each in said if each.label.chances["foreign"] > _NOT_THEIRS}
    return Extraction(
        entries=[entry for each in groups if (entry := _entry(each))],
        not_theirs=[_quoted([e]) for e in said if e.label.chances["not_theirs"] > _NOT_THEIRS],
        verbatim=True,
        unread_turns=len(foreign),
    )


def _labelled(turns: Sequence[WindowTurn]) -> Iterator[_Sentence]:
    speech = [Speech(bool(each.number), sentences(each.text)) for each in turns]
    labels = enumerate(label for part in _sittings(turns) for label in read(speech[part]))
    reply = 0
    for turn_place, (turn, (is_own, texts)) in enumerate(zip(turns, speech, strict=True)):
        end, reply = 0, reply + (not is_own)
        for text in texts if is_own else ():
            start = turn.text.index(text, end)
            end, (place, label) = start + len(text), next(labels)
            yield _Sentence(turn, turn_place, reply, place, start, text, label)


def _sittings(turns: Sequence[WindowTurn]) -> Iterator[slice]:
    """Days later, the opposite is a change of mind: it does not take the earlier words back."""
    own = [(at, date.fromisoformat(each.date)) for at, each in enumerate(turns) if each.number]
    cuts = [at + 1 for (at, day), (_, later) in pairwise(own) if abs(later - day).days > 1]
    return (slice(*each) for each in pairwise([0, *cuts, len(turns)]))


def _grouped(said: Sequence[_Sentence]) -> list[list[_Sentence]]:
    groups: list[list[_Sentence]] = []
    for each in said:
        if each.label.worth_keeping < _TO_KEEP or each.label.chances["not_theirs"] > _MOST_DOUBT:
            continue
        if groups and _continues(groups[-1], each):
            groups[-1].append(each)
        else:
            groups.append([each])
    return groups


def _continues(group: Sequence[_Sentence], sentence: _Sentence) -> bool:
    last = group[-1]
    # A reason with no position yet belongs with whatever they say next, unless it is a new reply.
    is_awaited = sentence.place == last.place + 1 and all(each.is_reason for each in group)
    least = _TO_CONTINUE[is_awaited, sentence.reply != last.reply]
    return (
        sentence.label.continues >= least
        and sentence.is_fact == last.is_fact
        and sentence.turn_place - last.turn_place <= _FARTHEST_TURNS
        and sentence.place - last.place <= _FARTHEST_SENTENCES
    )


def _entry(group: list[_Sentence]) -> ProposedEntry | None:
    is_fact = group[0].is_fact

    def weight(each: _Sentence) -> float:
        return each.label.chances["fact"] if is_fact else each.label.position

    main = max(group, key=weight)
    confidence = max(each.label.worth_keeping for each in group)
    leads_to_nothing = all(each.text.endswith(":") for each in group)
    if weight(main) < _LEAST_POSITION or leads_to_nothing:
        return None
    nearest = sorted(group, key=lambda each: abs(each.place - main.place))[:_MOST_SENTENCES]
    group = [each for each in group if each in nearest]
    stated = [e for e in group if e is main or is_fact or weight(e) > e.label.chances["reason"]]
    # A quote is a run of sentences of one turn with none left out.
    runs = [
        [each for _, each in run]
        for _, run in groupby(enumerate(group), lambda p: (p[1].turn_place, p[1].place - p[0]))
    ]
    position = _worded(stated)
    return ProposedEntry(
        **dict(next(_quoted(run) for run in runs if main in run)),
        more=[_quoted(run) for run in runs if main not in run],
        type="fact" if is_fact else max(POSITIONS, key=main.label.chances.__getitem__),
        topic=topic_of(position),
        position=position,
        reasoning=_worded([each for each in group if each not in stated]),
        confidence=round(0.9 * confidence, 2),
    )


def _quoted(run: Sequence[_Sentence]) -> Quoted:
    first, last = run[0], run[-1]
    quote = first.turn.text[first.start : last.start + len(last.text)]
    return Quoted(turn=first.turn.number or 0, quote=quote)


def _worded(said: Sequence[_Sentence]) -> str:
    """Their words, each with a capital and a stop, so that two messages do not run together."""
    texts = (one_line(each.text) for each in said)
    return " ".join(re.sub(r"(?<=\w)$", ".", text[:1].upper() + text[1:]) for text in texts)
