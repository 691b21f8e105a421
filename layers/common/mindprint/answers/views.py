"""What ask takes and gives."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from mindprint.memory.entries.views import Evidence, FactView
from mindprint.retrieval.views import FittedPattern, MessageView, QuestionRequest, ScoredEntry

MAX_OPTIONS = 20
MAX_OPTION_CHARACTERS = 1000

Basis = Literal["entry", "reported", "pattern", "unknown"]
RelatedKind = Literal["entry", "fact", "message"]
Option = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_OPTION_CHARACTERS)
]


class AskRequest(QuestionRequest):
    options: list[Option] | None = Field(
        default=None, max_length=MAX_OPTIONS, description="Answers to choose among."
    )


class Related(BaseModel):
    kind: RelatedKind
    id: str
    text: str
    question: str | None = Field(description="What another speaker had just said.")
    time: datetime
    evidence: list[Evidence]


class Answer(BaseModel):
    answer: str
    choice: int | None = Field(description="An index into `options`. Null if none is supported.")
    basis: Basis = Field(
        description="`entry`: they said so. `reported`: only a caller, a probe or a premise says "
        "so. `pattern`: inferred, by a pattern or by analogy. `unknown`: nothing settles it."
    )
    confidence: float
    entries: list[ScoredEntry]
    facts: list[FactView] = []
    patterns: list[FittedPattern]
    messages: list[MessageView] = Field(
        description="Their own messages that it rests on. Empty without the `sources` scope."
    )
    related: list[Related] = Field(
        default=[], description="The nearest things they said that do not settle it."
    )
    warnings: list[str] = []
