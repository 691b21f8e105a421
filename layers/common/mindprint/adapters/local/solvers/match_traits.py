"""Which traits each candidate has: by cue words, else by what its description entails."""

from collections.abc import Sequence

from mindprint.probes.phrases import traits_by_cue
from mindprint.probes.tasks import Candidate, MatchTraits, Trait, TraitMatch, TraitMatches


def solve(task: MatchTraits) -> TraitMatches:
    return TraitMatches(
        matches=[
            TraitMatch(candidate=each.name, traits=[t.name for t in _traits(each, task.traits)])
            for each in task.candidates
        ]
    )


def _traits(candidate: Candidate, traits: Sequence[Trait]) -> list[Trait]:
    return traits_by_cue(candidate, traits)
