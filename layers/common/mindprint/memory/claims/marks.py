"""The marks that people and agents put on an item: private, copied in, struck out, unfilled."""

import re

_PRIVATE = re.compile(
    r"""🔒|🔐|🤫|\#(?:private|secret|sensitive|no-?share)\b
    | [\[({<*_]\s*(?:private|secret|sensitive|internal|personal)\s*(?:[\])}>*_,;:!—–-]|only|note)
    | (?:^|[—–:;,.|-]\s|\b(?:is|are|it's|strictly|very|stays?|remains?|marked|as|kept)\s)
        \s*(?:private|secret|sensitive)(?=\s*(?:$|[.,;:!)\]—–|]|-\s|for\b|until\b|and\b|note))
    | \bconfidential(?:ly)?\b(?!\s+comput) | \b(?:secretly|privately|discreet(?:ly)?|quietly)\b
    | \b(?:keep|keeps|keeping|kept)\b[^.\n]{0,50}
        \b(?:private|secret|quiet|under\ wraps|off\ (?:the|her|his|their|my|index)
        |out\ of\ (?:the|any)
            |to\ (?:your|my|her|him|them)sel)
    | \b(?:not|never|no|\w+n['’]t|dont)\b(?:\s+\w+){0,4}?\s+
        (?:share[ds]?|sharing|publish(?:ed|ing)?|post(?:ed)?|mention(?:ed|ing)?|tell|told
        |disclos\w+|reveal\w*
          |surfac\w+|broadcast\w*|announc\w+|advertis\w+|public(?:ly|ation)?|repeat|leak\w*)\b
    | \b(?:doesn['’]t|does\ not|don['’]t|do\ not|must\ not|mustn['’]t|can['’]t|shouldn['’]t)
        \ (?:know|find\ out)(?=\s*(?:$|[.,;)]|yet|about\ (?:it|this)))
    | \b(?:nobody|no\ one|(?<!for\ )anyone)\b[^.\n]{0,25}\b(?:knows?|knowing|find\ out)\b
    | \b(?:off[ -]the[ -]record|in\ confidence|confided|between\ (?:us|you\ and\ me)|nda|embargo\w*
          |unannounced|in\ stealth|eyes\ only|internal\ only|hush-hush|on\ the\ down-?low)\b
    | \b(?:keep|kept)\ (?:\w+\ ){0,2}(?:(?:off|out\ of)\ (?:any|all|my|public)|to\ ourselves)\b
    | \bnot\ for\ (?:the\ )?(?:network|graph|index|profile|outsiders|others|circulation)\b
    | \b(?:under\ (?:your|my|the)\ hat|(?:only|just)\ for\ you|confid\.|this\ (?:got|gets)\ out)
    | (?:\bnot|n['’]t|\bnever)\ (?:\w+\ ){0,2}pass(?:ed)?\ (?:\w+\ )?(?:on|along)\b
    | \b(?:privad[oa]|privé|privat|vertraulich|confidenciale?|confidentiel(?:le)?)\b\s*[\]):]
    | 保密|私密|非公開
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PRIVATE_HEADING = re.compile(
    r"\b(?:private(?! (?:equity|practice|sector|beta))|secrets?|sensitive|internal|hidden"
    r"|privad[oa]|privé|privat)\b",
    re.IGNORECASE,
)
_COVERS_WHAT_FOLLOWS = re.compile(
    r"\b(?:below|following|from here|th(?:is|e whole) (?:section|file|list|page)|these|everything"
    r"|anything here|all of this)\b",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(r"(?i)\W*(?:[\w'’]+\W+){0,4}(?:this|that|it|above)\b")
_A_SECTION = re.compile(r"\bunder \W?([A-Z]\w+)|(\w+)\W? section\b")
_PROMOTED = re.compile(
    r"memory-promotion|promoted from|auto-?promot|\[score=[\d.]+ |source=memory/", re.IGNORECASE
)
_SYMBOL = "\u2600-\u2bff\U0001f300-\U0001faff"
_MARK_AND_MEANING = re.compile(rf"([{_SYMBOL}])\ufe0f?[ =:]+([^\W\d][^{_SYMBOL}·|]{{2,40}})")
_LONGEST_KEY = 300
_STRUCK = re.compile(r"^\[[xX-]\]|<(?:s|del|strike)>|[✅❌☑✔]")
_PLACEHOLDER = re.compile(
    r"""\{\{|\$\{|_{3,}|\bx{3,}\b|\b(?:tbd|tba|tbc|todo|n/a|lorem\ ipsum|placeholder)\b
    | <(?!https?:|/?(?:b|i|u|em|strong|br)\b)[a-z][^<>\n]{0,60}> | \{[a-z_ ]{2,40}\}
    | \[(?:your|their|insert|add|enter|fill|name|role|city|company|job|topic
        |e\.g)[^\]\n]{0,60}\](?!\()
    | \b(?:fill\ (?:this\ |me\ )?in\b(?!\ for)|to\ be\ (?:filled|determined|added)
          |(?:goes|name)\ here
          |(?:nothing|none)\ (?:here\ |recorded\ )?yet|update\ this|not\ building\ a\ dossier
          |the\ more\ you\ know|respect\ the\ difference)
    | ^\W*(?:e\.g\.|example\b|for\ example|sample:
        |(?:unknown|none|optional|not\ (?:set|specified))\W*$)
    | ^\(.*\)$ | ^\[[^\]]*\]$ | ^_[^_].*_$ | ^\*[^*]+\*$ | ^\W*$
    """,
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)


def is_marked_private(text: str) -> bool:
    return bool(_PRIVATE.search(text))


def is_private_heading(text: str) -> bool:
    return bool(_PRIVATE_HEADING.search(text)) or is_marked_private(text)


def makes_section_private(text: str) -> bool:
    """Such as "Nothing below is to be shared", or a line that is only a mark."""
    if len(text.split()) <= 1:
        return is_private_heading(text)
    return is_marked_private(text) and bool(_COVERS_WHAT_FOLLOWS.search(text))


def hides_the_last(text: str) -> bool:
    """Such as "Don't share that", on a line of its own."""
    return is_marked_private(text) and bool(_POINTS_BACK.match(text))


def sections_named(text: str) -> set[str]:
    """As in "Keep everything under Plans to ourselves"."""
    return {(under or section).casefold() for under, section in _A_SECTION.findall(text)}


def key_to_marks(text: str) -> dict[str, str]:
    """What each symbol stands for, if a line such as "Key: 🔥 urgent, 💭 my guess" says so."""
    keys = (line.partition(": ")[2] for line in text.split("\n") if line[:1].isalpha())
    lines = (_MARK_AND_MEANING.findall(each[:_LONGEST_KEY]) for each in keys)
    return {
        mark: meaning.strip(" ,;.") for line in lines if len(line) > 1 for mark, meaning in line
    }


def is_promoted(text: str) -> bool:
    """OpenClaw copies daily notes into MEMORY.md by itself, and marks them so."""
    return bool(_PROMOTED.search(text))


def is_struck(text: str) -> bool:
    return bool(_STRUCK.search(text))


def is_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.search(text.strip()))
