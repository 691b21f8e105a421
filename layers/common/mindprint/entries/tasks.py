"""The language tasks that entries need."""

from typing import Literal

from pydantic import BaseModel

from mindprint.messages.inputs import EntryType
from mindprint.ports.engine import Task


class Turn(BaseModel):
    number: int | None
    """Set on the principal's own words, which alone may be quoted. The rest is context."""
    speaker: str
    date: str
    text: str


class KnownPattern(BaseModel):
    slug: str
    template: str


class Draft(BaseModel):
    """An entry as an engine proposes it, before code has checked it."""

    turn: int
    quote: str
    type: EntryType
    topic: str
    position: str
    reasoning: str
    confidence: float
    reasoning_pattern: str | None = None
    pattern_observation: str | None = None
    scope: str | None = None
    department: str | None = None
    context: str | None = None


class Drafts(BaseModel):
    entries: list[Draft]


class ExtractEntries(Task[Drafts]):
    name = "extract_entries"
    reply = Drafts

    patterns: list[KnownPattern]
    turns: list[Turn]


class Claim(BaseModel):
    position: str
    reasoning: str
    context: str | None = None


class EntryVerdict(BaseModel):
    reasoning: str
    verdict: Literal["same", "contradiction", "unrelated"]


class JudgeEntry(Task[EntryVerdict]):
    name = "judge_entry"
    reply = EntryVerdict

    known: Claim
    new: Claim
