"""Keeps count of all that an import leaves out or assumes, so that none of it is silent."""

from collections import Counter, defaultdict
from collections.abc import Iterable

_NAMED_PLACES = 5


class Report:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._places: dict[str, list[str]] = defaultdict(list)

    def skip(self, what: str, place: str | None = None, count: int = 1) -> None:
        """`what` is a plural that gives the reason, such as "system notices"."""
        self.note(f"Skipped {what}", place, count)

    def note(self, what: str, place: str | None = None, count: int = 1) -> None:
        if count:
            self._counts[what] += count
            if place and len(self._places[what]) <= _NAMED_PLACES:
                self._places[what].append(place)

    def warnings(self) -> list[str]:
        lines = []
        for what, count in self._counts.items():
            places = self._places[what]
            named = "; ".join(places[:_NAMED_PLACES]) + ("; ..." if places[_NAMED_PLACES:] else "")
            lines.append(f"{what}: {count:,}" + (f" ({named})." if named else "."))
        return lines


def listed(names: Iterable[str], most: int = 30) -> str:
    names = list(names)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
