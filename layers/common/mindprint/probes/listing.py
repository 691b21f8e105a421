"""Reads back hypotheses, waiting questions and the activity log."""

from collections.abc import Iterator
from typing import get_args

from mindprint.memory.caller import Caller
from mindprint.probes.agenda import AT_ONCE, AgendaItem, read_agenda
from mindprint.probes.records import (
    CONFLICT_MODULE,
    OWN_MODULE,
    TEAM_MODULE,
    Activity,
    ProbeEvidence,
    Uncertainty,
    module_prefix,
)
from mindprint.probes.rules import priority
from mindprint.probes.sessions import unfinished_sessions
from mindprint.probes.views import (
    ActivityView,
    EvidenceView,
    HypothesisView,
    QuestionKind,
    QuestionView,
    shown,
)
from mindprint.runtime.services import Services

_KINDS: dict[str, QuestionKind] = {
    TEAM_MODULE: "teammate",
    CONFLICT_MODULE: "conflict",
    OWN_MODULE: "doubt",
}


def hypotheses(
    services: Services, caller: Caller, module: str | None, after: str | None
) -> Iterator[HypothesisView]:
    """From the field that holds `after` on."""
    records = services.records(caller.principal)
    for field in records.all(Uncertainty, module_prefix(module), _record_before(after)):
        for at, name in enumerate(field.confidences):
            yield _hypothesis(caller, field, _part_id(field.id, at), name)


def waiting_questions(services: Services, caller: Caller, module: str | None) -> list[QuestionView]:
    probes = [
        QuestionView(
            id=asked.id,
            module=session.module,
            kind="field",
            text=asked.probe.question,
            options=asked.probe.options,
            needs_consent=False,
            session_id=session.id,
            queued_at=asked.time,
        )
        for session in unfinished_sessions(services.records(caller.principal), module)
        if (asked := session.asked)
    ]
    listed = list(probes)
    for items in read_agenda(services, caller, module).by_module():
        is_endless = items[0].question.module in (CONFLICT_MODULE, OWN_MODULE)
        listed += map(_question, items[:AT_ONCE] if is_endless else items)
    return sorted(listed, key=place_in_line)


def place_in_line(question: QuestionView) -> str:
    """By kind; then what most teammates asked; then the oldest."""
    kind = get_args(QuestionKind).index(question.kind)
    since = f"{question.queued_at.timestamp():020.6f}" if question.queued_at else "~"
    return f"{kind}/{999 - len(question.askings)}/{since}/{question.id}"


def activity_log(
    services: Services, caller: Caller, module: str | None, after: str | None
) -> Iterator[ActivityView]:
    """The log holds no words of these questions. They are looked up, if still to be had."""
    words = {each.question.id: each.text for each in read_agenda(services, caller, module).visible}
    for logged in services.records(caller.principal).all(Activity, after=_record_before(after)):
        if module not in (None, logged.module) or (logged.private and not caller.sees_private):
            continue
        for at, happening in enumerate(logged.happenings):
            if happening.type == "probe" and happening.question is None:
                happening = happening.but(question=words.get(happening.field))
            yield ActivityView(
                **happening.but(text=_own_words(caller, happening.text)).model_dump(),
                id=_part_id(logged.id, at),
                module=logged.module,
                session_id=logged.session_id,
                time=logged.time,
            )


def _part_id(record_id: str, at: int) -> str:
    return f"{record_id}.{at:03}"


def _record_before(part_id: str | None) -> str | None:
    """Sorts just below the id of the record that holds this part."""
    return part_id and part_id.partition(".")[0][:-1]


def _own_words(caller: Caller, text: str | None) -> str | None:
    """A free-text answer is a source, and nobody has said that it is not private."""
    return text if caller.sees_sources and caller.sees_private else None


def _hypothesis(caller: Caller, field: Uncertainty, part_id: str, name: str) -> HypothesisView:
    def view(evidence: ProbeEvidence) -> EvidenceView:
        answer = evidence.option or _own_words(caller, evidence.text)
        return EvidenceView(probe_id=evidence.probe_id, question=evidence.question, answer=answer)

    has_lost = field.status == "confirmed" and name != field.leader
    return HypothesisView(
        id=part_id,
        module=field.module,
        field=field.field,
        value=name,
        status="rejected" if has_lost else field.status,
        field_status=field.status,
        resolved=not field.is_open,
        initial_confidence=shown(field.initial[name]),
        confidence=shown(field.confidences[name]),
        confidence_threshold=field.threshold,
        priority=shown(priority(field, name)),
        core=field.core,
        source_accuracy=field.source_accuracy,
        probes_attempted=len(field.evidence),
        max_probes=field.max_probes,
        supporting_evidence=[view(each) for each in field.evidence if name in each.supports],
        contradicting_evidence=[view(each) for each in field.evidence if name in each.contradicts],
    )


def _question(item: AgendaItem) -> QuestionView:
    return QuestionView(
        id=item.question.id,
        module=item.question.module,
        kind=_KINDS.get(item.question.module, "question"),
        text=item.text,
        options=item.options,
        needs_consent=True,
        session_id=item.question.session_id,
        pattern=item.pattern.slug if item.pattern else None,
        entries=[each.id for each in item.entries],
        askings=item.question.askings,
        queued_at=item.question.queued_at,
    )
