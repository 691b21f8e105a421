"""The language tasks that patterns need."""

from typing import Literal

from pydantic import BaseModel

from mindprint.ports.engine import Task

Stance = Literal["aligned", "opposing", "unrelated", "unsure", "maybe_opposing"]


class StanceVerdict(BaseModel):
    reasoning: str
    stance: Stance


class JudgeStance(Task[StanceVerdict]):
    name = "judge_stance"
    reply = StanceVerdict

    pattern: str
    observation: str


class MoveVerdict(BaseModel):
    reasoning: str
    kind: Literal["move", "style"]
    template: str | None = None
    slug: str | None = None


class ClassifyMove(Task[MoveVerdict]):
    """Tells style from reasoning, and words and names a move."""

    name = "classify_move"
    reply = MoveVerdict

    observation: str


class Refinement(BaseModel):
    template: str | None
    """None if the observation adds nothing."""


class RefineTemplate(Task[Refinement]):
    name = "refine_template"
    reply = Refinement

    template: str
    observation: str
