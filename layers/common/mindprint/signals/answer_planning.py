"""Plans what the principal's answers publish. They go before any new claim."""

from mindprint.memory.claims.claims import Claim
from mindprint.memory.claims.dates import is_overdue
from mindprint.memory.claims.own_wording import own_wording
from mindprint.memory.signals.reasons import Reason
from mindprint.memory.signals.records import Candidate
from mindprint.probes.records import Question
from mindprint.signals import guards
from mindprint.signals.asking import answered, claims_in, follow_up, is_taken_back
from mindprint.signals.plan import Plan
from mindprint.signals.sensitive import holds_credential
from mindprint.signals.verifying import Verifier

# They wrote it to be published, so these need no second yes.
_SETTLED_BY_ANSWERING = (None, Reason.SENSITIVE, Reason.UNSURE)


def plan_answers(plan: Plan, verifier: Verifier, settled: dict[str, Reason]) -> None:
    """An answer that can never be published is added to `settled`."""
    tried = {each.candidate.claim for each in plan.earlier_writes} | settled.keys()
    for question in plan.earlier_questions:
        is_due = question.status == "yes" and question.subject not in tried
        if not is_due or is_taken_back(question, verifier.files):
            continue
        candidate, reason = _read_answer(question, verifier)
        if reason is Reason.UNCLEAR:
            if not plan.may_ask("signal"):
                continue
            again = follow_up(candidate, reason)
            if all(each.subject != again.claim for each in plan.earlier_questions):
                plan.ask(again)
                continue
        elif not reason and not plan.may_write(candidate.kind):
            plan.reject(candidate.text, Reason.OVER_CAP)
            continue
        # An answer is bound to resemble the vague words that it clears up.
        others = [each for each in plan.known if each.reason not in (Reason.ASKED, Reason.VAGUE)]
        if reason := reason or verifier.repeated(candidate, others):
            settled[candidate.claim] = reason
            plan.reject(candidate.text, reason)
        else:
            plan.write(candidate)


def _read_answer(question: Question, verifier: Verifier) -> tuple[Candidate, Reason | None]:
    """What it would publish, and what stands against that. Words need not be a want."""
    asked = answered(question)
    if question.words is None:
        said_on = question.answered_at.date() if question.answered_at else None
        if holds_credential(asked.text):
            return asked, Reason.CREDENTIAL
        is_over = asked.kind == "signal" and is_overdue(asked.text, said_on, verifier.today)
        return asked, Reason.EXPIRED if is_over else None
    readings = []
    for claim in claims_in(question):
        text, reason = _read_sentence(claim, verifier)
        readings.append((asked.but(text=text, quote=claim.quote), reason))
    readings.append((asked.but(text=question.words), Reason.NOT_A_CANDIDATE))
    return min(readings, key=lambda each: each[1] is not None)


def _read_sentence(claim: Claim, verifier: Verifier) -> tuple[str, Reason | None]:
    if reason := guards.refusal(claim, verifier.today):
        return own_wording(claim), reason
    (reading,) = verifier.label([claim])
    if not (found := reading.labels[claim.id]):
        return own_wording(claim), reading.refused.get(claim.id, Reason.UNCLEAR)
    text = own_wording(claim, found.needs_heading)
    if guards.is_past_its_time(claim, verifier.today):
        return text, Reason.EXPIRED
    if (verdict := verifier.verify_alone(claim, text)) not in _SETTLED_BY_ANSWERING:
        return text, verdict
    doubt = guards.doubt(claim, verifier.person, is_want=True)
    is_plain = found.kind == "signal" and doubt in _SETTLED_BY_ANSWERING
    return text, None if is_plain else Reason.UNCLEAR
