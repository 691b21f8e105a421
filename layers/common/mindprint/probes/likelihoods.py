"""Turns what modules and models say about a probe into likelihoods. No I/O."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from mindprint.probes.rules import MAX_MODEL_RATIO, normalised

Table = dict[str, list[float]]
# A negative shift makes a candidate unlikely, never impossible.
_SMALLEST_FACTOR = 0.05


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
