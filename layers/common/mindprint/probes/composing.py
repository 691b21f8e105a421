"""Finds a field's next probe: from its bank, a strategy, a model's draft or the field itself."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from mindprint.memory.task import Task
from mindprint.memory.text.masking import mask
from mindprint.memory.text.wording import one_line, same_words
from mindprint.probes.declarations import MAX_OPTIONS, BankedProbe
from mindprint.probes.phrases import gives_away, spoken, traits_by_cue, words_of
from mindprint.probes.records import Probe, ProbeType, Uncertainty
from mindprint.probes.rules import (
    MAX_MODEL_RATIO,
    best_case,
    most_informative,
    normalised,
    reaches,
    tells_apart,
)
from mindprint.probes.strategies import Strategy
from mindprint.probes.tasks import CandidateValue, MatchTraits, Trait, WriteProbe, WrittenProbe

Consult = Callable[[Task[Any]], Any]
"""Runs a task, and gives None if the model fails."""
# How often people are taken to be right when asked outright about themselves.
_SELF_KNOWLEDGE = 0.9
_PLAIN_OPTIONS = 12
# How the name of a field may end, without adding to its subject.
_FORM_WORDS = ("approach", "habit", "habits", "level", "mode", "preference", "style", "type")
_UNSURE = "I'm not sure"
_LONGEST_WRITTEN = 300
Table = dict[str, list[float]]
# A negative shift makes a candidate unlikely, never impossible.
_SMALLEST_FACTOR = 0.05


def next_probe(
    field: Uncertainty, strategies: Sequence[Strategy], asked: Sequence[str], consult: Consult
) -> tuple[Uncertainty, Probe | None]:
    """Also gives the field, which may have gained its ready probes."""
    probe = most_informative(field.confidences, field.unasked(field.bank))
    if probe is None and strategies:
        probe = _written(field, strategies, asked, consult)
        if probe is None:
            field, ready = _ready(field, strategies, consult)
            useful = [each for each in field.unasked(ready) if tells_apart(field.confidences, each)]
            probe = most_informative(field.confidences, useful)
    if probe is None and not field.has_bank:
        probe = next(iter(field.unasked([plain_probe(field)])), None)
    return field, probe


def shortfall(field: Uncertainty) -> str | None:
    """A warning, if even the most telling answers would leave the field below its threshold."""
    probes = field.unasked(field.bank)
    unwritten = field.probes_left if field.strategies else 0
    if not field.has_bank and not field.strategies:
        probes = [plain_probe(field)]
    best = best_case(field, probes, unwritten)
    if reaches(best, field.threshold):
        return None
    return (
        f"{field.field}: the available probes can reach about {best:.2f} at best, short of the "
        f"threshold of {field.threshold:.2f}. Give stronger probes, allow more, or lower it."
    )


def _written(
    field: Uncertainty, strategies: Sequence[Strategy], asked: Sequence[str], consult: Consult
) -> Probe | None:
    strategy = strategies[len(field.evidence) % len(strategies)]
    candidates = candidates_of(field)
    draft = consult(
        WriteProbe(
            field=field.field,
            candidates=sorted(candidates, key=lambda each: -field.confidences[each.name]),
            probe_type=strategy.probe_type,
            theme=strategy.prompt,
            already_asked=list(asked),
        )
    )
    return from_draft(field, strategy.probe_type, draft, asked) if draft else None


def _ready(
    field: Uncertainty, strategies: Sequence[Strategy], consult: Consult
) -> tuple[Uncertainty, list[Probe]]:
    traits, candidates = traits_of(strategies), candidates_of(field)
    if field.ready is not None or not traits:
        return field, field.ready or []
    reply = consult(MatchTraits(field=field.field, candidates=candidates, traits=traits))
    if reply is None:
        # Not kept, so that the model matches them once it is back.
        cued = {each.name: [t.name for t in traits_by_cue(each, traits)] for each in candidates}
        return field, list(ready_probes(field, strategies, cued))
    held = {each.candidate: each.traits for each in reply.matches}
    ready = list(ready_probes(field, strategies, held))
    return field.but(ready=ready), ready


def candidates_of(field: Uncertainty) -> list[CandidateValue]:
    return [
        CandidateValue(name=name, description=field.descriptions.get(name))
        for name in field.initial
    ]


def traits_of(strategies: Iterable[Strategy]) -> list[Trait]:
    return [
        Trait(
            name=f"{strategy.name}.{name}",
            description=trait.description,
            cues=trait.cues,
            rivals=[f"{strategy.name}.{each}" for each in strategy.rivals_of(name)],
        )
        for strategy in strategies
        for name, trait in strategy.traits.items()
    ]


def banked(declared: BankedProbe, field: Uncertainty, traits: Sequence[Trait]) -> Probe:
    options, meanings = declared.shown_options, []
    if declared.likelihoods:
        table = {name: normalised(row) for name, row in declared.likelihoods.items()}
    elif declared.confidence_mappings:
        table = from_shifts(declared.confidence_mappings, field.initial, len(options))
    else:
        pairs = [(text, each.name) for each in candidates_of(field) for text in _said(each, traits)]
        meanings = list(dict.fromkeys(text for text, _ in pairs))
        leanings = [{name for text, name in pairs if text == meaning} for meaning in meanings]
        table = from_leanings(leanings, field.initial)
    return Probe(
        probe_type=declared.probe_type,
        question=declared.question,
        options=options,
        meanings=meanings,
        likelihoods=table,
    )


def ready_probes(
    field: Uncertainty, strategies: Iterable[Strategy], held: Mapping[str, Collection[str]]
) -> Iterator[Probe]:
    """`held` gives each candidate's traits, named as by `traits_of`."""
    for strategy in strategies:
        for ready in strategy.probes:
            leanings = [
                {
                    name
                    for name in field.initial
                    for trait in option.traits
                    if f"{strategy.name}.{trait}" in held.get(name, ())
                }
                for option in ready.options
            ]
            texts = [option.text for option in ready.options]
            probe_type = ready.probe_type or strategy.probe_type
            if probe := _indirect(field, probe_type, ready.question, texts, leanings):
                yield probe


def from_draft(
    field: Uncertainty, probe_type: ProbeType, draft: WrittenProbe, asked: Iterable[str]
) -> Probe | None:
    """A model's probe, unless it is malformed, a repeat, a giveaway or of no use."""
    question = one_line(mask(draft.question or ""))
    texts = [one_line(mask(option.text)) for option in draft.options]
    if not all(0 < len(each) <= _LONGEST_WRITTEN for each in (question, *texts)):
        return None
    if not 2 <= len(set(texts)) == len(texts) <= MAX_OPTIONS:
        return None
    if any(same_words(question, each) for each in asked):
        return None
    leanings = [option.candidates for option in draft.options]
    return _indirect(field, probe_type, question, texts, leanings)


def plain_probe(field: Uncertainty) -> Probe:
    """Asks outright. The order is the declared one, so that it hints at nothing."""
    likeliest = sorted(field.initial, key=lambda name: -field.initial[name])[:_PLAIN_OPTIONS]
    offered = [name for name in field.initial if name in likeliest]
    others = ["None of these"] if len(offered) < len(field.initial) else []
    count = len(offered) + len(others)
    slip = (1 - _SELF_KNOWLEDGE) / max(1, count - 1)

    def row(name: str) -> list[float]:
        own = offered.index(name) if name in offered else len(offered)
        return [*(_SELF_KNOWLEDGE if at == own else slip for at in range(count)), slip]

    return Probe(
        probe_type="confirmation",
        question=_outright(field.field),
        options=[*(_label(field, name) for name in offered), *others, _UNSURE],
        likelihoods={name: row(name) for name in field.initial},
    )


def _outright(name: str) -> str:
    """People talk about delegation. Only a form talks about a delegation style."""
    words = words_of(name) or [name]
    if len(words) > 1 and words[-1] in _FORM_WORDS:
        return f"When it comes to {' '.join(words[:-1])}, which sounds most like you?"
    return f"When it comes to your {' '.join(words)}, which sounds most like you?"


def _label(field: Uncertainty, name: str) -> str:
    """A description says it better than a module's own name for it, if it tells it apart."""
    description = field.descriptions.get(name)
    if list(field.descriptions.values()).count(description or "") > 1:
        return f"{spoken(name)}: {description}"
    return description or spoken(name)


def _said(candidate: CandidateValue, traits: Sequence[Trait]) -> list[str]:
    """What someone might say if this candidate were true of them."""
    if candidate.description:
        return [candidate.description]
    known = [trait.description for trait in traits_by_cue(candidate, traits)]
    return [" ".join(known)] if known else [spoken(candidate.name)]


def _indirect(
    field: Uncertainty,
    probe_type: ProbeType,
    question: str,
    texts: list[str],
    leanings: Sequence[Collection[str]],
) -> Probe | None:
    is_open_ended = probe_type == "reflection"
    probe = Probe(
        probe_type=probe_type,
        question=question,
        options=[] if is_open_ended else texts,
        meanings=texts if is_open_ended else [],
        likelihoods=from_leanings(leanings, field.initial),
    )
    telling = gives_away([question, *probe.options], [field.field, *field.initial])
    if telling and probe_type != "confirmation":
        return None
    return probe if tells_apart(field.confidences, probe) else None


def from_shifts(
    shifts: Mapping[int, Mapping[str, float]], candidates: Collection[str], options: int
) -> Table:
    """At even odds, an answer then does just what adding its shifts and rescaling would."""
    return {
        name: [
            max(_SMALLEST_FACTOR, 1 + shifts.get(option, {}).get(name, 0) * len(candidates))
            for option in range(options)
        ]
        for name in candidates
    }


def from_leanings(leanings: Sequence[Collection[str]], candidates: Iterable[str]) -> Table:
    """From the candidates that each outcome points to. A model names those, never a number."""
    table = {
        name: normalised([MAX_MODEL_RATIO if name in each else 1.0 for each in leanings])
        for name in candidates
    }
    floors = [max(column) / MAX_MODEL_RATIO for column in zip(*table.values(), strict=True)]
    return {name: list(map(max, row, floors)) for name, row in table.items()}
