"""Calls a route that stops at its time limit again and again, until its work is done."""

from collections.abc import Callable

from mindprint.answers.backtest.views import Backtest, BacktestRequest
from mindprint.entrypoints.api.routes import upkeep
from mindprint.entrypoints.api.routes.backtest import BACKTEST
from mindprint.entrypoints.api.routes.forget import FORGET, ForgetRequest, Forgotten
from mindprint.entrypoints.client.backend import Backend
from mindprint.memory.validation import parse


def forget_to_the_end(backend: Backend, request: ForgetRequest) -> Forgotten:
    first = reply = backend.send(FORGET, request)
    while reply.status == "pending":
        earlier, reply = reply, backend.send(FORGET, request)
        if reply.messages < earlier.messages or reply.entries < earlier.entries:
            # A worker finished it in between, so this last call found nothing left to count.
            reply = earlier.model_copy(update={"status": reply.status})
    return reply.model_copy(update={"published": first.published})


def whole_merge(backend: Backend, *, dry_run: bool) -> upkeep.MergeResult:
    result = backend.call(upkeep.MERGE, dry_run=dry_run)
    while not result.done:
        result = result.then(backend.call(upkeep.MERGE, dry_run=dry_run))
    return result


def whole_backtest(
    backend: Backend, report: Callable[[Backtest], object] = lambda _: None, **fields: object
) -> Backtest:
    request = parse(BacktestRequest, fields)
    whole = backend.send(BACKTEST, request)
    while whole.next:
        report(before := whole)
        whole = backend.send(BACKTEST, request.model_copy(update={"cursor": before.next}))
        whole.misses[:0] = before.misses
        whole.warnings = list(dict.fromkeys([*before.warnings, *whole.warnings]))
    return whole
