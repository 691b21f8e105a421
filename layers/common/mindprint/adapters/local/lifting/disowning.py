"""Whether a clause only mentions a view: someone else's, one given up, or one just entertained."""

import re

from mindprint.adapters.local.lifting.cues import any_of, cue

_SOMEONE = any_of(
    r"""he, she, they, some, others, many, people, critics, someone, everyone, one, you, users,
    (?:my|our|the|his|her) \w+, (?-i:(?!I |We |This |It |That )[A-Z][A-Za-z]+)"""
)
_HOLDS = any_of(
    """said, says?, thinks?, thought, believes?, argue[sd]?, claim(?:s|ed)?, suggest(?:s|ed)?,
    insist(?:s|ed)?, feels?, felt, wrote, writes, told, tells, reckons?, recommend(?:s|ed)?,
    proposed, wants?(?: us| me)? to"""
)
_ANOTHERS = cue(
    rf"""{_SOMEONE} (?:\w+ly |also |still |has |have |had |might |may |could |would )*{_HOLDS},
    according to, supposedly, allegedly, in (?:his|her|their) (?:view|opinion),
    the (?:opinion|view|consensus|claim) (?:on|of|among|that),
    (?:it|has) (?:been|was|is) (?:\w+ )?(?:suggested|argued|said|claimed)"""
)
_GIVEN_UP = cue(
    """previously, originally, initially, formerly, historically, used to, at first, at one point,
    in the past,
    (?:earlier|previous|older|initial|original) (?:versions?|drafts?|iterations?|plans?)"""
)
_ENTERTAINED = cue(
    r"""(?:one|another|an?) (?:possible |potential )?(?:argument|objection|alternative|option),
    one possible, devil's advocate, in theory, just kidding, it should be noted,
    ^(?:alternatively|theoretically|suppose|imagine|consider|what if|note that),
    ^for (?:example|instance), ^if [^,]+$, ^if you, ^if (?:we|i) (?:were|had|did),
    not sure, no idea, wonder\w*, (?:don't|do not) know, whether or not we"""
)
_FORECAST = cue(
    r"should (?:\w+ly |now |still |also )?(?:work|arrive|land|fix)",
    "should be (?:there|back|home|ready|done|fixed|able), (?:this|that|it) should (?!be |not )\\w+",
)


def is_anothers(clause: str) -> bool:
    return bool(_ANOTHERS.search(clause))


def is_disowned(clause: str) -> bool:
    # In "X was once so, but we now ...", only the last part is asserted.
    asserted = re.split(r", but (?=(?:I|we|this|now) )", clause)[-1]
    return any(kind.search(asserted) for kind in (_ANOTHERS, _GIVEN_UP, _ENTERTAINED, _FORECAST))
