"""A claim: one sentence or clause of a memory file, with all that bears on its meaning."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import islice, zip_longest
from unicodedata import normalize

from mindprint.memory.claims import marks
from mindprint.memory.claims.dates import leading_stamp, stamp_in
from mindprint.memory.claims.layout import Authority, authority_of
from mindprint.memory.claims.outline import Outline, OutlineItem, outline
from mindprint.memory.claims.tables import Row, read_row
from mindprint.memory.record import digest
from mindprint.memory.text.date_parser import first_day
from mindprint.memory.text.own_words import without_speech
from mindprint.memory.text.wording import one_line

MAX_CLAIMS = 2000
"""For one file."""
_NEIGHBOURHOOD, _LONGEST_READ = 300, 600
_EXAMPLE_LABELS = ("example", "examples", "for example", "e.g.", "sample")
_LABEL = re.compile(
    r"""\|\s*(?P<cell>[^|\n]{1,40}?)\s*\|\s*
    | (?:\*\*|__)(?P<bold>[^*_\n]{1,50}?)(?::(?:\*\*|__)|(?:\*\*|__)\s?(?::|[—–-]\s)
        |(?<=\?)(?:\*\*|__))\s*
    | (?P<bare>[^\w\s*_"“>~(\[]{0,3}\s?[^\W\d][\w/&'’()-]*(?:\ [\w/&'’()-]+){0,4})(?::(?:\s+|$)
        |：)
    """,
    re.VERBOSE,
)
_BREAK = re.compile(
    r"""(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!\b[DMSJ][rst]\.)(?<!\b(?:vs|cf|Mt|Co|ca|No)\.)(?<!\.\.\.)
        (?<!\b(?:Mrs|Inc|Ltd|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Oct|Nov|Dec|esp)\.)
        (?<!\b(?:Prof|Ph\.D|Sept|incl|Univ)\.)(?!\s+\()\s+
    | (?<=[.!?]["”])\s+(?=[A-Z]) | (?<=[。！？])\s* | ;\s+(?![^()]{0,200}\))
    | (?:,|\s[—–])\s+(?=(?:previously|formerly|ex-|before\ that|used\ to
        |no\ longer\ (?:at|in|with))\b)
    | (?:,\s+(?:but\s+|and\s+)?|\s{1,9}but\s+|\s[—–]\s+)(?=(?:(?:is|she|he|I|I'm|I\ am)\s+)?(?:now
        |these\ days)\b(?![\w ]{0,20}:))
    | ,\s+(?:and|but)\s+(?=(?:she|he|I|they|says|also)\b)
    | (?:,?\s{1,9}and\s+(?:(?=is\ |am\ |I|s?he)|(?=looking|wants|needs))
        |(?:,|\s[—–])\s+(?!is\ ))(?![^()]{0,200}\))
      (?=(?:(?:is|am|I'm|I\ am|s?he\ is|s?he's)\s+)?(?:currently\s+|actively\s+|also\s+)?
        (?:looking\s+for|seeking|hiring\s+an?|wants\s+(?:to|an?)
        |needs\s+an?)\b(?![^.;]{0,200}\b(?:it|its|this|them|there|one)\b))
    """,
    re.VERBOSE,
)
_ASIDE = re.compile(r"[*_]?[(^↑]|_[^_]|\*[^*]")
_PRONOUN = re.compile(r"(?i)\W*(?:s?he|they|his|her|their)\b")
_LINK = re.compile(r"!?\[([^\]\n]{1,200})\]\([^)\n]{1,500}\)|\[\[([^\]\n]{1,200})\]\]")
_MARKUP = re.compile(
    r"\x1b\[[\d;]*m|\*+|`|~~|(?<!\w)_+|_+(?!\w)|</?(?:b|i|u|em|strong|br)\s?/?>|^[>|\s]+|[|\s]+$"
    "|[\u200b\u200e\u200f\u2060\ufeff\u00ad\u202a-\u202e\u2066-\u2069\x1a\x1b]"
)
_ORNAMENT = re.compile("^[\u2190-\u2bff\U0001f300-\U0001faff\ufe0f\u200d ]+")


@dataclass(frozen=True)
class Claim:
    file: str
    line: int
    quote: str
    """An exact slice of the file."""
    sentence: str
    """The quote without its markup, its label and its date."""
    label: str
    """As in "Role: ...". Only an item's first claim has it; for the others it is `above`."""
    above: tuple[str, ...]
    """Headings and enclosing items, outermost first."""
    before: str
    """The start of its item; or the item before, if it opens with a pronoun."""
    after: str
    """The rest of its item, and the items nested under that."""
    authority: Authority
    written: date | None
    private: bool = False
    struck: bool = False
    quoted: bool = False
    dates: tuple[str, ...] = ()
    """In a table, those of its row."""

    @cached_property
    def id(self) -> str:
        """Survives moving the line, and changes with anything that could change a verdict."""
        parts = (self.sentence, self.label, self.above, self.before, self.after, self.written)
        return digest(*parts, self.authority, self.private, self.struck, self.quoted)[:14]

    @property
    def labelled(self) -> str:
        return f"{self.label}: {self.sentence}" if self.label else self.sentence


@dataclass(frozen=True)
class FileClaims:
    path: str
    title: str
    claims: list[Claim]


def read_page(path: str, text: str) -> FileClaims:
    """Template text and log lines are left out."""
    found = outline(text)
    breaks = [match.start() for match in re.finditer("\n", text)]
    claims: list[Claim] = []
    key = marks.key_to_marks(found.text)
    for previous, item, following in zip_longest(
        [None, *found.items], found.items, found.items[1:]
    ):
        if item is None or len(claims) >= MAX_CLAIMS:
            break
        leading, trailing = _leading(found, previous, item), _trailing(found, item, following)
        if meaning := key.get(found.text[item.start : item.start + 1]):
            item = replace(item, above=(*item.above[:-1], meaning, *item.above[-1:]))
            item.private |= marks.is_private_heading(meaning)
        found_here = _claims(path, text, found, item, leading, trailing, breaks)
        claims += islice(found_here, MAX_CLAIMS - len(claims))
    return FileClaims(path, plain(found.title), _with_hidden_sections(claims))


def _with_hidden_sections(claims: list[Claim]) -> list[Claim]:
    hidden = {name for each in claims if each.private for name in marks.sections_named(each.quote)}
    return [
        replace(each, private=True)
        if any(heading.casefold().partition(" ")[0] in hidden for heading in each.above)
        else each
        for each in claims
    ]


def _leading(found: Outline, previous: OutlineItem | None, item: OutlineItem) -> str:
    """The item before, which may say whom a pronoun means."""
    is_next_to = previous and previous.above == item.above
    if not (previous and is_next_to and _PRONOUN.match(found.text, item.start)):
        return ""
    return found.text[previous.start : previous.end]


def _trailing(found: Outline, item: OutlineItem, following: OutlineItem | None) -> str:
    """The items nested under it, or the next one if that only comments on it."""
    if item.children or not following or following.above != item.above:
        return " ".join(
            found.text[each.start : each.end][:_NEIGHBOURHOOD] for each in item.children[:20]
        )
    comment = found.text[following.start : following.end][:_NEIGHBOURHOOD]
    return comment if _ASIDE.match(comment) or marks.hides_the_last(comment) else ""


def plain(text: str) -> str:
    text = _MARKUP.sub("", _LINK.sub(lambda link: link[1] or link[2], text))
    return _ORNAMENT.sub("", one_line(normalize("NFC", html.unescape(text)))).replace("’", "'")


def _claims(
    path: str,
    text: str,
    found: Outline,
    item: OutlineItem,
    leading: str,
    nested: str,
    breaks: list[int],
) -> Iterator[Claim]:
    body = found.text[item.start : item.end]
    row = read_row(body, item.columns)
    written, begin = (_date_of(row), row.start) if row else leading_stamp(body)
    stop = row.end if row else len(body)
    label = _LABEL.match(body, begin, stop)
    name = (
        plain((label["cell"] or label["bold"] or label["bare"]).replace("_", " ")) if label else ""
    )
    content = label.end() if label else begin
    if body[begin:].startswith("[gate]") or any(
        _is_template(body[at:], name) for at in (begin, content)
    ):
        return
    above = tuple(plain(each).rstrip(":") for each in item.above)
    if row:
        above = (*above, plain(row.title))
        leading = "".join(f"{cell.rstrip('.')}. " for cell in row.before)
        nested = "".join(f"{cell.rstrip('.')}. " for cell in row.after) + nested
    dated = (stamp_in(each) for each in (body[:_NEIGHBOURHOOD], *reversed(item.above)))
    written = written or next(filter(None, dated), first_day(path))
    private = item.private or marks.is_marked_private(one_line(body))
    private = private or marks.is_private_heading(name) or marks.is_marked_private(nested)
    private = private or bool(row and marks.is_private_heading(body[: row.start] + body[row.end :]))
    authority = authority_of(path) or Authority.OBSERVATION
    if item.promoted and authority is Authority.CANONICAL:
        authority = Authority.NOTE
    is_struck = marks.is_struck(body) or any("~~" in each for each in item.above)
    unquoted = without_speech(body)
    for start, end in _spans(body[:stop], content):
        piece, is_first = body[start:end], start == content
        if marks.is_placeholder(piece) or (piece.rstrip("*_").endswith(":") and item.children):
            continue
        is_speech = len(unquoted[start:end].split()) * 2 < len(piece.split())
        opening = item.start + (begin if is_first else start)
        yield Claim(
            file=path,
            line=bisect_right(breaks, opening) + 1,
            quote=text[opening : item.start + end],
            sentence=plain(piece[:_LONGEST_READ]),
            label=name if is_first else "",
            above=above if is_first or not name else (*above, name),
            before=_tail(f"{_tail(leading)} {_tail(body[content:start])}"),
            after=plain(f"{body[end:stop][:_NEIGHBOURHOOD]} {nested[:_NEIGHBOURHOOD]}"),
            authority=authority,
            written=written,
            private=private,
            struck=is_struck or "~~" in piece or body.count("~~", 0, start) % 2 == 1,
            quoted=is_speech or body.startswith(">"),
            dates=tuple(map(plain, row.dates)) if row else (),
        )


def _tail(text: str) -> str:
    return plain(text[-_NEIGHBOURHOOD:])


def _date_of(row: Row) -> date | None:
    return next(filter(None, map(stamp_in, row.dates)), None)


def _is_template(content: str, label: str) -> bool:
    """Instructions are in italics or brackets from end to end, however many sentences they hold."""
    is_wrapped = re.fullmatch(r"_[^_].*_|\*[^*]+\*|\([^()]*\)", content.strip(), re.DOTALL)
    return bool(is_wrapped) or label.casefold() in _EXAMPLE_LABELS


def _spans(body: str, start: int) -> Iterator[tuple[int, int]]:
    for gap in _BREAK.finditer(body, start):
        if gap.start() > start:
            yield start, gap.start()
        start = gap.end()
    if start < len(body):
        yield start, len(body)
