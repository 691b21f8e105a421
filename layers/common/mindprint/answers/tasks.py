"""The language task that answering needs."""

from typing import Literal

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from mindprint.memory.task import Task

GroundKind = Literal["entry", "fact", "correction", "message", "reported", "pattern", "precedent"]
FEWEST_PRECEDENTS = 6
"""Fewer like cases are no custom, and are left to analogy."""


class Ground(BaseModel):
    """Something that an answer may rest on."""

    number: int = 0
    kind: GroundKind
    text: str
    """A position, the principal's own sentences from a message, or a move."""
    reasoning: str | None = None
    quote: str | None = None
    answering: str | None = None
    """Another speaker's turn, which it is a reply to."""
    date: str | None = None
    since_replaced: Literal[True] | None = None
    setting: str | None = None
    fits_asker: bool | None = None
    """False if it was said for another setting than the asker's."""
    seen: int | None = None
    """For a move: how many times."""
    observations: list[str] | None = None
    """For a move: its other wordings."""
    cases: list[str] | None = None
    """For a move: decisions that showed it."""
    # The rest is for the local engine, and is kept out of prompts.
    id: str | None = Field(default=None, exclude=True)
    replaced_by: str | None = Field(default=None, exclude=True)
    case_ids: list[str] = Field(default=[], exclude=True)
    verbatim: bool = Field(default=False, exclude=True)
    relevance: float = Field(default=0, exclude=True)
    weight: float = Field(default=0, exclude=True)
    """For a precedent: how much it counts. Those of a question add up to 1."""
    decided_alike: bool = Field(default=False, exclude=True)
    in_other_case: bool = Field(default=False, exclude=True)
    """It was their reply to a like case, but not to the nearest."""


class Citation(BaseModel):
    number: int
    words: str


class ProposedAnswer(BaseModel):
    """An answer as an engine proposes it, before code has checked it."""

    reasoning: str
    citations: list[Citation]
    support: Literal["stated", "inferred", "none"]
    choice: int | None
    certainty: float
    answer: str | None
    """None leaves the wording to code."""
    side: SkipJsonSchema[str | None] = None
    """From the local engine: which of the question's own alternatives it chose."""


class Choice(BaseModel):
    index: int
    text: str


class AnswerQuestion(Task[ProposedAnswer]):
    name = "answer_question"
    reply = ProposedAnswer

    question: str
    options: list[Choice]
    asker: str | None
    voice: str | None
    held_on: str | None = None
    """The day that the question asks about. The grounds are as they stood then."""
    grounds: list[Ground]
