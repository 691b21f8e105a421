"""Picks the lines that read as a fact or a want. It reads English, and passes over the rest."""

import re
from typing import Literal

from mindprint.adapters.local.memory_lines import PROFILE_FRAME, chances
from mindprint.signals.checks.naming import NAME, SELF_NAMING, Person
from mindprint.signals.checks.own_wording import is_want_heading, worded
from mindprint.signals.checks.phrasing import DOUBT, WANT, main_clause
from mindprint.signals.checks.subjects import names_the_principal, without_subject
from mindprint.signals.reading.layout import USER_FILES
from mindprint.signals.tasks import Line, Proposal, Proposals, ProposeCandidates
from mindprint.text.sentences import sentences
from mindprint.text.wording import script_of

_SURE = 0.6
# By whether a line is in USER.md, names the principal or is in a list of wants (elsewhere most are
# the agent's own business), and by whether it opens as profiles do.
_LEAST_CHANCE = {(True, True): 0.2, (True, False): 0.52, (False, True): 0.45, (False, False): 0.75}
_SENSITIVE, _NOT_THEIRS = 0.35, 0.25
_FOREIGN = re.compile(
    r"\b(?:und|ich|nicht|keine?n?|sucht?e?|eine[nmr]?|für|ist|une|pas|je|cherche|avec|pour|dans"
    r"|una|busc[ao]|para|que|não|uma|procur[ao]|sono|cerc[ao]|niet|een|zoekt?|inte|och|nie)\b"
)
_BOOKKEEPING = re.compile(
    r"(?i).*\b(?:name|who|call \w+|goes by|pronouns|time ?zone|tz|age|handle|updated"
    r"|preferred \w+)\b.*"
)
# A remark on the sentence before, a path, or how the agent should behave.
_NOT_FOR_A_PROFILE = re.compile(
    r"""^(?:it|this|that|these|those|there|prefers?|dislikes?|hates?)\b
    | ^(?:attended|went|visited|watched|enjoyed|liked|read|saw|ate|bought|paid|sent|lost
        |rsvp'?e?d)\b
    | ^is\ \w+\W*$ | (?:^|\s)[~.]?/\w+ | \.(?:md|json|py|sh)\b
    | \b(?:wants?|needs?|like|expects?)\ (?:me|you|the\ (?:agent|assistant|bot))\ to
        \ (?!find|introduce|connect|look)""",
    re.IGNORECASE | re.VERBOSE,
)
# What someone did once is no durable fact, unless it is one of the things that a life is made of.
_AN_EVENT = re.compile(
    r"""(?!(?:co-?)?founded|studied|trained|moved|relocated|joined|earned|graduated|started|launched
    |created|published|authored|completed|received|majored|speciali[sz]ed|based|located|raised
    |licen[sc]ed|certified|chartered|registered|qualified|retired|experienced|seasoned|skilled
    |interested|focused|affiliated|(?:self-)?employed|obsessed|fascinated|embedded|applied
    |distributed|advanced|mixed)[a-z]{3,}ed\b(?!-)""",
    re.IGNORECASE | re.VERBOSE,
)
_HARMLESS_LEAD = re.compile(
    r"""(?:(?:is|am|are|has|have|been|'m|does|do|she|he|I|they|we|she's|he's|I'm|what|also|now|still
      |currently|actively|really|urgently|specifically|especially|particularly|mainly|mostly|always
      |definitely|explicitly|very|much|just|seriously|badly|clearly|started|keeps|here|at\ the\ \w+
      |(?:this|next)\ \w+|while\ \w+(?:\ the\ \w+)?|for\ (?:the|her|his|my|their)\ [\w-]+(?:\ \w+)?
      |her|his|my|their|our|main|top|biggest|current|primary|next|one|big|first|immediate
      |company|start-?up|team|lab|studio|firm|business|shop|farm|nonprofit|band),?\ )*""",
    re.IGNORECASE | re.VERBOSE,
)
_AS_A_SUBJECT = re.compile(rf"{NAME}(?: \(|, | [—–-] | (?:[a-z]+(?:s|ed)|is|at|from|and)\b)")


def solve(task: ProposeCandidates) -> Proposals:
    person = Person(frozenset(task.names))
    lines = [line for line in task.lines if _is_worth_reading(line, person)]
    texts = [
        worded(without_subject(each.text, person), each.label or "", each.under) for each in lines
    ]
    proposals = []
    for line, text, found in zip(lines, texts, chances("line", texts), strict=True):
        kind, confidence = _kind(text, found)
        if not _is_plainly_put(without_subject(line.text, person), kind):
            continue
        is_first_person = line.file in USER_FILES and re.match(r"I\b", line.text) is not None
        is_named = is_first_person or names_the_principal(line.text, person)
        if confidence >= _least(line, text, is_named) and (is_named or _is_theirs(line, person)):
            proposals.append(
                Proposal(number=line.number, quote=line.text, kind=kind, confidence=confidence)
            )
    return Proposals(candidates=proposals)


def _least(line: Line, text: str, is_named: bool) -> float:
    is_listed = is_want_heading(_lead(text))
    is_profile = line.file in USER_FILES or is_named or is_listed
    return _LEAST_CHANCE[is_profile, is_listed or bool(PROFILE_FRAME.match(text))]


def _kind(
    text: str, found: dict[str, float]
) -> tuple[Literal["premise", "signal", "unclear"], float]:
    """The classifier says whether it matters; its grammar says whether it is a want."""
    matters = found["fact"] + found["want"] + found["vague"]
    if (WANT.search(main_clause(text)) or is_want_heading(_lead(text))) and found["fact"] < _SURE:
        if found["sensitive"] >= _SENSITIVE:
            return "unclear", matters + found["sensitive"]
        return ("signal" if found["vague"] < _SURE else "unclear"), matters
    if found["sensitive"] >= _SENSITIVE:
        return "premise", 0.0
    if found["fact"] >= max(found["want"], found["vague"]):
        return "premise", matters
    if DOUBT.search(text) or found["want"] >= _SURE:
        return "unclear", found["want"] + found["vague"]
    return "premise", found["fact"]


def _is_plainly_put(said: str, kind: str) -> bool:
    """Words in front of a want can turn it round or hand it to another, so only known ones pass."""
    want = WANT.search(main_clause(said) if kind == "premise" else said)
    if not want:
        return True
    lead = said[: want.start()]
    if kind == "unclear" or _HARMLESS_LEAD.fullmatch(lead):
        return True
    joined = re.fullmatch(r"(.{12,}?)(?:,? and|,| [—–-]|, who) (.*)", lead)
    if not joined or lead.count("(") > lead.count(")") or not _HARMLESS_LEAD.fullmatch(joined[2]):
        return False
    return chances("line", [joined[1]])[0]["fact"] >= _SURE


def _lead(text: str) -> str:
    return text.partition(": ")[0] if ": " in text else ""


def _is_worth_reading(line: Line, person: Person) -> bool:
    if not re.search(r"[^\W\d]", line.text) or script_of(line.text) != "LATIN":
        return False
    naming = SELF_NAMING.match(line.text)
    if _BOOKKEEPING.fullmatch(line.label or "") or (naming and len(line.text) - naming.end() < 14):
        return False
    if line.file not in USER_FILES and re.match(r"(?i)(?:need|want|trying) to\b", line.text):
        return any(map(is_want_heading, line.under))  # Else it is the agent's note to itself.
    said = without_subject(line.text, person)
    if not line.label and _AN_EVENT.match(said) and not WANT.match(said):
        return False
    return not (_FOREIGN.search(line.text) or _NOT_FOR_A_PROFILE.search(said))


def _is_theirs(line: Line, person: Person) -> bool:
    """False under a heading about others or the agent, or after what reads as another's name."""
    titles: list[str] = []
    for each in (*line.under, line.label or ""):
        title = re.sub(r"[\d()]+|\b(?:USER|MEMORY)\.md\b.*", "", each).strip(" -—–:")
        if (person.names | {"user", "me"}).intersection(re.findall(r"[\w-]+", title.casefold())):
            titles = []
        elif _BOOKKEEPING.fullmatch(title):
            continue
        elif re.search(r"[^\W\d]{2}", title) and len(title.split()) <= 6 and title[-1] != "?":
            titles += [] if is_want_heading(title) else [title]
    if any(
        found["own"] < _NOT_THEIRS or max(found["others"], found["agent"]) >= _SURE
        for found in chances("heading", titles)
    ):
        return False
    is_value = line.label or (line.under and is_want_heading(line.under[-1]))
    said = [] if is_value else [*sentences(line.before or "")[-1:], line.text]
    subjects = [
        found["name"].split()[0]
        for each in said
        if (found := _AS_A_SUBJECT.match(each))
        and not (names_the_principal(each, person) or SELF_NAMING.match(each))
    ]
    return not any(found["name"] >= _SURE for found in chances("word", subjects))
