"""A clarifying question: queuing it, taking it back, and reading its answer."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mindprint.memory.claims.claims import Claim, read_page
from mindprint.memory.claims.layout import CANONICAL_FILES, USER_FILES
from mindprint.memory.record import digest
from mindprint.memory.signals import rules
from mindprint.memory.signals.reasons import Reason
from mindprint.memory.signals.records import Candidate, Inquiry, Kind, Night, Trace
from mindprint.memory.signals.rules import QUESTION_MODULE
from mindprint.probes.questions import questions_of, queue_question, withdraw_question
from mindprint.probes.records import Question
from mindprint.runtime.services import Services
from mindprint.signals.files import Files

_ASSENT = re.compile(r"^yes\b[\s,.:;!—–-]*", re.IGNORECASE)


def has_room(questions: Sequence[Question], kind: Kind) -> bool:
    waiting = [each.detail.get("kind") for each in questions if each.status == "waiting"]
    is_full = kind == "premise" and waiting.count(kind) >= rules.MOST_WAITING_ABOUT_FACTS
    return len(waiting) < rules.MOST_WAITING_QUESTIONS and not is_full


def follow_up(candidate: Candidate, doubt: Reason, feedback: str = "") -> Inquiry:
    """It has a key of its own, since the candidate may itself come from an answer."""
    fields = dict(candidate) | {"claim": digest(candidate.claim, "again")[:14]}
    return Inquiry(**fields, doubt=doubt, feedback=feedback)


def tonights_questions(
    services: Services, principal: str, files: Files, night: Night
) -> list[Inquiry]:
    """A want that the graph has sent back goes before those that the plan chose."""
    questions = questions_of(services, principal, QUESTION_MODULE)
    queued = {each.subject for each in questions}
    if any(each.claim in queued for each in night.asked) or not has_room(questions, "signal"):
        return night.asked
    sent_back = [
        follow_up(trace.candidate, Reason.VAGUE, trace.feedback)
        for trace in services.records(principal).all(Trace)
        if trace.state == "vague" and trace.candidate.kind == "signal"
        if files.holds(trace.candidate)
    ]
    due = [each for each in (*sent_back, *night.asked) if each.claim not in queued]
    return due[: rules.QUESTIONS_A_NIGHT]


def ask_about(services: Services, principal: str, asked: Inquiry) -> None:
    detail = asked.model_dump(include=set(Candidate.model_fields), exclude_none=True)
    queue_question(
        services,
        principal,
        module=QUESTION_MODULE,
        key=asked.claim,
        text=rules.clarifying_question(asked),
        takes=rules.answer_needed(asked),
        detail={name: str(value) for name, value in detail.items()},
    )


def take_back_questions(services: Services, principal: str, files: Files) -> None:
    """Those that still wait, about a line that is now gone, private or struck out."""
    for question in questions_of(services, principal, QUESTION_MODULE):
        is_filed = (
            question.detail.get("file") in CANONICAL_FILES and "answer" not in question.detail
        )
        is_gone = is_filed and not _lines(question, files)
        if question.status == "waiting" and (is_gone or is_taken_back(question, files)):
            withdraw_question(services, principal, QUESTION_MODULE, question.subject)


def is_taken_back(question: Question, files: Files) -> bool:
    return any(claim.private or claim.struck for claim in _lines(question, files))


def answered(question: Question) -> Candidate:
    return Candidate.model_validate({**question.detail, "answer": question.source})


def claims_in(question: Question) -> list[Claim]:
    """An answer in words is read as a want in their profile would be, on the day that it came."""
    said_on = question.answered_at.date() if question.answered_at else None
    claims = read_page(USER_FILES[0], _ASSENT.sub("", question.words or "")).claims
    return [replace(each, above=("Looking for",), written=said_on) for each in claims]


def _lines(question: Question, files: Files) -> list[Claim]:
    quote = question.detail.get("quote", "").rstrip(".")
    return [claim for page in files.canonical for claim in page.claims if quote in claim.quote]
