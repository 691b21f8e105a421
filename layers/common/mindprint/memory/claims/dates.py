"""When an item was written, and whether the time that it speaks of is over."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from mindprint.memory.text.date_parser import DAY, MONTH, YEAR, Period, find_dates

_FULL = rf"(?:{YEAR}-(?:0[1-9]|1[0-2])(?:-\d\d)?|(?:{DAY} )?{MONTH}\.?(?: {DAY},?)? {YEAR})"
_LEADING = re.compile(
    rf"[*_\[(]*(?:(?:update[d]?|as of) \(?)?({_FULL})(?:[ T]\d\d:\d\d\S*)?(?:[*_\]):,]+| [—–-]"
    r"| (?=(?-i:[A-Z])))"
    r"[*_]*\s*(?:[—–:-]\s+)?",
    re.IGNORECASE,
)
_OPENING_DAY = re.compile(rf"(?:{DAY} {MONTH}|{MONTH}\.? {DAY})(?::| [—–-]) ", re.IGNORECASE)
_STAMP = re.compile(
    rf"(?:^\W*(?:\w+ ){{0,2}}?(?=.{{0,24}}$)|[(\[]|\b(?:as of|added|noted|updated|confirmed|said"
    rf"|mentioned):? (?:on |in )?)({_FULL})",
    re.IGNORECASE,
)
_BEGINNING = re.compile(
    r"(?:\b(?:since|from|as of|after|added|noted|updated?|confirmed|said|mentioned|start\w*|began"
    r"|founded|launched|moved|joined|arrived|graduated|class of|built)\b(?: \w+){0,3}?:? |[(\[])$",
    re.IGNORECASE,
)
# As in "(she raised it on 5 June)", which dates the saying and not the want.
_IN_A_CITATION = re.compile(
    r"\(s?he \w+ed\b(?:(?! (?:for|by|before|to)\b)[^()])* on $", re.IGNORECASE
)
_END = re.compile(
    rf"(?:\b(?:until|till|through|thru|ends?|ended|ending|expire[sd]?)\b(?: \w+){{0,3}}? "
    rf"|(?:{YEAR}|{MONTH}|{MONTH} {DAY})(?: ?[-–—] ?| to ))$",
    re.IGNORECASE,
)
_BEFORE_A_TIME = re.compile(
    r"\b(?:in|by|until|till|before|for|through|during|of|early|mid|late|this|the|to)[ -]$", re.I
)
_RELATIVE = {
    r"today|tonight|tomorrow|this (?:morning|afternoon|evening)": 1,
    r"this week(?:end)?|(?:this|by|until) (?:mon|tues|wednes|thurs|fri|satur|sun)day": 7,
    r"next (?:week(?:end)?|(?:mon|tues|wednes|thurs|fri|satur|sun)day)": 14,
    r"this month": 31,
    r"next month": 62,
    r"this (?:quarter|spring|summer|autumn|fall|winter)": 150,
    r"this year": 365,
}
# A month with no year, in an item with no date, is taken as past if it was this recent.
_LOOKING_BACK = timedelta(days=183)
_RECENT_YEARS, _RECENTLY = 6, timedelta(days=30)


def leading_stamp(text: str) -> tuple[date | None, int]:
    """The date that opens an item, as in "2026-03-02: ...", and where the rest begins."""
    found = _LEADING.match(text)
    return (_last_day(found[1]), found.end()) if found else (None, 0)


def stamp_in(text: str) -> date | None:
    """The date in a heading, or in a remark such as "(added 2026-03-02)"."""
    found = _STAMP.search(text)
    return _last_day(found[1]) if found else None


def has_ended(text: str, written: date | None, today: date) -> bool:
    """Whether it states an end, such as "until May" or "2015-2019", that has passed."""
    ends = [day for lead, day in _dates(text, written, today) if _END.search(lead)]
    return bool(ends) and max(ends) < today


def is_overdue(text: str, written: date | None, today: date) -> bool:
    """Whether every time that a want is for has passed."""
    days = [
        day
        for lead, day in _dates(_without_recent_day(text, today), written, today)
        if _END.search(lead) or not (_BEGINNING.search(lead) or _IN_A_CITATION.search(lead))
    ]
    if written and (span := days_meant(text)):
        days.append(written + timedelta(days=span))
    return bool(days) and max(days) < today


def days_meant(text: str) -> int | None:
    """How long "this weekend" and the like can last from the day of writing."""
    spans = (n for words, n in _RELATIVE.items() if re.search(rf"\b(?:{words})\b", text, re.I))
    return max(spans, default=None)


def _without_recent_day(text: str, today: date) -> str:
    """A log's "11 Jun: ..." is the day of writing. Only an old one ends the want."""
    opening = _OPENING_DAY.match(text)
    days = [day for _, day in _dates(opening[0], None, today)] if opening else []
    return text[opening.end() :] if opening and days and today - days[0] <= _RECENTLY else text


def _dates(text: str, written: date | None, today: date) -> Iterator[tuple[str, date]]:
    """The last day of each time that is named, with the words that lead up to it."""
    earliest = written.replace(day=1) if written else today - _LOOKING_BACK
    for found in find_dates(text):
        lead = text[max(0, found.start - 40) : found.start]
        if found.form == "bare_month" and not _BEFORE_A_TIME.search(lead):
            continue  # "May" and "March" are also a name and two verbs.
        is_old = (found.period.year or today.year) < today.year - _RECENT_YEARS
        if found.form == "bare_year" and is_old and not _END.search(lead):
            continue  # "A book about the 1981 strike" has no deadline.
        if day := _end_of(found.ending, earliest):
            yield lead, day


def _last_day(text: str) -> date | None:
    return next((_end_of(found.ending, date.min) for found in find_dates(text)), None)


def _end_of(period: Period, earliest: date) -> date | None:
    """Without a year, it is the next such period."""
    spans = filter(None, map(period.span, (earliest.year, earliest.year + 1)))
    ends = (date.fromordinal(last) for _, last in spans)
    return next((end for end in ends if period.year or end >= earliest), None)
