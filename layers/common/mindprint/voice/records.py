"""The voice profile."""

from mindprint.storage.record import Record

VOICE_ID = "voice"


class Voice(Record):
    kind = "voice"

    id: str = VOICE_ID
    profile: str = ""
    shareable: str = ""
    """The profile as learned from public messages alone."""

    def as_seen(self, *, sees_private: bool) -> str:
        return self.profile if sees_private else self.shareable
