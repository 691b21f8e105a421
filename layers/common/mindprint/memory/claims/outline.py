"""Splits a Markdown memory file into items, each with what stands above it.

Items are spans of the file, since a quote must be an exact slice. Lists are not left to the parser:
agents write a fact a line, with any bullet or none, which it would run into one paragraph.
"""

import re
from dataclasses import dataclass, field

from mindprint.memory.claims import marks
from mindprint.memory.text.markdown import FRONT_MATTER, MarkdownLine, markdown_lines

_PRIVATE_FILE = re.compile(
    r"^\w+:\s*\[?['\"]?private|^private:\s*(?:true|yes)|^(?:publish|public|share):\s*(?:false|no)",
    re.M | re.I,
)
_NAMES_SOMEONE = re.compile(r"^name:", re.M | re.I)
_DESCRIBES_A_FILE = re.compile(r"^(?:summary|description|type):", re.M | re.I)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_PRIVATE_SPAN = re.compile(r"<(private|secret|confidential)>.*?(?:</\1>|\Z)", re.S | re.I)
_CLOSING = re.compile(r"<!--\s*/|\bend\b", re.I)
_UNSPACED_HEADING = re.compile(r" {0,3}(#{1,6})([A-Z].*)")
_BOLD_LINE = re.compile(r"(?:\*\*|__)[^*_]{1,80}(?:\*\*|__):?")
_TABLE_HEAD = re.compile(r"^[ \t]*(?:\|.*\n[ \t]*)?\|[ \t:|-]+$", re.M)
_BULLET = re.compile(r"(?:[-*+•–◦·]|\d{1,3}[.)])\s+(?:\[ \]\s+)?|\[ \]\s+")
_LABELLED = re.compile(r"[*_]{0,2}[^\W\d][\w /&'’(),-]{0,30}[*_]{0,2}:[*_]{0,2}(?:\s|$)")
_GOES_ON = re.compile(r"(?:[,—–-]|\b(?:an?|the|of|in|at|to|for|and|or|on|is|not|her|his))$")
# Text is wrapped at this width or more, so a shorter line was ended on purpose.
_WRAPPED_WIDTH = 60
_BOLD_LEVEL, _LONGEST_TITLE, _MOST_ITEMS = 7, 200, 4000


@dataclass
class OutlineItem:
    start: int
    end: int
    indent: int
    above: tuple[str, ...]
    """Its headings, then the items that it is nested under, as written."""
    private: bool
    promoted: bool
    is_bullet: bool
    columns: str = ""
    """For a row of a table, the table's first line."""
    children: list["OutlineItem"] = field(default_factory=list)


@dataclass(frozen=True)
class Outline:
    text: str
    """The file at its full length, with comments, code and front matter blanked."""
    items: list[OutlineItem]
    title: str


@dataclass
class _Heading:
    level: int
    title: str
    private: bool = False
    promoted: bool = False


def outline(text: str) -> Outline:
    front = FRONT_MATTER.match(text)
    is_profile = (
        front and _NAMES_SOMEONE.search(front[0]) and not _DESCRIBES_A_FILE.search(front[0])
    )
    lines = markdown_lines(text if is_profile else FRONT_MATTER.sub(_blank, text))
    shown = "\n".join(" " * len(line.text) if line.kind == "code" else line.text for line in lines)
    walk = _Walk(shown, _COMMENT.sub(_blank, shown))
    walk.sections[0].private = bool(front and _PRIVATE_FILE.search(front[0]))
    walk.run()
    public = _PRIVATE_SPAN.sub(_blank, shown)
    for item in walk.items:
        item.private |= public[item.start : item.end] != shown[item.start : item.end]
    return Outline(walk.text, walk.items, walk.title)


def _blank(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])


class _Walk:
    def __init__(self, with_comments: str, text: str) -> None:
        self.text = text
        self.items: list[OutlineItem] = []
        self.sections = [_Heading(0, "")]
        self.title = ""
        self._raw_lines = with_comments.split("\n")
        self._parents: list[OutlineItem] = []
        self._open: OutlineItem | None = None
        self._columns = ""
        self._marked = _Heading(0, "")
        """What a comment on a line of its own has said of the items after it."""
        self._mark_is_fresh = self._mark_is_for_one_block = False

    def run(self) -> None:
        offset = 0
        for line, raw in zip(markdown_lines(self.text), self._raw_lines, strict=True):
            self._line(line, raw, offset)
            offset += len(line.text) + 1
            if len(self.items) == _MOST_ITEMS:
                return

    def _line(self, line: MarkdownLine, raw: str, offset: int) -> None:
        body, is_table_head = line.text.strip(), _TABLE_HEAD.match(self.text, offset)
        if not body.startswith("|"):
            self._columns = ""
        elif is_table_head and body.strip(" \t:|-"):
            self._columns = body
        if not body:
            self._open = None
            self._gap(raw.strip())
        elif _BOLD_LINE.fullmatch(body) and not body.rstrip("*_").endswith("."):
            self._heading(_BOLD_LEVEL, body, raw)
        elif line.kind == "heading":
            self._heading(line.level, line.title, raw)
        elif unspaced := _UNSPACED_HEADING.fullmatch(line.text.rstrip("# ")):
            self._heading(len(unspaced[1]), unspaced[2], raw)
        elif line.kind == "rule" or is_table_head or body == "§" or not body.strip("=_*"):
            self._open, self._parents = None, []
            if body == "§":
                self._gap("")
        elif line.level and not self._open and _is_title(body) and not _LABELLED.match(body):
            self._heading(line.level, line.title, raw)
        else:
            self._content(line.text, raw, offset)

    def _gap(self, comment: str) -> None:
        is_promotion, is_private = marks.is_promoted(comment), marks.is_private_heading(comment)
        if (is_promotion or is_private) and _CLOSING.search(comment):
            self._marked = _Heading(0, "")
        elif is_promotion or is_private:
            self._marked.promoted |= is_promotion
            self._marked.private |= is_private
            self._mark_is_fresh = True
            # OpenClaw's own comment names the lines that it copied, and stands over just those.
            self._mark_is_for_one_block = is_promotion and ".md:" in comment
        elif self._mark_is_for_one_block and not self._mark_is_fresh:
            self._marked.promoted = False

    def _heading(self, level: int, title: str, raw: str) -> None:
        carried = self._marked if self._mark_is_fresh or level == _BOLD_LEVEL else _Heading(0, "")
        while self.sections[-1].level >= level:
            self.sections.pop()
        private = carried.private or marks.is_private_heading(raw)
        promoted = carried.promoted or marks.is_promoted(raw)
        self.sections.append(_Heading(level, title[:_LONGEST_TITLE], private, promoted))
        self.title = self.title or self.sections[-1].title
        self._open, self._parents = None, []
        self._marked = carried if level == _BOLD_LEVEL else _Heading(0, "")
        self._mark_is_fresh = False

    def _content(self, line: str, raw: str, offset: int) -> None:
        body = line.strip()
        indent = len(line) - len(line.lstrip())
        bullet = _BULLET.match(body)
        end = offset + len(line.rstrip())
        if self._open and not bullet and self._continues(self._open, body, indent):
            self._open.end = end
        else:
            start = offset + indent + (bullet.end() if bullet else 0)
            is_listed = bool(bullet) or body.startswith(">")
            self._open = self._begin(start, end, len(line[:indent].expandtabs(4)), is_listed)
        self._open.promoted |= marks.is_promoted(raw)
        self._open.private |= raw != line and marks.is_private_heading(raw)
        if not bullet and not body.endswith(":") and marks.makes_section_private(body):
            self.sections[-1].private = True
        self._mark_is_fresh = False

    def _continues(self, item: OutlineItem, body: str, indent: int) -> bool:
        last = self.text[self.text.rfind("\n", 0, item.end) + 1 : item.end]
        if body[0] in "|>" or last.lstrip().startswith("|") or _LABELLED.match(body):
            return False
        if item.is_bullet and indent > item.indent:
            return True
        if not (body[0].isalnum() or body[0] in '("“*_['):
            return False
        goes_on = body[0].islower() or (not item.is_bullet and last.endswith((".", "!", "?")))
        return (goes_on and len(last) >= _WRAPPED_WIDTH) or bool(_GOES_ON.search(last))

    def _begin(self, start: int, end: int, indent: int, is_bullet: bool) -> OutlineItem:
        while self._parents and not self._holds(self._parents[-1], indent, is_bullet):
            self._parents.pop()
        nested = [self.text[each.start : each.end][-_LONGEST_TITLE:] for each in self._parents]
        over: list[_Heading | OutlineItem] = [*self.sections, self._marked, *self._parents]
        item = OutlineItem(
            start,
            end,
            indent,
            above=(*(each.title for each in self.sections[1:]), *nested),
            private=any(each.private for each in over) or any(map(_is_private_parent, nested)),
            promoted=any(each.promoted for each in over),
            is_bullet=is_bullet,
            columns=self._columns,
        )
        if self._parents:
            self._parents[-1].children.append(item)
        self._parents.append(item)
        self.items.append(item)
        return item

    def _holds(self, parent: OutlineItem, indent: int, is_bullet: bool) -> bool:
        """A list belongs to a shallower item, or to the line that announces it with a colon."""
        announces = self.text[parent.start : parent.end].rstrip("*_").endswith(":")
        if announces and not parent.is_bullet:
            return is_bullet or not parent.children or self._open is not None
        return indent > parent.indent


def _is_title(text: str) -> bool:
    return len(text.split()) <= 5 and not _BULLET.match(text) and not text.endswith(".")


def _is_private_parent(text: str) -> bool:
    return marks.is_private_heading(text) if _is_title(text) else marks.is_marked_private(text)
