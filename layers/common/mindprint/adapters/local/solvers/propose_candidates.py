"""Picks the lines that read as a fact or a want. It reads English, and passes over the rest."""

from collections.abc import Iterable, Mapping

from mindprint.adapters.local.memory_lines import (
    FACTS,
    REFUSALS,
    WANTS,
    PlacedLine,
    line_chances,
    placed,
)
from mindprint.memory.signals.tasks import (
    Line,
    Proposals,
    ProposeCandidates,
    ProposedCandidate,
    RefusedLine,
)
from mindprint.memory.text.wording import script_of

# A line is written from the first chance on, and asked about from the second.
_SURE, _LIKELY = 0.85, 0.4
_MAY_BE_SENSITIVE = 0.15


def solve(task: ProposeCandidates) -> Proposals:
    candidates, refused = [], []
    for line in task.lines:
        if script_of(line.text) != "LATIN":
            continue
        found = line_chances(placed(line, task.names))
        likeliest = max(found, key=found.__getitem__)
        if _chance(found, FACTS + WANTS) >= _LIKELY:
            candidates.append(_candidate(line, task.names, found))
        elif likeliest in REFUSALS:
            refused.append(RefusedLine.model_validate({"number": line.number, "reason": likeliest}))
    return Proposals(candidates=candidates, refused=refused)


def _candidate(line: Line, names: list[str], found: Mapping[str, float]) -> ProposedCandidate:
    is_fact = _chance(found, FACTS) > _chance(found, WANTS)
    confidence = found["fact" if is_fact else "want"]
    is_vague = not is_fact and max(WANTS, key=found.__getitem__) == "vague"
    return ProposedCandidate(
        number=line.number,
        quote=line.text,
        kind="premise" if is_fact else "unclear" if is_vague else "signal",
        confidence=confidence,
        sensitive=found["sensitive_fact"] + found["sensitive_want"] >= _MAY_BE_SENSITIVE,
        unsure=confidence < _SURE and not is_vague,
        needs_heading=_needs_heading(line, names, FACTS if is_fact else WANTS),
    )


def _needs_heading(line: Line, names: list[str], classes: Iterable[str]) -> bool:
    """Whether it reads as something else when it stands alone."""
    is_asked = (line.label or "").endswith("?")
    if not (line.under or is_asked):
        return False
    alone = placed(line.model_copy(update={"label": None}) if is_asked else line, names).text
    return _chance(line_chances(PlacedLine(alone)), classes) < _LIKELY


def _chance(found: Mapping[str, float], classes: Iterable[str]) -> float:
    return sum(found[each] for each in classes)
