"""What ask takes and gives."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from mindprint.retrieval.views import FittedPattern, MessageView, RetrieveRequest, ScoredEntry

MAX_OPTIONS = 20
MAX_OPTION_CHARACTERS = 1000

Basis = Literal["entry", "reported", "pattern", "unknown"]
Option = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_OPTION_CHARACTERS)
]


class AskRequest(RetrieveRequest):
    options: list[Option] | None = Field(
        default=None, max_length=MAX_OPTIONS, description="Answers to choose among."
    )


class Answer(BaseModel):
    answer: str
    choice: int | None = Field(description="An index into `options`. Null if none is supported.")
    basis: Basis = Field(
        description="`entry`: they said so. `reported`: only a caller's unquoted entry says so. "
        "`pattern`: inferred from how they reason. `unknown`: nothing bears on it."
    )
    confidence: float
    entries: list[ScoredEntry]
    patterns: list[FittedPattern]
    messages: list[MessageView] = Field(
        description="Their own messages that it rests on. Empty without the `sources` scope."
    )
    warnings: list[str] = []
