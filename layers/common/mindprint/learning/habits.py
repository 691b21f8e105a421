"""Finds habits in decisions that came in the principal's own words, with no move described.

The decisions are grouped afresh whenever one is added. So the patterns depend only on what has been
said, not on the order or the pace in which it arrived, and pruning cannot lose a slow habit.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from mindprint.learning.knowledge import Knowledge
from mindprint.memory.entries.records import Entry, Fact
from mindprint.memory.jobs import HABITS_KEY, LearningTask
from mindprint.memory.patterns import rules
from mindprint.memory.patterns.records import Observation, Pattern, Status, is_confirming
from mindprint.memory.vectors import StoredVector, Vectors
from mindprint.runtime.ports.embedder import HabitSpace

# Grouping takes time and memory by the square of this.
_LATEST_DECISIONS = 2000
_WRITTEN_AT_ONCE, _FEWEST_DECIDED = 40, 2
_MOST_FORMER_SLUGS, _WORDINGS_TRIED = 8, 4


def plan_regrouping(known: Knowledge, job_id: str) -> None:
    """Its id sorts after the job's other tasks, so an import is grouped once."""
    if known.services.habits():
        task = LearningTask(id=f"{job_id}/~habits", keys=[HABITS_KEY])
        known.stage(known.records.overwrite(task))


def regroup(known: Knowledge) -> bool:
    """One commit's worth. True when the patterns are as the decisions have them."""
    space = known.services.habits()
    decisions = _decisions(known)
    if space is None or _place(known, space, decisions):
        return space is None
    shown = [each for each in decisions if _place_of(each).any()]
    wanted = _patterns(known, space, shown)
    gone = [each for each in known.patterns.values() if each.slug not in wanted]
    changed = [each for each in wanted.values() if each != known.patterns.get(each.slug)]
    before = _confirmed(known)
    for pattern in gone[:_WRITTEN_AT_ONCE]:
        known.drop_pattern(pattern)
    for pattern in changed[:_WRITTEN_AT_ONCE]:
        known.tally["new_patterns"] += pattern.slug not in known.patterns
        known.put_pattern(pattern)
    known.tally["confirmed_patterns"] += max(0, _confirmed(known) - before)
    return max(len(gone), len(changed)) <= _WRITTEN_AT_ONCE


def _decisions(known: Knowledge) -> list[Entry]:
    """One that they later reversed still shows how they reason. One they ruled on stays put."""
    held = {
        each.id
        for pattern in known.patterns.values()
        for each in pattern.every_observation()
        if not (pattern.is_grouped or _is_loose(pattern, each))
    }
    found = (
        each
        for each in known.entries.values()
        if each.lead.verbatim and not isinstance(each, Fact)
        if each.ruling != "rejected" and each.lead.id not in held
    )
    return sorted(found, key=lambda each: (each.lead.time, each.lead.id))[-_LATEST_DECISIONS:]


def _place(known: Knowledge, space: HabitSpace, decisions: Sequence[Entry]) -> bool:
    """Store the places of some that lack one. False if all have theirs."""
    lacking = [
        each
        for each in decisions
        if not (each.habit_vector and each.habit_vector.is_for(space.name, each.as_decided))
    ][: 2 * _WRITTEN_AT_ONCE]
    for entry in lacking:
        (place,) = space.places([entry.as_decided])
        known.cache_in(entry.but(habit_vector=StoredVector.of(space.name, entry.as_decided, place)))
        known.reindex(entry.key)
    return bool(lacking)


def _place_of(entry: Entry) -> Vectors:
    assert entry.habit_vector
    return entry.habit_vector.array()


def _patterns(known: Knowledge, space: HabitSpace, decisions: list[Entry]) -> dict[str, Pattern]:
    """Every pattern as it should be. A group joins a standing pattern that it shows, if any."""
    standing = {p.slug: _less_decisions(p) for p in known.patterns.values() if not p.is_grouped}
    if not decisions:
        return standing
    slugs = list(standing)
    moves = np.array([_move_place(known, space, each) for each in standing.values()])
    places = np.array([_place_of(each) for each in decisions])
    own: list[list[Entry]] = []
    for rows in space.groups(places, known.vectors_of(decisions)):
        group = [decisions[row] for row in rows]
        if (shown := space.shown_move(places[rows], moves) if slugs else None) is not None:
            pattern = standing[slugs[shown]]
            standing[pattern.slug] = pattern.but(
                observations=[*pattern.observations, *_observations(group)]
            )
        elif _is_habit(group):
            own.append(group)
    own.sort(key=len, reverse=True)
    for pattern in _own_patterns(known, space, own[: known.services.settings.max_active_patterns]):
        standing[pattern.slug] = pattern
    return standing


def _is_habit(group: list[Entry]) -> bool:
    """Rules and tastes sound alike just for being rules and tastes, so it takes two decisions."""
    decided = sum(each.lead.wording.type == "decision" for each in group)
    return decided >= _FEWEST_DECIDED and is_confirming(_observations(group))


def _is_loose(pattern: Pattern, observation: Observation) -> bool:
    is_fixed = pattern.is_ruled_on or observation.id in pattern.worded_from
    return observation.verbatim and not is_fixed


def _less_decisions(pattern: Pattern) -> Pattern:
    return pattern.but(observations=[o for o in pattern.observations if not _is_loose(pattern, o)])


def _move_place(known: Knowledge, space: HabitSpace, pattern: Pattern) -> Vectors:
    """That of its template or, if they ruled on a group, of the decisions that they saw in it."""
    held = (known.entries.get(each.entry_id) for each in pattern.observations if each.verbatim)
    texts = [each.as_decided for each in held if each and pattern.is_ruled_on]
    texts = texts or [pattern.template]
    return np.asarray(space.places(texts).mean(axis=0))


def _own_patterns(
    known: Knowledge, space: HabitSpace, groups: list[list[Entry]]
) -> Iterator[Pattern]:
    """Each carries on the earlier pattern that held most of it, so old slugs still lead to it."""
    earlier = {slug: each for slug, each in known.patterns.items() if each.is_grouped}
    holder = {o.id: slug for slug, each in earlier.items() for o in each.observations}
    taken = {
        s for p in known.patterns.values() if not p.is_grouped for s in (p.slug, *p.former_slugs)
    }
    templates: set[str] = set()
    for group in groups:
        observations = _observations(group)
        template, worded_from = _wording(space, group, observations, templates)
        slug = rules.free_slug(template, taken)
        pattern = Pattern(
            id=slug,
            template=template,
            received_at=known.services.clock(),
            observations=observations,
            worded_from=worded_from,
        )
        held = Counter(holder[o.id] for o in observations if holder.get(o.id) in earlier)
        if held:
            pattern = _carrying_on(earlier.pop(held.most_common(1)[0][0]), pattern, taken)
        taken |= {slug, *pattern.former_slugs}
        templates.add(template)
        yield pattern


def _wording(
    space: HabitSpace, group: list[Entry], observations: list[Observation], used: set[str]
) -> tuple[str, list[str]]:
    """A known move if one fits them all; else their clearest words, public ones if possible."""
    public = [each for each in observations if not each.private]
    places = np.array([_place_of(each) for each in group])
    move = space.known_move(places)
    if move and move not in used:
        return move, [each.id for each in (public if is_confirming(public) else observations)]
    # A bare "the second one" may be typical beside its question, and says nothing without it.
    typical = (public or observations)[:_WORDINGS_TRIED]
    clarity = space.places([each.text for each in typical]) @ places.mean(axis=0)
    clearest = typical[int(clarity.argmax())]
    return rules.template_from(clearest), [clearest.id]


def _carrying_on(old: Pattern, new: Pattern, taken: set[str]) -> Pattern:
    ids = {each.id for each in new.observations}
    former = old.former_worded_from | {old.slug: old.worded_from}
    slugs = [
        slug
        for slug, sources in former.items()
        if slug != new.slug and slug not in taken and ids.issuperset(sources)
    ][-_MOST_FORMER_SLUGS:]
    return old.but(
        id=new.slug,
        template=new.template,
        observations=new.observations,
        worded_from=new.worded_from,
        former_slugs=slugs,
        former_worded_from={slug: former[slug] for slug in slugs},
    )


def _observations(group: Sequence[Entry]) -> list[Observation]:
    return [
        rules.observation_of(each, each.lead, each.lead.wording.text).but(verbatim=True)
        for each in group
    ]


def _confirmed(known: Knowledge) -> int:
    return sum(each.status is Status.CONFIRMED for each in known.patterns.values())
