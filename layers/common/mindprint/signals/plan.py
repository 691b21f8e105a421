"""What a night will write and ask, and the room that is left in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from mindprint.memory.claims.claims import Claim
from mindprint.memory.signals import rules
from mindprint.memory.signals.reasons import Reason
from mindprint.memory.signals.records import Candidate, Inquiry, Kind, Rejection, Trace
from mindprint.memory.text.masking import mask
from mindprint.memory.text.wording import clip
from mindprint.probes.records import Question
from mindprint.signals import asking
from mindprint.signals.negative import Known


@dataclass
class Plan:
    earlier_writes: Sequence[Trace]
    earlier_questions: Sequence[Question]
    known: list[Known]
    """What may not be repeated. It grows with the plan."""
    writes: list[Candidate] = field(default_factory=list)
    questions: list[Inquiry] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)

    def may_write(self, kind: Kind) -> bool:
        return sum(each.kind == kind for each in self.writes) < rules.CAPS[kind]

    def may_ask(self, kind: Kind) -> bool:
        is_first = len(self.questions) < rules.QUESTIONS_A_NIGHT
        return is_first and asking.has_room(self.earlier_questions, kind)

    def write(self, candidate: Candidate) -> None:
        self.writes.append(candidate)
        self.known.append(Known(candidate.kind, candidate.text, Reason.DUPLICATE))

    def ask(self, asked: Inquiry) -> None:
        self.questions.append(asked)
        self.known.append(Known(asked.kind, asked.text, Reason.ASKED))

    def reject(self, text: str, reason: Reason, claim: Claim | None = None) -> None:
        shown = "[withheld]" if reason is Reason.CREDENTIAL else clip(mask(text[:1000]), 200)
        file, line = (claim.file, claim.line) if claim else (None, None)
        self.rejected.append(Rejection(text=shown, code=reason, file=file, line=line))
