"""Settles which speakers of a file are the principal. No I/O."""

from collections.abc import Collection, Sequence

from mindprint.errors import BadInput
from mindprint.messages.inputs import USER
from mindprint.messages.records import is_own

_ASSISTANTS = ("assistant", "system", "tool")


def principal_speakers(speakers: Collection[str], me: Sequence[str]) -> list[str]:
    """Those named by --me, and `user`; failing both, the only speaker, unless an assistant."""
    if own := [speaker for speaker in speakers if is_own(speaker, [*me, USER])]:
        return own
    if len(speakers) <= 1 and not any(is_own(speaker, _ASSISTANTS) for speaker in speakers):
        return list(speakers)
    raise BadInput(f"Say with --me which speaker is the principal: {', '.join(sorted(speakers))}")
