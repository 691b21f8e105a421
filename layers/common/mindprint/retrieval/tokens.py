"""Counts tokens without knowing the reader's tokenizer, erring on the high side."""

_WHOLE = 20
# Twentieths of a token for one byte. Tokenizers merge the letters that are common in English, and
# fall back towards a token a byte for the rest: digits, marks, and every other script.
_CHEAP = {b"ehnrst": 5, b"cdflo": 7, b"bgmpy": 9, b"aiuw": 11, b" ": 6, b"v": 14}
_COSTS = bytes(
    next((cost for group, cost in _CHEAP.items() if byte in group), _WHOLE) for byte in range(256)
)


def token_count(text: str) -> int:
    return -(-sum(text.encode(errors="replace").translate(_COSTS)) // _WHOLE)


def clipped_to(text: str, tokens: int) -> str:
    """`text`, or as much of its start as fits with a mark that it was cut."""
    if (count := token_count(text)) <= tokens:
        return text
    while text and count > tokens:
        text = text[: min(len(text) - 1, len(text) * tokens // count)].rstrip()
        count = token_count(f"{text}…")
    return f"{text}…" if text else ""
