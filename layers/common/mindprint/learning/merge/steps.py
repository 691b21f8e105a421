"""The steps of a merge. Each is one commit, and leaves the catalogue whole.

A pattern carries a digest of itself as it was when last examined. So what is left to do can be
read off the catalogue: a killed merge carries on, and a repeated one asks no model.
"""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from mindprint.learning.knowledge import Knowledge
from mindprint.learning.merge import rules
from mindprint.learning.merge.history import Action, MergeStep, Named
from mindprint.learning.merge.reseating import misplaced_in, reseat
from mindprint.learning.patterns.absorb import neighbours_of, refine
from mindprint.learning.patterns.wordings import move_of, sources_shown, stance_task
from mindprint.memory.batching import slices
from mindprint.memory.patterns.records import Pattern, Status
from mindprint.memory.patterns.rules import free_slug, template_from
from mindprint.memory.patterns.tasks import ListedPattern, PlanMerge, StanceVerdict
from mindprint.memory.record import digest, ordered_id
from mindprint.memory.text.masking import mask
from mindprint.memory.text.wording import clip, one_line, same_words

# With the active ones beside them, these fit a prompt of 4,000 tokens and one commit.
_PLANNED_AT_ONCE, _ACTIVE_BESIDE = 24, 16
_PARKED_AT_ONCE = 40
_LONGEST_REASON = 300


@dataclass
class MergeOutcome:
    steps: list[MergeStep] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class PlannedStep:
    """It checks that it is still needed when its turn comes."""

    take: Callable[[Knowledge], MergeOutcome]
    about: frozenset[tuple[str, str]] = frozenset()
    """Each slug that it examines, with the name of the examination."""


def next_round(known: Knowledge, given_up: Container[tuple[str, str]] = ()) -> list[PlannedStep]:
    """Empty when the merge is done."""

    def waiting(name: str, is_needed: Callable[[Knowledge, Pattern], bool]) -> list[str]:
        patterns = rules.survivor_first(known.patterns.values())
        return [p.slug for p in patterns if (p.slug, name) not in given_up and is_needed(known, p)]

    if slugs := waiting("compare", _needs_comparing):
        return [PlannedStep(partial(_compare, slug=s), frozenset({(s, "compare")})) for s in slugs]
    if slugs := waiting("plan", _needs_planning):
        # The best supported come first and together: it is among them that umbrellas matter.
        return [
            PlannedStep(partial(_plan, slugs=batch), frozenset((slug, "plan") for slug in batch))
            for batch in slices(slugs, _PLANNED_AT_ONCE)
        ]
    return [PlannedStep(_park)] if _misplaced(known) else []


def _needs_comparing(known: Knowledge, pattern: Pattern) -> bool:
    """A bare seed is not stored. Whatever belongs with it finds it as a neighbour."""
    is_bare = pattern.seed and not pattern.observations
    is_open = not (is_bare or pattern.is_grouped)
    return is_open and pattern.compared != _as_compared(known, pattern)


def _as_compared(known: Knowledge, pattern: Pattern) -> str:
    is_upside_down = rules.true_move(pattern) is not None
    return digest(known.engine.name, move_of(pattern).model_dump(), is_upside_down)


def _compare(known: Knowledge, slug: str) -> MergeOutcome:
    pattern = known.patterns.get(slug)
    if pattern is None or not _needs_comparing(known, pattern):
        return MergeOutcome()
    step = _turn(known, pattern) or _move_stray(known, pattern) or _join_neighbour(known, pattern)
    if step is None:
        known.put_pattern(pattern.but(compared=_as_compared(known, pattern)))
    return MergeOutcome([step] if step else [])


def _turn(known: Knowledge, pattern: Pattern) -> MergeStep | None:
    if (move := rules.true_move(pattern)) is None:
        return None
    rule = rules.turned(pattern, move, free_slug(move.template, known.slugs_in_use()))
    known.drop_pattern(pattern)
    known.put_pattern(rule)
    reason = "Its variant has more support, so that is the move and this the exception."
    return _noted(known, "turned", pattern, rule, reason)


def _move_stray(known: Knowledge, pattern: Pattern) -> MergeStep | None:
    if (stray := misplaced_in(known, pattern)) is None:
        return None
    home = reseat(known, pattern, stray)
    fit = "is the opposite of" if stray.is_opposite else "fits"
    reason = f'"{template_from(stray.observation)}" {fit} that move.'
    quoted = pattern.but(worded_from=[stray.observation.id])
    return _noted(known, "moved", pattern, home, reason, [quoted])


def _join_neighbour(known: Knowledge, pattern: Pattern) -> MergeStep | None:
    opposed: tuple[Pattern, Pattern, str] | None = None
    for neighbour in neighbours_of(known, move_of(pattern), partial(rules.can_join, pattern)):
        survivor, other = rules.survivor_first([pattern, neighbour.pattern])
        verdict = _judge(known, survivor, other)
        if verdict.stance == "aligned":
            return _join(known, survivor, other, verdict.reasoning)
        # Rejecting a move says nothing against its opposite.
        if verdict.stance == "opposing" and rules.can_become_variant(other):
            opposed = opposed or (
                None if survivor.retired else (survivor, other, verdict.reasoning)
            )
    return _make_variant(known, *opposed) if opposed else None


def _judge(known: Knowledge, survivor: Pattern, other: Pattern) -> StanceVerdict:
    if same_words(survivor.template, other.template):
        return StanceVerdict(reasoning="They have the same wording.", stance="aligned")
    return known.engine.run(stance_task(move_of(survivor), move_of(other)))


def _join(
    known: Knowledge, survivor: Pattern, other: Pattern, reason: str, shown: Sequence[Pattern] = ()
) -> MergeStep:
    grown = refine(known.engine, rules.joined(survivor, other), other.observations)
    known.drop_pattern(other)
    known.put_pattern(grown)
    return _noted(known, "joined", other, grown, reason, [survivor, *shown])


def _make_variant(known: Knowledge, survivor: Pattern, other: Pattern, reason: str) -> MergeStep:
    grown = rules.with_opposite_pattern(survivor, other)
    known.drop_pattern(other)
    known.put_pattern(grown)
    return _noted(known, "made_variant", other, grown, reason, [survivor])


def _needs_planning(known: Knowledge, pattern: Pattern) -> bool:
    is_open = not (pattern.is_protected or pattern.is_grouped)
    return is_open and pattern.planned != _as_planned(known, pattern)


def _as_planned(known: Knowledge, pattern: Pattern) -> str:
    return digest(known.engine.name, pattern.template, pattern.status is Status.PROVISIONAL)


def _plan(known: Knowledge, slugs: list[str]) -> MergeOutcome:
    held = (known.patterns.get(slug) for slug in slugs)
    batch = [each for each in held if each and _needs_planning(known, each)]
    if not batch:
        return MergeOutcome()
    active = rules.survivor_first(each for each in known.patterns.values() if each.is_active)
    shown = {each.slug: each for each in (*active[:_ACTIVE_BESIDE], *batch)}
    listed = [
        ListedPattern(
            slug=each.slug,
            template=each.template,
            sources=each.observation_count,
            protected=each.is_protected,
        )
        for each in shown.values()
    ]
    plan = rules.checked(known.engine.run(PlanMerge(patterns=listed)), shown)
    outcome, seen = MergeOutcome(refusals=plan.refusals), list(shown.values())
    for group in plan.groups:
        survivor, *others = rules.survivor_first(shown[slug] for slug in group.slugs)
        for other in others:
            grown = known.patterns[survivor.slug]
            outcome.steps.append(_join(known, grown, other, group.reasoning, seen))
    for flagged in plan.rhetorical:
        style = shown[flagged.slug]
        known.drop_pattern(style)
        outcome.steps.append(_noted(known, "deleted", style, None, flagged.reasoning, seen))
    for left in filter(None, (known.patterns.get(each.slug) for each in batch)):
        known.put_pattern(left.but(planned=_as_planned(known, left)))
    return outcome


def _misplaced(known: Knowledge) -> list[Pattern]:
    """Those to park come before those that return, so that the cap holds between commits."""
    patterns = known.patterns.values()
    parked = rules.to_park(patterns, known.services.settings.max_active_patterns)
    wrong = (each for each in patterns if each.parked != (each.slug in parked))
    return sorted(wrong, key=lambda each: (each.parked, each.slug))


def _park(known: Knowledge) -> MergeOutcome:
    cap = known.services.settings.max_active_patterns
    outcome = MergeOutcome()
    for pattern in _misplaced(known)[:_PARKED_AT_ONCE]:
        moved = pattern.but(parked=not pattern.parked)
        known.put_pattern(moved)
        if moved.parked:
            reason = f"It is not among the {cap} best supported."
            outcome.steps.append(_noted(known, "parked", pattern, None, reason))
        elif moved.is_active:
            reason = f"It is now among the {cap} best supported."
            outcome.steps.append(_noted(known, "returned", pattern, None, reason))
    return outcome


def _noted(
    known: Knowledge,
    action: Action,
    pattern: Pattern,
    into: Pattern | None,
    reason: str,
    shown: Iterable[Pattern] = (),
) -> MergeStep:
    """`shown` are the other patterns that the model saw, and so may have quoted in its reason."""
    patterns = [pattern, *shown, *filter(None, [into])]
    step = MergeStep(
        id=ordered_id(),
        time=known.services.clock(),
        action=action,
        pattern=Named(slug=pattern.slug, template=pattern.template),
        into=into and Named(slug=into.slug, template=into.template),
        reason=clip(one_line(mask(reason)), _LONGEST_REASON),
        worded_from=sorted({source for each in patterns for source in sources_shown(each)}),
    )
    known.stage(known.records.put(step))
    return step
