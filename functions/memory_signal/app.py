"""Runs the nightly pass, and counts at 02:00 for whom it has not finished."""

from mindprint.lambdas.chores import Order, chore_handler
from mindprint.lambdas.invocation import Runtime
from mindprint.schedules.chores.memory_signal import CHORE
from mindprint.signals.nights import unfinished


def _watch(runtime: Runtime, order: Order) -> None:
    runtime.measure("UnfinishedNights", unfinished(runtime.services, order.scheduled_at))


handler = chore_handler(CHORE, _watch)
