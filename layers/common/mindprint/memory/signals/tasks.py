"""The language tasks of the pass. Code checks every reply."""

from typing import Literal

from pydantic import BaseModel, Field

from mindprint.memory.task import Task


class Line(BaseModel):
    number: int
    file: str
    by_agent: bool = False
    """Whether "I" in this file is the agent."""
    under: list[str]
    before: str | None = None
    label: str | None = None
    text: str
    after: str | None = None
    quoted: bool = False


class ProposedCandidate(BaseModel):
    number: int
    quote: str
    kind: Literal["premise", "signal", "unclear"]
    confidence: float
    sensitive: bool = False
    unsure: bool = False
    needs_heading: bool = False


class RefusedLine(BaseModel):
    number: int
    reason: Literal["someone_else", "not_current", "negated", "borrowed", "private"]


class Proposals(BaseModel):
    candidates: list[ProposedCandidate]
    refused: list[RefusedLine] = Field(default_factory=list)


class ProposeCandidates(Task[Proposals]):
    name = "propose_candidates"
    reply = Proposals

    names: list[str]
    lines: list[Line]


class Remark(BaseModel):
    text: str
    date: str | None
    source: Literal["memory", "note", "entry"]
    private: bool
    is_next: bool = False
    """Whether it stands right after the quote's own line."""


class Verification(BaseModel):
    reasoning: str
    verdict: Literal[
        "holds",
        "unsupported",
        "someone_else",
        "not_current",
        "private",
        "sensitive",
        "unclear",
        "unsure",
    ]
    wording: str | None = None


class VerifyCandidate(Task[Verification]):
    name = "verify_candidate"
    reply = Verification

    names: list[str]
    today: str
    kind: Literal["premise", "signal"]
    text: str
    under: list[str]
    before: str
    quote: str
    after: str
    date: str | None
    elsewhere: list[Remark]


class GraphStatement(BaseModel):
    kind: Literal["premise", "signal"] | None
    text: str


class Repeat(BaseModel):
    reasoning: str
    repeats: int | None
    """A place in `known`, from 0."""


class JudgeRepeat(Task[Repeat]):
    name = "judge_repeat"
    reply = Repeat

    names: list[str]
    new: GraphStatement
    known: list[GraphStatement]
