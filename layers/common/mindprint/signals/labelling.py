"""Has the engine say which claims are facts or wants. It can only pick from what it is shown."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from mindprint.memory.batching import batches
from mindprint.memory.claims.claims import Claim, plain
from mindprint.memory.signals.reasons import Reason
from mindprint.memory.signals.records import Label
from mindprint.memory.signals.tasks import Line, ProposeCandidates, ProposedCandidate
from mindprint.memory.text.wording import clip
from mindprint.runtime.ports.engine import Engine
from mindprint.signals.sensitive import withheld

# Small enough for a server with a 4k context, which cuts a longer prompt without a word.
_LINES_A_CALL, _CHARACTERS_A_CALL = 30, 5000
_SHORTEST_QUOTE, _CONTEXT_CHARACTERS = 8, 150


@dataclass(frozen=True)
class Labelled:
    labels: dict[str, Label | None]
    refused: dict[str, Reason] = field(default_factory=dict)
    invented: list[str] = field(default_factory=list)
    """Quotes that are not in the line that they were given for."""


def label(
    engine: Engine, names: list[str], claims: Sequence[Claim], by_agent: Collection[str] = ()
) -> Iterator[Labelled]:
    """`by_agent` names the files in which "I" is the agent."""
    for part in batches(claims, _size, most_items=_LINES_A_CALL, most_size=_CHARACTERS_A_CALL):
        batch = dict(enumerate(part, 1))
        lines = [as_line(number, each, each.file in by_agent) for number, each in batch.items()]
        reply = engine.run(ProposeCandidates(names=names, lines=lines))
        found = Labelled(dict.fromkeys(claim.id for claim in part))
        for each in reply.candidates:
            if (claim := batch.get(each.number)) and _is_quoted(each.quote, claim):
                found.labels[claim.id] = _label_of(each)
            else:
                found.invented.append(each.quote)
        for refused in reply.refused:
            if claim := batch.get(refused.number):
                found.labels[claim.id], found.refused[claim.id] = None, Reason(refused.reason)
        yield found


def as_line(number: int, claim: Claim, by_agent: bool) -> Line:
    return Line(
        number=number,
        file=claim.file,
        by_agent=by_agent,
        under=headings(claim),
        before=withheld(claim.before)[-_CONTEXT_CHARACTERS:] or None,
        label=claim.label or None,
        text=claim.sentence,
        after=withheld(claim.after)[:_CONTEXT_CHARACTERS] or None,
        quoted=claim.quoted,
    )


def headings(claim: Claim) -> list[str]:
    return [clip(withheld(each), 100) for each in claim.above[-4:]]


def _label_of(found: ProposedCandidate) -> Label:
    return Label(
        kind=found.kind,
        confidence=round(found.confidence, 2) if 0 <= found.confidence <= 1 else 0.0,
        doubt=Reason.SENSITIVE if found.sensitive else Reason.UNSURE if found.unsure else None,
        needs_heading=found.needs_heading,
    )


def _is_quoted(quote: str, claim: Claim) -> bool:
    words, line = (plain(each).casefold().rstrip(".") for each in (quote, claim.labelled))
    return (
        len(words) >= min(_SHORTEST_QUOTE, len(claim.sentence) - 1)
        and bool(words)
        and words in line
    )


def _size(claim: Claim) -> int:
    context = sum(min(len(each), _CONTEXT_CHARACTERS) for each in (claim.before, claim.after))
    return len(claim.labelled) + context + sum(map(len, headings(claim)))
