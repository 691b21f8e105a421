"""Whom a claim is about: the principal, someone else, or the agent that keeps the file."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from mindprint.signals.checks.phrasing import WANT
from mindprint.signals.reading.claims import Claim, Page
from mindprint.signals.reading.layout import USER_FILES

_RELATION = (
    r"(?:friend|buddy|brother|sister|sibling|mother|mom|mum|father|dad|parent|wife|husband|spouse"
    r"|partner|girlfriend|boyfriend|fianc[ée]e?|son|daughter|kid|child|cousin|uncle|aunt|niece"
    r"|nephew"
    r"|grand(?:mother|father|ma|pa)|colleague|co-?worker|boss|manager|co-?founder"
    r"|(?:room|flat|house|team"
    r"|class|lab)mate|roomie|neighbou?r|landlord|landlady|client|customer|mentor|mentee|student"
    r"|intern"
    r"|advis[oe]r|supervisor|investor|contact|acquaintance|ex|guy|woman|man|attendee|resident)s?"
)
_CAPITALISED = r"[^\W\d_a-zà-ÿа-я](?:'[A-Z])?[\w-]+"
_NAME = rf"(?:(?:Dr|Mr|Ms|Mrs|Prof)\.? )?(?P<name>{_CAPITALISED}(?: {_CAPITALISED}){{0,2}})"
_VERB = (
    r"(?:is|was|has|had|does|will|would|can|just|also|now|still|currently|really|recently|wants"
    r"|needs"
    r"|works|lives|runs|leads|teaches|builds|makes|writes|plays|speaks|studies|owns|manages|loves"
    r"|likes"
    r"|enjoys|prefers|hopes|seeks|says|said|asked|told|mentioned|founded|moved|joined|started|knows"
    r"|holds|keeps|volunteers|speciali[sz]es|designs|researches|heads|coaches|organi[sz]es|grew)"
)
_NAMED_SUBJECT = re.compile(
    rf"{_NAME}(?:'s\b|(?: \([^)]{{1,60}}\)|, [^,]{{1,60}},"
    rf"| (?:from|at|of)(?: [\w-]+){{1,3}}?)? {_VERB}\b)"
)
_NAME_BEFORE_WANT = re.compile(
    rf"\b(?:that|said|says|heard|mentioned|and|but|because|knows|thinks|met|with|to)[,:]? {_NAME}"
    rf"(?:'s|,? who(?:'s)?)?(?: {_VERB})* $"
)
_OPENING = re.compile(
    r"^(?:(?:currently|also|now|right now|lately|these days|actively|still|recently|today|and|but"
    r"|note|update|fyi|btw|originally|mostly|apparently|outside work|by day)[,:]? )+",
    re.IGNORECASE,
)
_NOT_A_NAME = re.compile(
    r"(?:I|My|We|Our|She|He|They|Her|His|Their|The|An?|It|This|That|There|What|Has|Is|Was|Does|Can"
    r"|Will"
    r"|Would|Work|Home|Main|Current|Background|Goal|Focus|Research|Expertise|Role|Job|Native|Long"
    r"|Top"
    r"|[A-Z][a-z]{2,}(?:ing|ed|ist|eer|ian|ant|tor|per|ner|der|cher|ter))\b"
)
_THE_USER = re.compile(
    r"(?:(?:the|my|our) )?(?:user|human|principal|owner)\b(?! (?:research|exp))", re.I
)
_OWNER = r"(?:my|her|his|their|our|\w+'s)"
_RELATION_AS_SUBJECT = re.compile(
    rf"(?:(?:{_OWNER}|the user's|an?|the|one of {_OWNER}) (?:[\w-]+ ){{0,2}}?{_RELATION}"
    rf"(?:'s|,| \(| {_VERB}\b| are\b| (?-i:[A-Z]))"
    rf"|{_RELATION}(?:'s| {_VERB}\b|,? (?-i:[A-Z]\w+),? {_VERB}\b| \((?-i:[A-Z]))"
    r"|(?:some(?:one|body)|every(?:one|body)|people|others|several|lots of|many)\b.{0,60}?"
    r"\b(?:is|are|was|wants?|needs?|asked|posted)\b)",
    re.IGNORECASE,
)
_RELATION_BEFORE_WANT = re.compile(
    rf"\b(?:(?:{_OWNER}|has an?|knows an?|met an?|that an?) (?:[\w-]+ )?{_RELATION}|someone)\b"
    r"(?:,? (?-i:[A-Z]\w+),?)?(?:,? who(?:'s)?)?(?: \w+){0,2} $",
    re.IGNORECASE,
)
_FOR_ANOTHER = re.compile(
    rf"\bon (?:\w+'s |her |his |their )?behalf\b|\bfor (?:{_OWNER}|an?) (?:friend|brother|sister"
    r"|cousin"
    r"|colleague|co-?worker|neighbou?r|roommate|flatmate)\b"
    rf"|\bhelp(?:s|ing)? (?:{_OWNER} {_RELATION}"
    r"|(?-i:[A-Z]\w+))(?: \w+)? (?:to )?(?:find|look|hire|search|get|raise)"
    r"|\bnot for (?:her|him|my|them)sel",
    re.IGNORECASE,
)
_INTRODUCES_SOMEONE = re.compile(
    r"\b(?:(?:[Mm]et|[Mm]eeting|[Kk]nows|(?:[Tt]alked|[Ss]poke|[Ii]ntroduced|[Mm]arried) to|with"
    r"|named) "
    rf"(?:[A-Z][a-z]+|an? (?:\w+ )?{_RELATION})|[Mm]et an?\b"
    rf"|(?i:(?:{_OWNER}|has an?) (?:\w+ )?{_RELATION})\b)"
)
_OTHERS_HEADING = re.compile(
    r"(?:(?:key|other|important|new|the|my) )?(?:people|contacts?|friends?|family|team(?:mates)?"
    r"|colleagues"
    rf"|others|network|connections|relationships|attendees|residents|met|{_RELATION})"
    r"(?: ?[(&/,—–-].*| (?:and|met|of|at|in|from|i've|i met|i know|to remember|\w+ (?:met|knows)"
    r"|members|notes)\b.*"
    r"|'s?(?: .*)?| (?-i:[A-Z][a-z]+))?|(?:about (?:me \(|myself|the agent)|agent\b|assistant\b).*",
    re.IGNORECASE,
)
_NAME_LABEL = re.compile(
    r"(?:full |preferred |first |user'?s? )?name|nickname|what to call \w+|call \w+|goes by|user",
    re.I,
)
_SELF_NAMING = re.compile(
    rf"(?:(?i:\b(?:my|user's|^)\s?name is|goes by|^user is)|^(?:Hi, )?I(?:'m| am)) {_NAME}(?=$"
    r"|[,.(;]| \(| and| [—–-])"
)
_TITLE = re.compile(
    r"(?:(?:USER|MEMORY)(?:\.md)?\W+|User(?: [Pp]rofile)?\W+)?(?:About "
    rf"|Notes on )?{_NAME}(?:'s .*|\s[—–(-].*)?"
)
_TITLE_WORDS = frozenset(
    "user memory profile about your human me notes long-term the my who context md".split()
)


@dataclass(frozen=True)
class Person:
    names: frozenset[str] = frozenset()
    """Every word of their name and nicknames, in lower case."""

    def is_called(self, name: str) -> bool:
        """A relative shares the surname, and a stranger the first name."""
        words = name.casefold().split()
        is_full_name_known = len(self.names) > 1
        return (
            bool(words)
            and words[0] in self.names
            and (not is_full_name_known or self.names.issuperset(words))
        )


def find_person(pages: Sequence[Page]) -> Person:
    """From a name that the files state; failing that, from whom they keep speaking of."""
    pages = sorted(pages, key=lambda page: page.path not in USER_FILES)
    own = [claim for page in pages for claim in page.claims if not _is_filed_under_others(claim)]
    profile = [claim for claim in own if claim.file in USER_FILES]
    stated: dict[str, str] = {}
    for claim in profile or own:
        if _NAME_LABEL.fullmatch(claim.label):
            stated.setdefault(claim.label.casefold(), re.split(r",| [—–-] ", claim.sentence)[0])
        elif (said := _SELF_NAMING.search(claim.sentence)) and (profile or "I" not in said[0][:1]):
            stated.setdefault(said[0][:4], said["name"])
    names = list(stated.values())
    for page in pages:
        title = _TITLE.fullmatch(page.title)
        if not names and title and not _TITLE_WORDS.intersection(title["name"].casefold().split()):
            is_telling = page.path in USER_FILES or title[0] != title["name"]
            names += [title["name"]] if is_telling else []
    if not names and not any(_THE_USER.match(claim.sentence) for claim in own):
        first = _named_subject(profile[0].sentence) if profile else None
        counts = Counter(name.split()[0] for c in own if (name := _named_subject(c.sentence)))
        names = [first] if first else [name for name, n in counts.most_common(1) if n > 1]
    words = re.findall(r"[^\W\d_][\w'-]*", " ".join(names).casefold())
    return Person(frozenset(words) - {"dr", "or", "and", "goes", "by", "she", "her", "he", "him"})


def about_others(page: Page, person: Person) -> set[str]:
    """The ids of the claims that are, or may well be, about someone other than the principal."""
    speaks_of_them = any(_names_the_principal(claim.sentence, person) for claim in page.claims)
    i_is_the_agent = speaks_of_them and page.path not in USER_FILES
    found, was_other, someone_is_near, place = set(), False, False, None
    for claim in page.claims:
        sentence = _OPENING.sub("", claim.sentence)
        if claim.above[:-1] != place and not claim.before:
            someone_is_near, place = False, claim.above[:-1]
        if _has_another_subject(sentence, person):
            is_other = True
        elif _names_the_principal(sentence, person):
            is_other = False
        elif _is_filed_under_others(claim, person):
            is_other = True
        elif re.match(r"(?i:i|my)\b", sentence):
            is_other = i_is_the_agent
        elif re.match(r"(?i:s?he|they|his|her|their)\b", sentence):
            is_other = someone_is_near
        else:
            is_other = bool(claim.before) and (was_other or _is_a_meeting(claim.before))
        was_other = is_other
        someone_is_near = is_other or bool(_INTRODUCES_SOMEONE.search(claim.labelled))
        if is_other:
            found.add(claim.id)
    return found


def without_subject(sentence: str, person: Person) -> str:
    """ "Ana is a welder" and "I am a welder" as "is a welder", so that they can be compared."""
    sentence = _OPENING.sub("", sentence)
    words = sentence.split()
    if user := _THE_USER.match(sentence):
        return sentence[user.end() :].removeprefix("'s").strip()
    while words and words[0].casefold().removesuffix("'s").rstrip(",") in person.names:
        words.pop(0)
    rest = re.sub(r"(?i)^(?:i am|(?:i|s?he|they|we)'(?:m|s|re)|they are) ", "is ", " ".join(words))
    return re.sub(r"(?i)^(?:i|s?he|they|we) ", "", rest) or sentence


def _named_subject(sentence: str) -> str | None:
    found = _NAMED_SUBJECT.match(sentence)
    if not found or _THE_USER.match(sentence):
        return None
    # Names end like trades too (Peter, Julian), so an ending only counts if no verb comes next.
    verb_is_next = re.match(
        rf"(?:'s| (?!also|now|currently|still|recently){_VERB})\b", sentence[found.end("name") :]
    )
    plain_word = _NOT_A_NAME.match(found["name"])
    if plain_word and (
        not verb_is_next or not re.search("(?:ian|ter|der|ner|tor|ed|ing|per)$", plain_word[0])
    ):
        return None
    return found["name"]


def _names_the_principal(sentence: str, person: Person) -> bool:
    first = re.match(_NAME, _OPENING.sub("", sentence))
    return bool(_THE_USER.match(sentence) or (first and person.is_called(first["name"])))


def _has_another_subject(sentence: str, person: Person) -> bool:
    name = _named_subject(sentence)
    if name and not person.is_called(name):
        return True
    if _RELATION_AS_SUBJECT.match(sentence) or _FOR_ANOTHER.search(sentence):
        return True
    for want in WANT.finditer(sentence):
        lead = sentence[: want.start()]
        named = _NAME_BEFORE_WANT.search(lead)
        if (named and not person.is_called(named["name"])) or _RELATION_BEFORE_WANT.search(lead):
            return True
        if _is_a_meeting(lead):
            return True
    return False


def _is_a_meeting(text: str) -> bool:
    return bool(
        re.search(
            r"(?i)\b(?:met|(?:talked|spoke|chatted) (?:to|with)"
            r"|(?:call|coffee|lunch|dinner) with)\b",
            text,
        )
    )


def _is_filed_under_others(claim: Claim, person: Person | None = None) -> bool:
    if any(_OTHERS_HEADING.fullmatch(each) for each in (*claim.above, claim.label)):
        return True
    return person is not None and any(
        _has_another_subject(each, person) or _is_a_meeting(each)
        for each in (*claim.above[1:], claim.label)
    )
