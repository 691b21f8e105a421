"""Starts a session on a declaration or on what is open, or finds the one to resume."""

import json
from collections.abc import Iterable, Mapping, Sequence

from mindprint.errors import TooLarge
from mindprint.memory.record import digest, ordered_id
from mindprint.probes import composing, rules
from mindprint.probes.composing import shortfall
from mindprint.probes.declarations import (
    MAX_FIELDS,
    ConversationRequest,
    Declaration,
    DeclaredField,
)
from mindprint.probes.records import Session, Uncertainty, id_within, module_prefix
from mindprint.probes.strategies import Strategy, all_strategies
from mindprint.probes.turns import SessionTurn
from mindprint.probes.views import Turn
from mindprint.runtime.partition import Partition
from mindprint.runtime.ports.engine import Engine
from mindprint.runtime.services import Services

PROBES_PER_FIELD = 3
PROBES_PER_SESSION = 10
# A session is one record, and must leave room for its answers.
_MAX_SESSION_BYTES = 200_000


def declare(
    services: Services,
    principal: str,
    engine: Engine,
    declaration: Declaration,
    request: ConversationRequest,
) -> Turn:
    records, strategies = services.records(principal), all_strategies(services.settings)
    declared = [_uncertainty(declaration, each, strategies) for each in declaration.fields]
    if (size := sum(map(_size, declared))) > _MAX_SESSION_BYTES:
        raise TooLarge(
            f"declaration: it takes {size // 1000} KB to store, and the limit is "
            f"{_MAX_SESSION_BYTES // 1000} KB. Declare fewer fields or probes at a time."
        )
    stored = records.get_many(Uncertainty, (field.id for field in declared))
    fields = [_continued(field, stored.get(field.id), request) for field in declared]
    holders, limit = _holders(records, stored.values()), request.max_probes_per_session
    is_repeat = all(field == stored.get(field.id) for field in fields)
    if is_repeat and len(holders) == 1 and _serves(holders[0], fields, limit):
        this_turn = SessionTurn(services, principal, engine, holders[0])
    else:
        this_turn = taking_over(services, principal, engine, fields, holders, limit)
    this_turn.warnings += [
        f"{each.field}: there is no strategy called {name}."
        for each in declaration.fields
        for name in each.refinement_strategies
        if name not in strategies
    ]
    unasked = (each for each in fields if each.is_open and not each.evidence)
    this_turn.warnings += filter(None, map(shortfall, unasked))
    return this_turn.resume()


def continue_open(
    services: Services, principal: str, engine: Engine, request: ConversationRequest
) -> Turn | None:
    """The latest unfinished session, else one on the module with the highest open hypothesis."""
    records = services.records(principal)
    waiting = rules.by_priority(records.all(Uncertainty, module_prefix(request.module)))
    if unfinished := _unfinished(_holders(records, waiting)):
        return SessionTurn(services, principal, engine, unfinished[-1]).resume()
    if not waiting:
        return None
    fields: list[Uncertainty] = []
    room = _MAX_SESSION_BYTES
    for field in [each for each in waiting if each.module == waiting[0].module][:MAX_FIELDS]:
        room -= _size(field)
        if room >= 0 or not fields:
            fields.append(field)
    limit = request.max_probes_per_session
    return taking_over(services, principal, engine, fields, [], limit).resume()


def unfinished_sessions(records: Partition, module: str | None) -> list[Session]:
    fields = records.all(Uncertainty, module_prefix(module))
    return _unfinished(_holders(records, (field for field in fields if field.is_open)))


def _holders(records: Partition, fields: Iterable[Uncertainty]) -> list[Session]:
    """The sessions that these fields were last in, oldest first."""
    found = records.get_many(Session, (field.session_id for field in fields))
    return [found[each] for each in sorted(found)]


def _unfinished(sessions: Iterable[Session]) -> list[Session]:
    return [each for each in sessions if each.status != "complete"]


def _serves(session: Session, fields: Sequence[Uncertainty], max_probes: int | None) -> bool:
    """Whether a repeated declaration leads back to this session."""
    if session.fields.keys() != {field.field for field in fields}:
        return False
    if session.status == "complete":
        return not any(field.is_open for field in fields)
    return max_probes in (None, session.max_probes)


def taking_over(
    services: Services,
    principal: str,
    engine: Engine,
    fields: Sequence[Uncertainty],
    holders: Sequence[Session],
    max_probes: int | None,
) -> SessionTurn:
    """A new session on these fields. The sessions that held them go on with their others."""
    session_id = ordered_id()
    session = Session(
        id=session_id,
        module=fields[0].module,
        max_probes=max_probes or PROBES_PER_SESSION,
        fields={field.field: field.but(session_id=session_id) for field in fields},
    )
    this_turn = SessionTurn(services, principal, engine, session)
    for holder in _unfinished(holders):
        left = {name: each for name, each in holder.fields.items() if name not in session.fields}
        asked = holder.asked if holder.asked and holder.asked.field in left else None
        status = holder.status if any(each.is_open for each in left.values()) else "complete"
        rest = holder.but(fields=left, asked=asked, status=status)
        this_turn.ledger.writes.append(services.records(principal).put(rest))
    return this_turn


def _uncertainty(
    declaration: Declaration, declared: DeclaredField, strategies: Mapping[str, Strategy]
) -> Uncertainty:
    weights = rules.normalised(list(declared.candidates.values()))
    confidences = dict(zip(declared.candidates, weights, strict=True))
    named = [name for name in dict.fromkeys(declared.refinement_strategies) if name in strategies]
    fitting = [name for name, each in strategies.items() if each.applies_to(declared.field)]
    field = Uncertainty(
        id=id_within(declaration.module, declared.field),
        module=declaration.module,
        field=declared.field,
        fingerprint=digest(
            declaration.source_accuracy, json.dumps(declared.model_dump(), sort_keys=True)
        ),
        source_accuracy=declaration.source_accuracy,
        core=declared.core,
        threshold=declared.confidence_threshold,
        max_probes=PROBES_PER_FIELD,
        initial=confidences,
        confidences=confidences,
        descriptions=declared.descriptions,
        # A module that brings a bank gets no other probes than those that it asks for.
        strategies=named if named or declared.probes else fitting,
        has_bank=bool(declared.probes),
    )
    traits = composing.traits_of(strategies[name] for name in named or fitting or strategies)
    return field.but(bank=[composing.banked(each, field, traits) for each in declared.probes])


def _continued(
    declared: Uncertainty, stored: Uncertainty | None, request: ConversationRequest
) -> Uncertainty:
    """A field declared as before keeps its answers. One that has changed starts again."""
    if stored and stored.fingerprint == declared.fingerprint and not request.restart:
        field = stored
    else:
        field = declared.but(version=stored and stored.version)
    limit = request.max_probes_per_field or field.max_probes
    if field.status == "inconclusive" and limit > field.max_probes:
        field = field.but(status="open")
    return field.but(max_probes=limit)


def _size(field: Uncertainty) -> int:
    return len(field.model_dump_json().encode())
