"""A row of a list or a log: one cell says it, and the others say whose it is and how it stands.

Any other row is a label and its value.
"""

import re
from dataclasses import dataclass

from mindprint.memory.text.date_parser import MONTH

_CELL = re.compile(r"(?<=\|)\s*([^|]*?)\s*(?=\||$)")
_DATE_OR_NUMBER = re.compile(rf"(?:[\W\d_]|\b{MONTH}\b)*", re.IGNORECASE)
_LONGEST_ROW, _LONGEST_LABEL_WORDS = 1000, 3


@dataclass(frozen=True)
class Row:
    start: int
    end: int
    title: str
    """Of the cell that says it."""
    before: tuple[str, ...]
    after: tuple[str, ...]
    """The other cells that hold words, each after its column's title, as in "State: open"."""
    dates: tuple[str, ...]
    """Those that hold only a date or a number, as in "Due 3 May"."""


def read_row(line: str, columns: str) -> Row | None:
    if not columns or len(line) > _LONGEST_ROW or len(columns) > _LONGEST_ROW:
        return None
    titles = [each[1] for each in _CELL.finditer(columns.removesuffix("|"))]
    cells = list(_CELL.finditer(line.removesuffix("|")))
    worded = [at for at, cell in enumerate(cells) if not _DATE_OR_NUMBER.fullmatch(cell[1])]
    if len(cells) != len(titles) or not worded:
        return None
    lengths = [len(cell[1].split()) for cell in cells]
    if len(cells) == 2 and worded[0] == 0 and lengths[0] <= max(_LONGEST_LABEL_WORDS, lengths[1]):
        return None
    # Of three or more, the last is mostly a remark, however long, unless the rest are single words.
    is_remarked = len(worded) > 2 and any(lengths[at] > 1 for at in worded[:-1])
    main = max(reversed(worded[:-1] if is_remarked else worded), key=lambda at: lengths[at])
    dated = [at for at, cell in enumerate(cells) if at not in worded and re.search(r"\w", cell[1])]
    return Row(
        *cells[main].span(1),
        title=titles[main],
        before=tuple(f"{titles[at]}: {cells[at][1]}" for at in worded if at < main),
        after=tuple(f"{titles[at]}: {cells[at][1]}" for at in worded if at > main),
        dates=tuple(f"{titles[at]} {cells[at][1]}" for at in dated),
    )
