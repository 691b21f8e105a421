"""A pattern holds its observations and variants.

Its count, its status and every entry's tag are worked out from those and never stored, so they
cannot drift apart, and a change to a pattern is one write.
"""

from collections.abc import Iterator
from datetime import datetime
from enum import StrEnum

from mindprint.entries.records import Setting, Sharing
from mindprint.matching.vectors import StoredVector
from mindprint.storage.record import Record, Value

SOURCES_TO_CONFIRM = 2


class Status(StrEnum):
    SEEDED = "seeded"
    PROVISIONAL = "provisional"
    CONFIRMED = "confirmed"
    PARKED = "parked"


class Observation(Value):
    id: str
    """The id of the statement that it came with."""
    text: str
    entry_id: str
    source: str
    setting: Setting = Setting()
    time: datetime
    private: bool
    counted: bool = True
    """False if the judge could not rule out that it is the opposite move."""


class Variant(Value):
    """The same kind of decision, resolved the other way in one setting."""

    template: str
    setting: Setting
    observations: list[Observation]
    worded_from: list[str]
    """The ids of the observations whose words may be in the template."""


class Pattern(Record):
    """Its id is its slug."""

    kind = "pattern"

    template: str
    seed: bool = False
    received_at: datetime | None = None
    """When Mindprint first saw the move, whatever the message's date. None for a seed."""
    observations: list[Observation] = []
    variants: list[Variant] = []
    worded_from: list[str] = []
    """The ids of the observations whose words may be in the template or the slug."""
    former_slugs: list[str] = []
    parked: bool = False
    vector: StoredVector | None = None
    endorsement: str | None = None
    """The source in which the principal confirmed it, such as their answer to a probe."""
    retired: bool = False
    """The principal rejected it. It stays, never shown, to catch its repeats."""
    reworded: bool = False
    """The template is the principal's own wording."""
    sharing: Sharing | None = None

    @property
    def slug(self) -> str:
        return self.id

    @property
    def observation_count(self) -> int:
        """Distinct sources that show the move itself. A variant shows its opposite."""
        return len({each.source for each in self.observations if each.counted})

    @property
    def status(self) -> Status:
        if self.endorsement or self.observation_count >= SOURCES_TO_CONFIRM:
            return Status.PARKED if self.parked else Status.CONFIRMED
        return Status.SEEDED if self.seed else Status.PROVISIONAL

    @property
    def is_active(self) -> bool:
        return not self.retired and self.status in (Status.SEEDED, Status.CONFIRMED)

    @property
    def has_fixed_wording(self) -> bool:
        return self.seed or self.reworded

    @property
    def is_ruled_on(self) -> bool:
        return bool(self.endorsement or self.retired or self.reworded or self.sharing)

    def every_observation(self) -> Iterator[Observation]:
        yield from self.observations
        for variant in self.variants:
            yield from variant.observations
