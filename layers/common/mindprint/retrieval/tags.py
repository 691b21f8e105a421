"""Terms that stand for who said a message and when. No word starts with their marks. No I/O."""

import re
from datetime import date

from mindprint.retrieval.dates import Period, Span

NAME_WORD = re.compile(r"[^\W\d_]{2,40}")
_LONGEST_TAGGED_SPAN = 14
# What happened on a day is told then or in the week after, and now and then the day before.
_DAYS_BEFORE, _DAYS_AFTER = 1, 7
_LEAP_YEAR = 2000


def whole_name_tag(name: str) -> str:
    return f"={name.strip().casefold()}"


def name_part_tag(word: str) -> str:
    return f"@{word.casefold()}"


def speaker_tags(speaker: str) -> list[str]:
    return [whole_name_tag(speaker), *map(name_part_tag, NAME_WORD.findall(speaker))]


def date_tags(said_on: date, spoken_of: Span | None) -> list[str]:
    days = [said_on]
    if spoken_of:
        first, last = spoken_of
        each_day = last - first <= _LONGEST_TAGGED_SPAN
        days += _days(first, last) if each_day else _days(*[(first + last) // 2] * 2)
    periods = {Period(day.year) for day in days} | {
        Period(year, day.month, of_month)
        for day in days
        for year in (day.year, None)
        for of_month in (day.day, None)
    }
    return sorted(map(_tag, periods))


def period_tags(period: Period) -> list[str]:
    """Those of the messages that may tell of it."""
    if period.day is None or (span := period.span(_LEAP_YEAR)) is None:
        return [_tag(period)]
    days = _days(span[0] - _DAYS_BEFORE, span[1] + _DAYS_AFTER)
    return [_tag(Period(period.year and day.year, day.month, day.day)) for day in days]


def _days(first: int, last: int) -> list[date]:
    return [date.fromordinal(n) for n in range(max(1, first), min(last, date.max.toordinal()) + 1)]


def _tag(period: Period) -> str:
    return f"#{period.year}-{period.month}-{period.day}"
