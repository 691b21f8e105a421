"""Finds precedents: like cases that were put to them before, and what they replied.

The figures here were chosen by predicting the later half of three people's histories from what came
before each case. `docs/figures.md` has the result on cases that were kept out of that.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mindprint.answers.rules import Support
from mindprint.answers.statements import asserted
from mindprint.answers.tasks import FEWEST_PRECEDENTS, Ground
from mindprint.answers.views import AskRequest
from mindprint.learning.findings import question_from
from mindprint.memory.caller import Caller
from mindprint.memory.entries.records import Entry
from mindprint.memory.entries.rules import as_seen
from mindprint.memory.messages.records import Message
from mindprint.memory.text.masking import mask
from mindprint.memory.text.sentences import sentences
from mindprint.memory.text.terms import terms
from mindprint.memory.vectors import Vectors
from mindprint.retrieval.documents import term_number
from mindprint.retrieval.filters import NO_FILTERS
from mindprint.retrieval.lookup import made_of
from mindprint.retrieval.retrieve import message_view
from mindprint.retrieval.viewpoint import viewpoint_of
from mindprint.retrieval.views import FittedPattern, MessageView
from mindprint.runtime.ports.index import Query, Selection
from mindprint.runtime.services import Services
from mindprint.runtime.thresholds import thresholds_for

_SEARCHED, _MOST_OPTIONS = 120, 6
# The local engine counts them. A model's prompt has room for only a few.
_MOST_COUNTED, _MOST_SHOWN = 24, 4
_RIDGE, _LONGEST_EMBEDDED = 1, 2000
# How far from the question a case may be, as a multiple of a strong match's distance. Yes and no
# are the options of every question, so there the question alone must make two cases alike.
_FARTHEST, _FARTHEST_FOR_YES_OR_NO = 1.15, 0.6


@dataclass(frozen=True)
class _Case:
    asked: Message
    reply: Message
    likeness: float
    weight: float = 0


def with_precedents(
    services: Services,
    caller: Caller,
    request: AskRequest,
    question: Vectors | None,
    supports: list[Support],
) -> list[Support]:
    """They are raw messages, which the owner cannot hide, so they need the `sources` scope."""
    options = request.options or []
    if question is None or not caller.sees_sources or not 2 <= len(options) <= _MOST_OPTIONS:
        return supports
    closing = (sentences(request.question) or [""])[-1]
    if viewpoint_of(closing, [], services.clock(), None, caller.sees_private).days:
        return supports  # What they chose on some day is a matter of record, not of custom.
    is_polar = {"yes", "no"} <= {each.strip(" .!").casefold() for each in options}
    reach = _FARTHEST_FOR_YES_OR_NO if is_polar else _FARTHEST
    least = 1 - reach * (1 - thresholds_for(services).strong_match)
    wanted = frozenset(() if is_polar else terms(" ".join(options)))
    cases = [
        each
        for each in _like_cases(services, caller, request, question, least)
        if is_polar or not wanted.isdisjoint(terms(each.reply.text))
    ]
    if len(cases) < FEWEST_PRECEDENTS:
        return supports
    is_counted = services.habits() is not None
    nearest = (
        _weighed(services, question, cases[:_MOST_COUNTED]) if is_counted else cases[:_MOST_SHOWN]
    )
    made = made_of(services, caller.principal, [each.reply.key for each in nearest])
    nearest.sort(key=lambda each: (each.reply.time, each.reply.position))
    found = [support for each in nearest if (support := _support(each, wanted, made, caller))]
    others = {(each.reply.conversation_id, each.reply.message_id) for each in cases[1:]}
    return [*(_marked(each, others) for each in supports), *found]


def _like_cases(
    services: Services, caller: Caller, request: AskRequest, question: Vectors, least: float
) -> list[_Case]:
    """Another speaker's turn and the reply just after it. The likeness of both counts."""
    filters = request.filters or NO_FILTERS
    required = [list(map(term_number, tags)) for tags in filters.required_tags(request.as_of)]
    query = Query([], question, services.embedder.name, caller.sees_private, required)

    def hits(selection: Selection) -> Iterator[tuple[str, float, int]]:
        found = services.index.search(caller.principal, query, [selection])[Message.kind]
        return zip(found.keys, found.similarity.tolist(), found.places.tolist(), strict=True)

    near = [each for each in hits(Selection(Message.kind, _SEARCHED)) if each[1] >= least]
    if len(near) < FEWEST_PRECEDENTS:
        return []
    after = hits(Selection(Message.kind, len(near), places=[place + 1 for *_, place in near]))
    likeness = {key: similarity for key, similarity, _ in (*near, *after)}
    rows = services.records(caller.principal).fetch(likeness).rows.values()
    seen = {
        each.id: each
        for each in map(Message.from_row, rows)
        if each.time <= (request.as_of or each.time) and filters.keeps_message(each)
        if caller.sees_private or not each.private
    }
    cases = [
        _Case(asked, reply, (likeness[asked.key] + likeness[reply.key]) / 2)
        for reply in seen.values()
        if reply.own and reply.previous and (asked := seen.get(reply.previous[-1]))
        if not asked.own and likeness[asked.key] >= least
    ]
    return sorted(cases, key=lambda each: (-each.likeness, each.reply.id))


def _weighed(services: Services, question: Vectors, cases: Sequence[_Case]) -> list[_Case]:
    """Each one's share in a ridge regression from the cases' meanings to how they were decided.

    What all the cases have in common then counts for nothing, and a run of alike ones as little
    more than one. A case that is unlike the question just where the cases differ counts against.
    """
    texts = [each.asked.text for each in cases] + [each.reply.text for each in cases]
    vectors = services.embedder.embed([mask(each)[:_LONGEST_EMBEDDED] for each in texts])
    spread, wanted = vectors - vectors.mean(axis=0), question - vectors[: len(cases)].mean(axis=0)
    shares = np.linalg.solve(spread @ spread.T + _RIDGE * np.eye(len(texts)), spread @ wanted)
    weights = shares.reshape(2, -1).sum(axis=0) + 1 / len(cases)
    return [replace(each, weight=float(w)) for each, w in zip(cases, weights, strict=True)]


def _support(
    case: _Case, wanted: frozenset[str], made: Sequence[Entry], caller: Caller
) -> Support | None:
    """Its sentence that is most about the options; with only yes and no to go by, its first."""
    reply, question = case.reply, question_from(case.asked)
    if any(reply.key in each.sources and _is_disowned(each, caller) for each in made):
        return None
    taken = [*reply.not_theirs, *(reply.text[begin:end] for begin, end in reply.forgotten)]
    if not (question and (said := asserted(reply.text, [case.asked.text], taken))):
        return None
    words = max(said[::-1], key=lambda e: len(wanted.intersection(terms(e)))) if wanted else said[0]
    ground = Ground(
        kind="precedent",
        text=words,
        answering=question.text,
        date=f"{reply.time:%Y-%m-%d}",
        relevance=case.likeness,
        weight=case.weight,
    )
    return Support(ground, message_view(reply), reply.time, reply.position)


def _is_disowned(entry: Entry, caller: Caller) -> bool:
    is_hidden = as_seen(entry, sees_private=caller.sees_private) is None
    return is_hidden or entry.ruling == "rejected" or entry.correction is not None


def _marked(support: Support, replies: set[tuple[str, str]]) -> Support:
    source = support.source
    if isinstance(source, FittedPattern):
        return support
    if isinstance(source, MessageView):
        is_reply = (source.conversation_id, source.id) in replies
    else:
        is_reply = any((e.conversation_id, e.message_id) in replies for e in source.evidence)
    return replace(support, ground=support.ground.model_copy(update={"in_other_case": is_reply}))
