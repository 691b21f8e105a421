"""Picks the lines that read as a fact or a want. It reads English, and passes over the rest."""

import re
from typing import Literal

from mindprint.adapters.local.memory_lines import chances
from mindprint.signals.checks.own_wording import is_want_heading, worded
from mindprint.signals.checks.phrasing import DOUBT, WANT, main_clause
from mindprint.signals.checks.subjects import Person, without_subject
from mindprint.signals.tasks import Line, Proposal, Proposals, ProposeCandidates
from mindprint.text.wording import script_of

_SURE = 0.6
_FOREIGN = re.compile(
    r"\b(?:und|ich|nicht|keine?n?|sucht?e?|eine[nmr]?|für|ist|une|pas|je|cherche|est|avec|pour|dans"
    r"|una|busc[ao]|para|que|ya|soy|não|uma|procur[ao]|sono|cerc[ao]|niet|een|zoekt?|inte|och"
    r"|nie)\b"
)
_BOOKKEEPING = re.compile(
    r".*\b(?:name|call \w+|pronouns|time ?zone|tz|age|handle|updated|preferred \w+)\b.*", re.I
)
# A remark on the sentence before, or on how the agent should behave.
_NOT_FOR_A_PROFILE = re.compile(
    r"^(?:it|this|that|these|those|there)\b|^(?:prefers?|dislikes?|hates?)\b|[~\w]/\w+/"
    r"|\.(?:md|json|py|sh)\b"
    r"|\b(?:wants?|needs?|like|expects?) (?:me|you|the (?:agent|assistant|bot)) to (?!find"
    r"|introduce|connect)",
    re.IGNORECASE,
)


def solve(task: ProposeCandidates) -> Proposals:
    person = Person(frozenset(task.names))
    lines = [line for line in task.lines if _is_worth_reading(line, person)]
    texts = [
        worded(without_subject(each.text, person), each.label or "", each.under) for each in lines
    ]
    titles = sorted({title for line in lines for title in _titles(line, person)})
    is_own = {
        title: found["own"] >= 1 - _SURE or is_want_heading(title)
        for title, found in zip(titles, chances("heading", titles), strict=True)
    }
    proposals = []
    for line, text, found in zip(lines, texts, chances("line", texts), strict=True):
        kind, confidence = _kind(text, found)
        is_theirs = _names_them(line.text, person) or all(map(is_own.get, _titles(line, person)))
        if confidence >= _SURE and is_theirs:
            proposals.append(
                Proposal(number=line.number, quote=line.text, kind=kind, confidence=confidence)
            )
    return Proposals(candidates=proposals)


def _kind(
    text: str, found: dict[str, float]
) -> tuple[Literal["premise", "signal", "unclear"], float]:
    """The classifier says whether it matters; its grammar says whether it is a want."""
    matters = found["fact"] + found["want"] + found["vague"]
    lead = text.partition(": ")[0] if ": " in text else ""
    if WANT.search(main_clause(text)) or is_want_heading(lead):
        if found["sensitive"] >= _SURE:
            return "unclear", found["sensitive"]
        return ("signal" if found["vague"] < _SURE else "unclear"), matters
    if found["fact"] < max(found["want"], found["vague"]):
        if DOUBT.search(text) or found["want"] >= _SURE:
            return "unclear", found["want"] + found["vague"]
        return "premise", found["fact"] + found["want"]
    return "premise", matters


def _is_worth_reading(line: Line, person: Person) -> bool:
    if not re.search(r"[^\W\d]", line.text) or script_of(line.text) != "LATIN":
        return False
    if _BOOKKEEPING.fullmatch(line.label or "") or _FOREIGN.search(line.text.lower()):
        return False
    return not _NOT_FOR_A_PROFILE.search(without_subject(line.text, person))


def _titles(line: Line, person: Person) -> list[str]:
    """The headings and the label that could put a line in someone else's mouth."""
    titles = (
        re.sub(r"[\d()]+|\b(?:USER|MEMORY)\.md\b.*", "", each)
        for each in (*line.under, line.label or "")
    )
    return [
        title.strip(" -—–:")
        for title in titles
        if re.search(r"[^\W\d]{2}", title)
        and len(title.split()) <= 6
        and not person.names.intersection(re.findall(r"\w+", title.casefold()))
    ]


def _names_them(text: str, person: Person) -> bool:
    first = re.match(r"(?:the )?(\w*)", text.casefold())
    return bool(first and first[1] in person.names | {"user"})
