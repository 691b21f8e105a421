"""What must not be created or asked again, in these words or others."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mindprint.errors import BadReply
from mindprint.memory.signals.reasons import Reason
from mindprint.memory.signals.records import Candidate, Kind, Trace
from mindprint.memory.signals.tasks import GraphStatement, JudgeRepeat
from mindprint.memory.text.terms import terms
from mindprint.probes.records import Question
from mindprint.runtime.ports.engine import Engine
from mindprint.runtime.ports.signals import Node
from mindprint.signals.search import Search
from mindprint.signals.sensitive import withheld

_NEAREST_BY_MEANING, _NEAREST_BY_WORDS = 4, 2
_LONGEST_TEXT = 600


@dataclass(frozen=True)
class Known:
    kind: Kind | None
    text: str
    reason: Reason
    """What a repeat of it is refused for."""


def blocks(trace: Trace, addresses: Mapping[Kind, str]) -> bool:
    """A retraction, or a rejection as vague, holds for every graph; the rest for their own."""
    was_tried = trace.state not in ("planned", "put_off")
    is_here = trace.graph == addresses[trace.candidate.kind]
    return trace.state in ("vague", "retracted") or (was_tried and is_here)


def negative_evidence(
    nodes: Iterable[Node],
    traces: Iterable[Trace],
    captured: Iterable[str],
    questions: Iterable[Question],
) -> list[Known]:
    tried = {"vague": Reason.VAGUE, "declined": Reason.DECLINED}
    asked = {"waiting": Reason.ASKED, "yes": Reason.ASKED}
    known = [
        *(Known(node.kind, node.text, Reason.DUPLICATE) for node in nodes),
        *(
            Known(t.candidate.kind, t.candidate.text, tried.get(t.state, Reason.DUPLICATE))
            for t in traces
        ),
        *(Known(None, text, Reason.CAPTURED) for text in captured),
        *(
            Known(
                "premise" if each.detail.get("kind") == "premise" else "signal",
                each.detail.get("text", ""),
                asked.get(each.status, Reason.DISMISSED),
            )
            for each in questions
        ),
    ]
    return [each for each in dict.fromkeys(known) if each.text.strip()]


def repeated(
    candidate: Candidate, known: Sequence[Known], names: list[str], engine: Engine, search: Search
) -> Reason | None:
    """Code catches a plain repeat. The engine judges the nearest few for a reworded one."""
    if not known:
        return None
    told = set(terms(candidate.text)).difference(terms(" ".join(names)))
    for each in known:
        if _is_plain_repeat(told, candidate.kind, each):
            return each.reason
    vectors = search.vectors([candidate.text, *(each.text for each in known)])
    by_meaning = np.argsort(-(vectors[1:] @ vectors[0]), kind="stable")[:_NEAREST_BY_MEANING]
    by_words = sorted(known, key=lambda each: -len(told.intersection(terms(each.text))))
    near = list(dict.fromkeys([*(known[at] for at in by_meaning), *by_words[:_NEAREST_BY_WORDS]]))
    place = engine.run(
        JudgeRepeat(
            names=names,
            new=GraphStatement(kind=candidate.kind, text=candidate.text),
            known=[
                GraphStatement(kind=k.kind, text=withheld(k.text[:_LONGEST_TEXT])) for k in near
            ],
        )
    ).repeats
    if place is not None and not 0 <= place < len(near):
        raise BadReply("The model named a statement that it was not shown.")
    return None if place is None else near[place].reason


def _is_plain_repeat(told: set[str], kind: Kind, known: Known) -> bool:
    """It adds no word; or it holds every word of an earlier job's slug, which has no kind."""
    words = set(terms(known.text))
    fewer, more = (words, told) if known.kind is None else (told, words)
    return told == words or (known.kind in (None, kind) and len(fewer) > 1 and fewer <= more)
