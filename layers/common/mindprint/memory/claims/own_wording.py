"""The text that is published for a claim, and how far a model may change it."""

import re
from collections.abc import Collection

from mindprint.memory.claims.claims import Claim
from mindprint.memory.text.terms import terms
from mindprint.memory.text.wording import one_line

# These are left out of the wording, and have no say in what is published.
_EMPTY_LABEL = re.compile(
    r"notes?|context|about(?: \w+){0,2}|bio|summary|update|\w+ (?:said|says|told me)"
    r"|misc|other|facts?|premise|signal|intent|user|profile|status|now|current(?:ly)?|right now"
    r"|fyi|also|key facts|(?:long-term )?memory|who .*|.*\.md.*|what|item|entry|value|details?"
    r"|open|active|\d.*|",
    re.IGNORECASE,
)
_GLUE = frozenset(terms("am m user currently also now"))
_LONGEST_FRAGMENT_WORDS, _LONGEST_LEAD_WORDS = 2, 8


def own_wording(claim: Claim, needs_heading: bool = False) -> str:
    """The sentence as written, after its label, or after its heading if it says too little."""
    sentence = re.sub(r"^\[\w+\] ", "", claim.sentence).rstrip(";, ")
    if not re.search('["“”]', inner := sentence.rstrip(".").strip('"“”')) and inner:
        sentence = re.sub('["“”]', "", sentence)
    leads = [] if claim.label.endswith("?") else [claim.label]
    if needs_heading or (len(sentence.split()) <= _LONGEST_FRAGMENT_WORDS and not claim.label):
        titles = (claim.label, *reversed(claim.above))
        leads = [each for each in titles if len(each.split()) <= _LONGEST_LEAD_WORDS]
    if lead := next((each for each in leads if not _EMPTY_LABEL.fullmatch(each)), ""):
        sentence = f"{lead} {sentence}" if lead.endswith("?") else f"{lead}: {sentence}"
    return sentence[:1].upper() + sentence[1:]


def accepted_wording(proposed: str | None, own: str, names: Collection[str]) -> str:
    """A model may mend grammar. If it adds, drops or reorders a word that counts, theirs stand."""
    text = one_line(proposed or "")
    free = _GLUE.union(terms(" ".join(names)))

    def skeleton(words: str) -> list[str]:
        small = re.findall(
            r"\b(?:for|to|from|by|or|was|were|had|t)\b|[^\w\s,.:;'’()—–-]", words.casefold()
        )
        return [term for term in terms(words) if term not in free] + small

    return text if text and skeleton(text) == skeleton(own) and len(text) <= len(own) + 20 else own
