"""Finds the encoding of a text file."""

import codecs
import re
from itertools import islice
from typing import IO

from mindprint.importers.limits import MEGABYTE

WESTERN = "cp1252"
AS_WESTERN = "mindprint.as_western"
"""An error handler: bytes that are not UTF-8 are read as Windows-1252."""
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BINARY_STARTS = (b"%PDF-", b"PK\x03\x04", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff", b"GIF8")
_CONTROLS = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_PAST_ASCII = re.compile(rb"[\x80-\xff][^\n\r]{0,400}")
# Other scripts, read as Windows-1252, give runs of accents and symbols inside words. Czech and
# Turkish give letters that few Western languages have, or have together.
_UNLIKE_WESTERN = re.compile(
    r"[^\x00-\x7f\xa0‘’“”«»„–—…•]{4}|[À-ÿ]{3}|\ufffd"
    r"|[^\W\d][¹³¿¡±¶¼½¾£¥¯ƒ‚†‡ˆ‰˜¨¸¬¦¤][^\W\d]|\b[¹³][a-z]|[À-ÿ][¡-¨¬¯±¶¸¼-¿]"
    r"|[ýþð]|ø\w*[áíè]|[áíè]\w*ø"
)
_LEGACY = "cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 koi8_r cp932 euc_jp gb18030 big5 cp949".split()
# Below this many letters outside ASCII, or this likeness to a language, a guess is mostly wrong.
_FEWEST_LETTERS, _LEAST_COHERENCE = 40, 0.1


def _as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode(WESTERN, "replace"), error.end


codecs.register_error(AS_WESTERN, _as_western)


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, by its mark, or by the zero half of each ASCII character."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    for encoding, zeros, others in (("utf-16-le", odd, even), ("utf-16-be", even, odd)):
        if zeros > len(head) / 10 and others <= zeros / 10:
            return encoding
    return None


def is_binary(head: bytes) -> bool:
    if head.startswith(_BINARY_STARTS):
        return True
    if wide := wide_encoding(head):
        head = head.decode(wide, "replace").encode()
    return len(_CONTROLS.findall(head)) > max(2, len(head) / 25)


def first_fault(file: IO[bytes]) -> bytes | None:
    """The stretch of the file in which it first fails to be UTF-8, if it does."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    last = b""
    try:
        while chunk := file.read(MEGABYTE):
            decoder.decode(last := chunk)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return last
    return None


def legacy_encoding(data: bytes) -> str | None:
    """For bytes that are not UTF-8: "utf-8" if they mostly are, and None if it cannot be told."""
    stretches = islice(_PAST_ASCII.finditer(data), 500)
    # Each with the byte before it, which shows whether it is inside a word.
    sample = b"\n".join(data[max(0, each.start() - 1) : each.end()] for each in stretches)
    lenient = sample.decode("utf-8", "replace")
    faults = lenient.count("\ufffd")
    if sum(not letter.isascii() for letter in lenient) - faults >= 2 * faults:
        return "utf-8"
    letters = sum(byte > 0x7F for byte in sample)
    if len(_UNLIKE_WESTERN.findall(sample.decode(WESTERN, "replace"))) <= letters // 50:
        return WESTERN
    from charset_normalizer import from_bytes  # Slow to import, and seldom needed.

    best = from_bytes(sample, cp_isolation=_LEGACY).best()
    if best and letters >= _FEWEST_LETTERS and best.coherence >= _LEAST_COHERENCE:
        return best.encoding
    return None
