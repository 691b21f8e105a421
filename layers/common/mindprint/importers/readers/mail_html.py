"""Turns a mail's HTML into the text that its plain twin would have had. No I/O."""

import re
import warnings

_UNSEEN = (
    "head, script, style, title, .gmail_signature, [data-smartmail=gmail_signature], "
    "#Signature, #signature, .moz-signature, #AppleMailSignature, .protonmail_signature_block"
)
_QUOTES = (
    "blockquote, .yahoo_quoted, .protonmail_quote, .moz-forward-container, #OLK_SRC_BODY_SECTION"
)
# Outlook does not enclose what it quotes: all that follows one of these is the earlier mail.
_DIVIDERS = "#divRplyFwdMsg, #appendonsend, #stopSpelling, #mail-editor-reference-message-container"
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "table", "pre", "hr"}
_LINES = {"div", "li", "tr", "dt", "dd", "section", "article"}


def text_of_html(markup: str) -> str:
    from bs4 import BeautifulSoup, ParserRejectedMarkup  # Slow to import.
    from bs4.element import NavigableString, Tag

    try:
        with warnings.catch_warnings(action="ignore"):
            soup = BeautifulSoup(markup, "html.parser")
    except ParserRejectedMarkup:
        return text_of_html(markup.replace("<!", "&lt;!"))
    unseen = set(map(id, soup.select(_UNSEEN)))
    dividers = set(map(id, soup.select(_DIVIDERS)))
    # Between the blockquotes of Gmail's wrapper stand the answers of someone who replies inline.
    wrappers = (tag for tag in soup.select(".gmail_quote") if not tag.find("blockquote"))
    quotes = set(map(id, (*soup.select(_QUOTES), *wrappers)))
    pieces: list[str] = []
    waiting: list[object] = [soup]
    while waiting:
        node = waiting.pop()
        if type(node) is str:
            pieces.append(node)
        elif type(node) is NavigableString:
            pieces.append(re.sub(r"\s+", " ", node))
        elif isinstance(node, Tag) and id(node) not in unseen:
            if id(node) in dividers:
                pieces.append("\n-----Original Message-----\n")
                break
            if id(node) in quotes:
                pieces.append("\n>\n")
            elif node.name == "pre":
                pieces.append(f"\n\n{node.get_text()}\n\n")
            else:
                # A vertical tab stands for a line break that merges with its neighbours.
                gap = "\n\n" if node.name in _PARAGRAPHS else "\v" if node.name in _LINES else ""
                pieces.append({"br": "\n", "td": " ", "li": "\v- "}.get(node.name, gap))
                waiting += [gap, *reversed(node.contents)]
    text = re.sub(r"\n?(?:\v ?)+", "\n", "".join(pieces))
    lines = (line.strip() for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
