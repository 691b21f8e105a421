"""Counts tokens without knowing the reader's tokenizer, erring on the high side."""

import re

# A byte-level tokenizer may spend a token on every byte of a script that it has seen little of,
# and on every digit and mark. Only runs of Latin letters can be relied on to merge.
_TOKEN = re.compile(rb" ?[A-Za-z](?:[aeiou][a-z]{0,2}|[a-z][aeiouy]|[a-z])?|[^ ]| (?= |\d)")


def token_count(text: str) -> int:
    return len(_TOKEN.findall(text.encode(errors="replace")))


def clipped_to(text: str, tokens: int) -> str:
    """`text`, or as much of its start as fits with a mark that it was cut."""
    if (count := token_count(text)) <= tokens:
        return text
    while text and count > tokens:
        text = text[: min(len(text) - 1, len(text) * tokens // count)].rstrip()
        count = token_count(f"{text}…")
    return f"{text}…" if text else ""
