"""Cuts quoted replies, forwards and the signature from a mail's text. No I/O."""

import re
from dataclasses import dataclass

_WROTE = (
    r"wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|napisał\S*|napsal\S*"
    r"|kirjoitti|yazdı|писал\S*|пишет|написал\S*|写道|寫道|書きました|작성"
)
_ATTRIBUTION = re.compile(rf"(?:{_WROTE})(?:\b[^:\n]{{0,120}})?\s?[:：]$|<\S+@\S+>\s?:$", re.I)
_OPENS_ATTRIBUTION = re.compile(r"(?:On|Am|Le|El|Em|Il|Op|Den|W dniu|Dne)\s.*\d")
_HAS_STAMP = re.compile(r"\S@\S|\d[:./-]\d\d|\b(?:19|20)\d\d\b")
_DIVIDER = re.compile(
    r"""\W*(?:(?:begin|start\sof)\s)?(?:forwarded|original|reply)\s(?:message|appointment)
        (?:\W*|\sfrom\s.*)$
    | \s*[-_=]{2,}\s*(?:forwarded\sby|.{0,40}(?:weitergeleitete|ursprüngliche|original-?nachricht
        |message\s(?:d'origine|transféré|original)|mensa(?:je|gem)\s(?:original|reenviado|encaminhada)
        |messaggio\s(?:originale|inoltrato)|(?:oorspronkelijk|doorgestuurd)\sbericht
        |(?:исходное|пересылаемое|пересланное)\sсообщение|原始邮件|转发|wrote\s*-{2}))
    | (?:Anfang\sder\sweitergeleiteten|Début\sdu\smessage\s(?:réexpédié|transféré)
        |Inicio\sdel\smensaje\sreenviado)""",
    re.VERBOSE | re.IGNORECASE,
)
_FROM = re.compile(r"\s*\*?(?:From|Von|De|Da|Van|Från|Fra|Od|От|发件人|差出人)\s?[:：]", re.I)
_NEXT_HEADER = re.compile(
    r"""\s*\*?(?:Sent|Date|To|Subject|Gesendet|Datum|An|Envoyé|À|Enviad[oa](?:\s\w+)?|Para|Fecha
    |Inviato|Verzonden|Skickat|Sendt|Отправлено|Кому|发送时间|送信日時)\s?[:：]""",
    re.VERBOSE | re.IGNORECASE,
)
_SIGNATURE = re.compile(
    r"""--\s*$ | _{10,}$
    | (?:Sent\s(?:from\s(?:my|Mail|Outlook|Yahoo)|via|with)|Get\sOutlook\sfor|Envoyé\sde\smon
        |Von\smeinem|Enviado\s(?:desde\smi|do\smeu))\s[^.!?]{0,60}\.?$
    | \W*(?:confidentiality\snotice|disclaimer:\sthis|this\s(?:e-?mail|message|communication)\b
        .{0,80}\b(?:confidential|privileged|intended\s(?:only|solely)))
    | You\sreceived\sthis\smessage\sbecause""",
    re.VERBOSE | re.IGNORECASE,
)
_FAREWELL = re.compile(
    r"""(?:(?:(?:with\s)?(?:best|kind|warm|many)\s)?(?:regards|wishes|thanks)|best|cheers|thank\syou
    |all\sthe\sbest|(?:yours\s)?sincerely|yours(?:\s\w+)?|warmly|br|cordialement|saludos|groeten
    |(?:mit\sfreundlichen|viele|beste|liebe)\sgrü(?:ß|ss)en?)[,.!]?""",
    re.VERBOSE | re.IGNORECASE,
)
_POSTSCRIPT = re.compile(r"P\.?\s?S\b")
_LONGEST_SIGNED_NAME = 4
_LONGEST_SIGNATURE_LINE = 72


@dataclass(frozen=True)
class Words:
    text: str
    quotes: bool
    signed: bool


def senders_words(body: str) -> Words:
    lines = [line.rstrip() for line in body.split("\n")]
    unquoted = _without_quotes(lines)
    unsigned = _without_signature(unquoted)
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(unsigned)).strip()
    return Words(text, quotes=unquoted != lines, signed=unsigned != unquoted)


def _without_quotes(lines: list[str]) -> list[str]:
    """Answers between and below `>` lines stay. Where a quotation has no marks, the rest goes."""
    kept: list[str] = []
    for number, line in enumerate(lines):
        if line.lstrip().startswith(">"):
            kept.append("")
            continue
        is_header = _FROM.match(line) and any(
            map(_NEXT_HEADER.match, lines[number + 1 : number + 5])
        )
        if is_header or _DIVIDER.match(line):
            break
        if not _ATTRIBUTION.search(line[-200:]):
            kept.append(line)
            continue
        wrapped = 0 if _OPENS_ATTRIBUTION.match(line) else _wrapped_lines(kept)
        following = next((lines[n] for n in range(number + 1, len(lines)) if lines[n]), "")
        is_marked = following.lstrip().startswith(">")
        if not (is_marked or wrapped or _HAS_STAMP.search(line)):
            kept.append(line)
            continue
        del kept[len(kept) - wrapped :]
        if not is_marked:
            break
    return kept


def _wrapped_lines(above: list[str]) -> int:
    """How many lines of a hard-wrapped "On ..., Ana wrote:" stand above its last."""
    for count in (1, 2):
        if len(above) >= count and all(above[-count:]) and _OPENS_ATTRIBUTION.match(above[-count]):
            return count
    return 0


def _without_signature(lines: list[str]) -> list[str]:
    has_begun = False
    for number, line in enumerate(lines):
        if _opens_signature(lines, number) or (has_begun and _signs_off(lines, number)):
            below = lines[number:]
            start = next((n for n, each in enumerate(below) if _POSTSCRIPT.match(each)), len(below))
            postscript = "\n".join(below[start:]).partition("\n\n")[0]
            return [*lines[:number], "", postscript]
        has_begun = has_begun or bool(line)
    return lines


def _opens_signature(lines: list[str], number: int) -> bool:
    """Dashes that run straight from one sentence into a long other one only divide them."""
    above, below = lines[max(0, number - 1)], "".join(lines[number + 1 : number + 2])
    is_rule = lines[number] == "--" and above and len(below) > _LONGEST_SIGNATURE_LINE
    return bool(_SIGNATURE.match(lines[number])) and not is_rule


def _signs_off(lines: list[str], number: int) -> bool:
    """A farewell with a name below it. "Thanks!" with a sentence below it is not one."""
    if not _FAREWELL.fullmatch(lines[number].strip()):
        return False
    name = next((line.strip() for line in lines[number + 1 : number + 4] if line), "")
    words = re.split(r"[,|(]", name)[0].split()
    is_capitalised = len(words) == 1 or not any(word[0].islower() for word in words[-1:])
    is_short = 0 < len(words) <= _LONGEST_SIGNED_NAME
    return is_short and is_capitalised and not name.endswith(("?", "!", ":"))
