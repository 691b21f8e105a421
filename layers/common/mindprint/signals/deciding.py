"""Decides what a night writes and asks. It writes nothing to the graph."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date

from mindprint.memory.claims.naming import find_person
from mindprint.memory.record import digest
from mindprint.memory.signals import rules
from mindprint.memory.signals.records import ClaimCache, Kind, Trace
from mindprint.probes.questions import questions_of
from mindprint.runtime.ports.signals import Node
from mindprint.runtime.services import Services
from mindprint.signals.answer_planning import plan_answers
from mindprint.signals.claim_planning import ClaimPlanner
from mindprint.signals.files import Files
from mindprint.signals.negative import blocks, negative_evidence
from mindprint.signals.plan import Plan
from mindprint.signals.search import Search
from mindprint.signals.verifying import Verifier

_READING = 3
"""Raised when the rules change, so that verdicts under the old ones are not kept."""


def decide(
    services: Services,
    principal: str,
    files: Files,
    addresses: Mapping[Kind, str],
    nodes: Sequence[Node],
    today: date,
    save: Callable[..., None],
    explain: bool,
) -> Plan:
    records, person = services.records(principal), find_person(files.canonical)
    traces = list(records.all(Trace))
    written = [each for each in traces if blocks(each, addresses)]
    questions = questions_of(services, principal, rules.QUESTION_MODULE)
    reviews = questions_of(services, principal, rules.FRESHNESS_MODULE)
    asked = questions + [each for each in reviews if each.status == "no"]
    known = negative_evidence(nodes, written, files.earlier_job.captured, asked)
    plan = Plan(written, questions, known)

    search = Search(services, principal, files, save)
    verifier = Verifier(services, principal, person, today, search, files)
    basis = digest(services.engine.name, _READING, sorted(addresses.items()), verifier.names)
    stored = records.get(ClaimCache, "reading")
    cache = stored if stored and stored.basis == basis else ClaimCache(basis=basis)
    claims = ClaimPlanner(plan, verifier, cache, lambda new: save(records.overwrite(new)), explain)

    nominees = claims.nominate()
    plan_answers(plan, verifier, claims.settled)
    claims.choose(nominees, {t.candidate.claim: t.night for t in traces if t.state == "put_off"})
    return plan
