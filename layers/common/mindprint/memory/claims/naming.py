"""The principal's name, as their own files give it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from mindprint.memory.claims.claims import Claim, FileClaims
from mindprint.memory.claims.layout import USER_FILES

_CAPITALISED = r"[^\W\d_a-zà-ÿа-я](?:'[A-Z])?[\w-]+"
_LATER_NAME = rf"(?: (?:(?:d[aeiu]|dos|van|von|der|bin|ben|al|el) ){{0,2}}{_CAPITALISED})"
_NAME = rf"(?:(?:Dr|Mr|Ms|Mrs|Prof)\.? )?(?P<name>{_CAPITALISED}{_LATER_NAME}{{0,2}})"
_VERB = "(?:{})".format(
    "|".join(
        """is was has had does will would can just also now still currently really recently wants
        needs works lives runs leads teaches builds makes writes plays speaks studies owns manages
        loves likes enjoys prefers hopes seeks says said asked told mentioned founded moved joined
        started knows holds keeps specialises specializes researches organises organizes grew
        """.split()
    )
)
_THE_USER = re.compile(
    r"(?:(?:the|my|our) )?(?:user|human|principal|owner)"
    r"(?='s| (?:is|was|has|does|would|can|also|just|currently|\w+s|\w+ed)\b(?<!systems))",
    re.IGNORECASE,
)
_NAMED_SUBJECT = re.compile(
    rf"{_NAME}(?:'s\b|(?P<aside> \([^)]{{1,60}}\)|, [^,]{{1,60}},"
    rf"| from(?: (?!s?he |I )[\w-]+){{1,3}}?)? {_VERB}\b)"
)
_NOT_A_NAME = re.compile(
    r"(?:My|We|Our|She|He|They|Her|His|Their|The|An|It|This|That|There|What|Has|Is|Was|Does|Can"
    r"|Would|Work|Home|Main|Current|Background|Goal|Focus|Research|Expertise|Role|Job|Name|Day|Top"
    r"|Children|Women|Men|Master|Bachelor|Also|Now|Currently|Still|Really|Mostly|Native|Company"
    r"|Startup|Project|Priority|User)\b"
)
# "Where does she live?" opens as "Ana does the books" does.
_SUBJECT_COMES_LATER = re.compile(r" (?:s?he|they|I|the user)\b")
_LIKE_A_TRADE = re.compile(r"(?:ing|ed|ist|er|ian|ant|or|ect|ly|s)$")
_NAME_LABEL = re.compile(
    r"(?:full |preferred |first |user'?s? )?name|nickname|what to call \w+|call \w+|goes by|user"
    r"|who|nombre|nome?|wh.* name\?|who (?:is|are) \w+\?",
    re.IGNORECASE,
)
_SELF_NAMING = re.compile(
    r"(?i:^(?:hi, |hello, )?(?:(?:my |her |his |(?:the )?user's )?name(?: is|'s)"
    r"|(?:(?:the )?user |s?he )?goes by"
    r"|(?:you can |just |please )?call (?:me|her|him|them)"
    r"|(?:(?:the )?user|my human) is(?: named| called)?|(?:you are|i am|i'm) (?:helping|assisting)"
    r"|(?P<first_person>i'm|i am|this is))) "
    rf"{_NAME}(?=$|[,.(;]| \(| and| [—–-])"
)
_INTRODUCTION = re.compile(
    rf"(?=\S+ [A-Z]){_NAME}(?: \((?:s?he|they)/|, \d| [a-z]+ed |(?<![^s]s) [a-z]+s (?:an?|the|as) )"
)
# How a profile's first words give a name, with or without capitals.
_GREETING = re.compile(
    r"(?i:\b(?:i'?m|i am|this is|it'?s|name\s?[-–=]|goes by|known as|aka)) ([^\W\d_]+)"
    r"|([^\W\d_]+) here\b"
)
_HEADLINE = re.compile(rf"{_NAME}(?:$|[,.:;]| [|·(—–-])")
_MARKED_AS_THEM = re.compile(
    rf"{_NAME}\W+(?i:(?:the |my )?(?:user|human|principal))\W*$",
)
_TITLE_WORDS = frozenset(
    """user memory memories profile about your human me notes long-term long term the my who context
    md on is am what know i person info information personal file owner principal of""".split()
)
_THIRD_PERSON = frozenset(["user", "she", "her", "he", "him", "his"])
_NOT_IN_A_NAME = frozenset("dr or and goes by she her he him they them prefers call the is".split())


@dataclass(frozen=True)
class OwnNames:
    names: frozenset[str] = frozenset()
    """Every word of their name and nicknames, in lower case."""

    def is_mentioned(self, text: str) -> bool:
        """By name, or in the third person."""
        words = re.findall(r"[\w-]{2,}", text.casefold())
        return not (self.names | _THIRD_PERSON).isdisjoint(words)

    def is_described_in(self, page: FileClaims) -> bool:
        """If a file outside the profile speaks of them, its "I" is the agent."""
        subjects = (re.split(r"[ :']", claim.labelled.casefold())[0] for claim in page.claims)
        is_subject = not (self.names | {"she", "he", "user"}).isdisjoint(subjects)
        is_user = any(_THE_USER.match(claim.sentence) for claim in page.claims)
        return page.path not in USER_FILES and (is_subject or is_user)


def find_person(pages: Sequence[FileClaims]) -> OwnNames:
    """From a name that the files state, or their title; failing that, whom they speak of."""
    claims = [claim for page in pages for claim in page.claims]
    profile = [claim for claim in claims if claim.file in USER_FILES]
    names = (
        _stated(profile)
        or _titled(pages, claims)
        or _stated(
            [each for each in claims[len(profile) :][:3] if not _is_the_agent(each, profile)]
        )
        or _marked(claims)
        or _greeted(profile, claims)
        or _spoken_of(profile, claims)
        or _headline(profile)
    )
    names = [_in_full(each, profile) for each in names]
    words = re.findall(r"[^\W\d_][\w'-]*", " ".join(names).casefold())
    known = frozenset(words + _short_forms(words, profile)) - _NOT_IN_A_NAME
    return OwnNames(known | _initials(names, claims))


def _named_subject(sentence: str) -> str | None:
    found = _NAMED_SUBJECT.match(sentence)
    if not found or _THE_USER.match(sentence) or _NOT_A_NAME.match(sentence):
        return None
    if _SUBJECT_COMES_LATER.match(sentence, found.end()) and sentence.endswith("?"):
        return None
    # "Designer, based in Oslo, loves skiing" has the shape of "Peter, a friend, loves skiing".
    is_trade = _LIKE_A_TRADE.search(found["name"]) and found["aside"]
    return None if is_trade else found["name"]


def _is_the_agent(claim: Claim, profile: Sequence[Claim]) -> bool:
    """Outside the profile, "I am Wren" may be the agent that keeps the file."""
    return claim.sentence.startswith(("I ", "I'm ") if profile else "I ")


def _in_full(name: str, profile: Sequence[Claim]) -> str:
    """A title may give "Ana" where the profile opens with "Ana Ruiz"."""
    opening = " | ".join(each.sentence for each in profile[:2])
    found = re.search(rf"\b{re.escape(name)}{_LATER_NAME}{{1,2}}", opening)
    return found[0] if found else name


def _short_forms(names: Sequence[str], profile: Sequence[Claim]) -> list[str]:
    """Such as "Walt", if it stands on the profile's line for Walter."""
    first = names[0] if names else "\0"
    line = min((each.line for each in profile if first in each.labelled.casefold()), default=0)
    beside = " ".join(each.sentence for each in profile if each.line == line)
    return [word for word in re.findall(r"\w{3,}", beside.casefold()) if first.startswith(word)]


def _initials(names: Sequence[str], claims: Sequence[Claim]) -> set[str]:
    """Such as "A." for Ana Ruiz; and "AR", if a line opens with it."""
    letters = [word[0] for word in names[0].split() if word[0].isupper()] if names else []
    if not letters:
        return set()
    openings = {re.split(r"[ :']", claim.labelled)[0] for claim in claims}
    forms = {"".join(letters), letters[0] + letters[-1]} & openings
    return {each.casefold() for each in {*forms, letters[0], f"{letters[0]}."} - {"A", "I"}}


def _stated(claims: Sequence[Claim]) -> list[str]:
    """The first of each sort: a later "Name:" is somebody else's."""
    stated: dict[str, str] = {}
    for claim in claims:
        if _NAME_LABEL.fullmatch(claim.label):
            name = re.split(r",| [—–-] ", claim.sentence)[0]
            stated.setdefault(claim.label.casefold(), " ".join(name.split()[:6]))
        elif (said := _SELF_NAMING.match(claim.sentence)) and not (said["first_person"] and stated):
            stated.setdefault(said[0][:4], said["name"])
    return list(stated.values())


def _titled(pages: Sequence[FileClaims], claims: Sequence[Claim]) -> list[str]:
    for page in pages:
        words = re.findall(_CAPITALISED, re.sub(r"'s\b|^.*: |\b(?:Dr|Prof)\b", "", page.title))
        name = [word for word in words if word.casefold() not in _TITLE_WORDS]
        is_used = name and any(claim.sentence.startswith(name[0]) for claim in claims)
        is_full = page.path in USER_FILES and len(name) in (2, 3)
        if is_full or (is_used and (page.path in USER_FILES or len(words) > len(name))):
            return name
    return []


def _marked(claims: Sequence[Claim]) -> list[str]:
    """As in the heading "Ana (the user)", or "My human." under the heading "Ana"."""
    for claim in claims:
        for heading in claim.above[-1:]:
            if found := _MARKED_AS_THEM.match(heading) or _MARKED_AS_THEM.match(
                f"{heading}: {claim.sentence}"
            ):
                is_title = found["name"].casefold() in _TITLE_WORDS or "/" in heading
                return [] if is_title or _NOT_A_NAME.match(heading) else [found["name"]]
    return []


def _greeted(profile: Sequence[Claim], claims: Sequence[Claim]) -> list[str]:
    """A word of the profile's opening, if it stands as a name would and later opens a sentence."""
    opening = profile[0].labelled if profile else ""
    given = [first or second for first, second in _GREETING.findall(opening)]
    names = [*_headline(profile), *given]
    subjects = {re.split(r"[ ']", claim.sentence)[0].casefold() for claim in claims[1:]}
    used = [
        name
        for name in names
        if name.split()[0].casefold() in subjects and not _NOT_A_NAME.match(name.title())
    ]
    return [*_headline(profile), *used] if used else []


def _headline(profile: Sequence[Claim]) -> list[str]:
    """As in "Ana Ruiz, welder"."""
    found = _HEADLINE.match(profile[0].labelled) if profile else None
    is_full = found and " " in found["name"] and not _NOT_A_NAME.match(found["name"])
    return [found["name"]] if found and is_full else []


def _spoken_of(profile: Sequence[Claim], claims: Sequence[Claim]) -> list[str]:
    if any(_THE_USER.match(claim.sentence) for claim in claims):
        return []
    opening = profile[0].sentence if profile else ""
    introduced = _INTRODUCTION.match(opening)
    if first := _named_subject(opening) or (introduced and introduced["name"]):
        return [first]
    full = re.search(rf"({_CAPITALISED}){_LATER_NAME}", opening)
    # As in "I work for Ana Ruiz. She is a welder."
    if (
        full
        and opening.startswith("I ")
        and any(re.match(r"S?[Hh]e\b", c.sentence) for c in profile[1:2])
    ):
        return [full[0]]
    if any(re.match(r"I\b", claim.sentence) for claim in profile):
        return []
    # As in "You are helping Ana Ruiz", if the files go on to speak of Ana.
    later = " ".join(f"{' '.join(c.above)} | {c.sentence}" for c in claims[1:])
    if full and re.search(rf"(?:\||[Aa]bout) {re.escape(full[1])}\b", later):
        return [full[0]]
    counts = Counter(name.split()[0] for c in claims if (name := _named_subject(c.sentence)))
    (best, most), (_, runner_up), *_ = [*counts.most_common(2), ("", 0), ("", 0)]
    return [best] if most > max(runner_up, 1) else []
