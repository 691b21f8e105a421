"""Carries out operations in this process, and does their background work itself."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from mindprint.answers.settled_facts import follow_probes
from mindprint.entrypoints.api.operation import Operation, Q, R
from mindprint.entrypoints.client.backend import Backend, Progress, added_up
from mindprint.learning.intake import submit
from mindprint.memory.caller import Caller, Scope, as_teammate
from mindprint.memory.messages.inputs import EntryIn, MessageIn
from mindprint.runtime.services import Services
from mindprint.worker.status import JobView, job_view
from mindprint.worker.work import work

_PROGRESS_SECONDS = 0.2


@dataclass(frozen=True)
class LocalBackend(Backend):
    services: Services
    caller: Caller

    def send(self, operation: Operation[Q, R], request: Q) -> R:
        reply = operation(self.services, self.caller, request)
        if operation.path == "/conversation":
            follow_probes(self.services, self.caller.principal)
        return reply

    def submit(
        self, messages: Iterable[MessageIn], entries: Iterable[EntryIn], me: Sequence[str]
    ) -> list[str]:
        self.caller.require(Scope.WRITE)
        return [submit(self.services, self.caller.principal, messages, entries, me)]

    def finish(self, job_ids: Sequence[str], progress: Progress | None = None) -> JobView:
        shown_at = 0.0

        def view() -> JobView:
            principal = self.caller.principal
            return added_up([job_view(self.services, principal, each) for each in job_ids])

        def report() -> bool:
            nonlocal shown_at
            if progress and time.monotonic() - shown_at > _PROGRESS_SECONDS:
                progress(view())
                shown_at = time.monotonic()
            return True

        while True:
            work(self.services, self.caller.principal, report)
            if (whole := view()).has_ended:
                return whole

    def as_teammate(self) -> "LocalBackend":
        return replace(self, caller=as_teammate(self.caller))

    def close(self) -> None:
        for adapter in (self.services.store, self.services.index):
            if close := getattr(adapter, "close", None):
                close()
