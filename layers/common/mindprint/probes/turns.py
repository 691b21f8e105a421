"""One turn of a session on declared fields: count the answer, settle, ask the next, commit.

A turn that needs no model is one commit. Otherwise what was given is committed first, so that a
failure or a crash in the model's part loses nothing; the next call carries on from there.
"""

import logging
from typing import Any

from mindprint.errors import Stale, Unavailable
from mindprint.memory.record import digest
from mindprint.memory.task import Task
from mindprint.memory.text.masking import mask
from mindprint.memory.text.wording import clip
from mindprint.probes import rules
from mindprint.probes.composing import next_probe
from mindprint.probes.declarations import OTHER_ANSWER, OTHER_PROBE, Response
from mindprint.probes.ledger import Ledger
from mindprint.probes.phrases import option_spelled_out, words_of
from mindprint.probes.records import (
    AskedProbe,
    Happening,
    Probe,
    ProbeEvidence,
    Receipt,
    Session,
    Uncertainty,
)
from mindprint.probes.rules import MAX_MODEL_RATIO, chances_of
from mindprint.probes.strategies import all_strategies
from mindprint.probes.tasks import AnswerVerdict, NumberedStatement, ReadAnswer
from mindprint.probes.views import Turn, confirmation_of, shown, turn_of
from mindprint.runtime.ports.clock import seconds_left, time_limit
from mindprint.runtime.ports.engine import Engine
from mindprint.runtime.services import Services

# The activity log has the whole answer. The field, which must stay small, keeps its start.
_KEPT_CHARACTERS = 300
_log = logging.getLogger(__name__)
# What is left to an option that the reader did not choose, since it may have misread.
_MISREAD = 0.1


def receipt_id(session_id: str, probe_id: str) -> str:
    return digest(session_id, probe_id)


class SessionTurn:
    """Works on one session. A conflict at a commit ends it, and the caller starts another."""

    def __init__(
        self, services: Services, principal: str, engine: Engine, session: Session
    ) -> None:
        self.session = session
        self.warnings: list[str] = []
        self.ledger = Ledger(services, principal, session)
        self._services, self._engine = services, engine
        self._is_secured = False

    def answer(self, probe_id: str, response: Response, receipt: Receipt | None) -> Turn:
        given = digest(response.model_dump(exclude={"private"}))
        if receipt is None:
            self._count(probe_id, response)
            receipt = Receipt(id=receipt_id(self.session.id, probe_id), response=given)
        elif receipt.response != given:
            raise Stale(OTHER_ANSWER)
        elif receipt.reply:
            return Turn.model_validate_json(receipt.reply)
        self.ledger.receipt = receipt
        return self.resume()

    def resume(self) -> Turn:
        if self.session.status == "paused":
            self.session = self.session.but(status="active")
        if self.session.status == "active" and self.session.asked is None:
            self._read_answers()
            self._ask_next()
        return self._finish()

    def pause(self) -> Turn:
        if self.session.status == "active":
            self.session = self.session.but(status="paused")
        return self._finish()

    def _count(self, probe_id: str, response: Response) -> None:
        asked = self.session.asked
        if asked is None or asked.id != probe_id:
            raise Stale(OTHER_PROBE)
        options, chosen = asked.probe.options, response.option_among(asked.probe.options)
        text = mask(response.text) if response.text else None
        if text:
            chosen = option_spelled_out(text, options)
        option, text = (None, text) if chosen is None else (options[chosen], None)
        self.session = self.session.but(asked=None, answered=self.session.answered + 1)
        self._weigh(self.session.fields[asked.field], asked.id, asked.probe, chosen, text)
        self.ledger.log(
            Happening(
                type="answer",
                field=asked.field,
                probe_id=asked.id,
                option=option,
                text=text,
                skipped=response.skip,
            )
        )

    def _weigh(
        self, field: Uncertainty, probe_id: str, probe: Probe, option: int | None, text: str | None
    ) -> None:
        evidence = ProbeEvidence(
            probe_id=probe_id,
            identity=probe.identity,
            question=probe.question,
            option=None if option is None else probe.options[option],
            text=text,
            unread=probe if text and words_of(text) else None,
        )
        chances = None if option is None else rules.chances_of_option(probe, option)
        self._put(rules.with_evidence(field, evidence, chances))

    def _read_answers(self) -> None:
        for field in list(self.session.fields.values()):
            for evidence in field.evidence if field.is_open else ():
                if not (evidence.unread and evidence.text):
                    continue
                read = self._consult(task_for(evidence.unread, evidence.text))
                if read is None:
                    self.warnings.append("An answer is kept, to be read when the model is back.")
                    return
                chances = chances_from(evidence.unread, read)
                if chances is None:
                    self.warnings.append("That answer pointed no clear way, so nothing moved.")
                kept = evidence.but(unread=None, text=clip(evidence.text, _KEPT_CHARACTERS))
                field = rules.with_evidence(field, kept, chances)
                self._put(field)

    def _ask_next(self) -> None:
        passed_over: set[str] = set()
        while self.session.asked is None:
            self._settle()
            waiting = rules.by_priority(self.session.fields.values())
            field = next((f for f in waiting if f.probes_left and f.id not in passed_over), None)
            if field is None or self.session.answered >= self.session.max_probes:
                self.session = self.session.but(status="complete")
                return
            if not self._probe(field):
                passed_over.add(field.id)

    def _probe(self, field: Uncertainty) -> bool:
        """Ask about the field, or use an answer already given. False if there is no way to."""
        given = {e.identity: e for each in self.session.fields.values() for e in each.evidence}
        known = all_strategies(self._services.settings) if field.strategies else {}
        strategies = [known[name] for name in field.strategies if name in known]
        questions = [each.question for each in given.values()]
        field, probe = next_probe(field, strategies, questions, self._consult)
        self._put(field)
        if probe is None:
            if not field.has_unread:
                self._close(field)
        elif earlier := given.get(probe.identity):
            option = option_spelled_out(earlier.option, probe.options) if earlier.option else None
            self._weigh(field, earlier.probe_id, probe, option, earlier.text)
            if earlier.text:
                self._read_answers()
        else:
            probe_id = digest(self.session.id, field.id, probe.identity)
            asked = AskedProbe(
                id=probe_id, field=field.field, probe=probe, time=self._services.clock()
            )
            self.session = self.session.but(asked=asked)
            self.ledger.log(
                Happening(
                    type="probe", field=field.field, probe_id=probe_id, question=probe.question
                )
            )
        return probe is not None

    def _settle(self) -> None:
        for field in list(self.session.fields.values()):
            if field.is_open and (rules.is_settled(field) or rules.is_exhausted(field)):
                self._close(field)

    def _close(self, field: Uncertainty) -> None:
        is_settled = rules.is_settled(field)
        self._put(field.but(status="confirmed" if is_settled else "inconclusive"))
        self.ledger.log(
            Happening(
                type="confirmation" if is_settled else "inconclusive",
                field=field.field,
                value=field.leader,
                confidence=shown(field.confidences[field.leader]),
            )
        )
        if is_settled:
            self.ledger.confirmed.append(confirmation_of(field))

    def _put(self, field: Uncertainty) -> None:
        self.session = self.session.but(fields=self.session.fields | {field.field: field})

    def _consult(self, task: Task[Any]) -> Any:
        if not self._is_secured:
            self.ledger.commit(self.session)
            self._is_secured = True
        try:
            # Half of the time that is left, so that there is still time to do without it.
            with time_limit(seconds_left() / 2):
                return self._engine.run(task)
        except Unavailable as error:
            _log.info("%s failed with %s.", task.name, type(error).__name__)
            self.warnings.append("The model did not answer, so ready probes stand in for it.")
            return None

    def _finish(self) -> Turn:
        turn = turn_of(self.session)
        turn.confirmed, turn.warnings = self.ledger.confirmed, list(dict.fromkeys(self.warnings))
        if receipt := self.ledger.receipt:
            self.ledger.receipt = receipt.but(reply=turn.model_dump_json())
        self.ledger.commit(self.session)
        return turn


def task_for(probe: Probe, text: str) -> ReadAnswer:
    """The task of reading a free-text answer."""
    statements = [NumberedStatement(number=at, text=each) for at, each in enumerate(probe.outcomes)]
    return ReadAnswer(question=probe.question, answer=text, statements=statements)


def chances_from(probe: Probe, reading: AnswerVerdict) -> dict[str, float] | None:
    """None if the answer says nothing. However sharp the probe, a reading's effect is bounded."""
    outcomes = set(range(len(probe.outcomes)))
    ruled_out = outcomes.intersection(reading.rules_out)
    meant = outcomes.intersection(reading.agrees_with) - ruled_out or outcomes - ruled_out
    if not meant or meant == outcomes:
        return None
    shares = [1.0 if at in meant else _MISREAD for at in range(len(outcomes))]
    chances = chances_of(probe, shares)
    floor = max(chances.values()) / MAX_MODEL_RATIO
    return {name: max(chance, floor) for name, chance in chances.items()}
