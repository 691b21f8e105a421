"""Reads times as people and programs write them. No I/O. A fault is a ValueError."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from itertools import pairwise

from dateutil import parser

from mindprint.importers.options import DateOrder

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_SPREADSHEET_DAYS = (20_000, 80_000)
# Seconds since 1970 reach this in the year 5138, so anything larger is in a finer unit.
_MOST_SECONDS = 1e11
# 1973. A smaller number is a count or an offset into a recording, not a moment.
_FEWEST_SECONDS = 1e8
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d+)?")
_COMPACT = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d(?:\d{6})?")
_NUMERIC_DATE = re.compile(r"(?<![\d:+./-])(\d{1,4})([./-]) ?(\d{1,2})\2 ?(\d{1,4})(?![\d:])\.?")
_CJK_DATE = re.compile(r"(\d{4}) ?[年년] ?(\d+) ?[月월] ?(\d+) ?[日일]")
_HOURS_EAST = {"UTC": 0, "GMT": 0, "Z": 0, "UT": 0, "WET": 0, "BST": 1, "CET": 1, "CEST": 2}
_HOURS_EAST |= {"EET": 2, "EEST": 3, "MSK": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11}
_HOURS_EAST |= {"EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7}
_HOURS_EAST |= {"PDT": -7, "PST": -8}
_UNREADABLE = "not a time that can be read. Write it like 2026-03-02T09:00:00Z."


class Calendar:
    """The times of one file. Whether the day or the month is first is decided from all of them."""

    def __init__(
        self,
        order: DateOrder | None,
        everything: Callable[[], Iterable[object]] = tuple,
        *,
        chronological: bool = False,
    ) -> None:
        self._given, self._everything, self._chronological = order, everything, chronological

    def time_of(self, value: object) -> datetime:
        try:
            time = self._read(value)
            if not 1900 <= time.year <= 9000:
                raise ValueError(_UNREADABLE)
            return time.replace(tzinfo=UTC) if time.tzinfo is None else time.astimezone(UTC)
        except (OverflowError, parser.ParserError):
            raise ValueError(_UNREADABLE) from None

    def day_of(self, text: str) -> date:
        found = _NUMERIC_DATE.search(text)
        day = found and _day(found, "ymd" if len(found[1]) == 4 else self._order)
        if not day:
            hint = f" in the order {self._given}" if self._given else ""
            raise ValueError(f"the date does not exist{hint}")
        return day

    def _read(self, value: object) -> datetime:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise ValueError(_UNREADABLE)
        text = " ".join(str(value).split())
        if _COMPACT.fullmatch(text):
            return parser.parse(text)
        if _NUMBER.fullmatch(text):
            return _from_number(float(text.replace(",", ".")))
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            return self._spelled_out(_CJK_DATE.sub(r"\1-\2-\3 ", text))

    def _spelled_out(self, text: str) -> datetime:
        if found := _NUMERIC_DATE.search(text):
            text = f"{text[: found.start()]}{self.day_of(text)}{text[found.end() :]}"
        # dateutil would read GMT+2 the POSIX way, as two hours west.
        text = re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)|\([A-Za-z ]+\)$", "", text)
        text = re.sub(r"(?i)\b([ap])\. ?m\.", r"\1m", text)
        one, other = (
            parser.parse(text, default=datetime(year, month, month), tzinfos=_zone)  # noqa: DTZ001
            for year, month in ((2000, 1), (2004, 3))
        )
        if one != other:
            raise ValueError("lacks the day, the month or the year")
        return one

    @cached_property
    def _order(self) -> DateOrder:
        if self._given:
            return self._given
        matches = (_NUMERIC_DATE.search(str(value)) for value in self._everything())
        dates = list({m[0]: m for m in matches if m and len(m[1]) < 4}.values())
        orders: tuple[DateOrder, ...] = ("dmy", "mdy")
        days = {order: [_day(each, order) for each in dates] for order in orders}
        fitting = [order for order in orders if all(days[order])]
        if len(fitting) == 2 and self._chronological:
            fitting = [order for order in fitting if _ascends(days[order])] or fitting
        # No country puts the month first and writes dots.
        is_dotted = all(each[2] == "." for each in dates)
        if dates and (len(fitting) == 1 or (fitting and (is_dotted or days["dmy"] == days["mdy"]))):
            return fitting[0]
        if fitting:
            raise ValueError(
                "the dates are ambiguous: the day or the month may be first. "
                "Say which with --date-order dmy or --date-order mdy."
            )
        odd = [dates[days[order].index(None)][0] for order in orders]
        raise ValueError(
            f"the dates fit no one order: {odd[0]} is not day first, and {odd[1]} is not month "
            "first. Mend them, or give --date-order ymd if the year is first."
        )


def moment(value: object) -> datetime | None:
    """A time from a program's export, in which a missing or senseless one is no reason to stop."""
    try:
        if type(value) in (int, float):
            return _from_number(float(value))  # type: ignore[arg-type]
        return Calendar(None).time_of(value) if value else None
    except (ValueError, OverflowError):
        return None


def _from_number(number: float) -> datetime:
    if _SPREADSHEET_DAYS[0] <= number <= _SPREADSHEET_DAYS[1]:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for unit in (1, 1e3, 1e6, 1e9):
        if _FEWEST_SECONDS <= number / unit < _MOST_SECONDS:
            return _EPOCH + timedelta(seconds=number / unit)
    raise ValueError(_UNREADABLE)


def _day(found: re.Match[str], order: DateOrder) -> date | None:
    parts = dict(zip(order, map(int, found.group(1, 3, 4)), strict=True))
    year = parts["y"]
    if year < 100:
        year += 2000 if year < 70 else 1900
    elif year > 2400:
        year -= 543  # Thai phones count by the Buddhist era.
    try:
        return date(year, parts["m"], parts["d"])
    except ValueError:
        return None


def _ascends(days: list[date | None]) -> bool:
    return all(earlier <= later for earlier, later in pairwise(filter(None, days)))


def _zone(name: str | None, offset: int | None) -> int | None:
    if offset is not None or name is None:
        return offset
    if name not in _HOURS_EAST:
        raise ValueError("its time zone is not known. Write an offset, such as +05:30.")
    return _HOURS_EAST[name] * 3600
