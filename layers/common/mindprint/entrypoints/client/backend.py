"""A backend carries out operations: in this process, or on a server."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from mindprint.entrypoints.api.operation import Operation, PageRequest, Q, R
from mindprint.memory.caller import DEFAULT_PRINCIPAL, Caller
from mindprint.memory.messages.inputs import EntryIn, MessageIn
from mindprint.memory.validation import parse
from mindprint.runtime.settings import Settings
from mindprint.worker.status import JobCounts, JobView

if TYPE_CHECKING:
    from mindprint.importers.batch import Batch

Progress = Callable[[JobView], None]
_ABOUT_INPUT = {
    "messages",
    "own_messages",
    "supplied_entries",
    "new",
    "edited",
    "unchanged",
    "forgotten",
}


class Backend(ABC):
    def call(self, operation: Operation[Q, R], /, **fields: object) -> R:
        """The fields are checked as the route checks them, and None means left out.

        A list holds the items of all its pages.
        """
        request = parse(operation.request, {k: v for k, v in fields.items() if v is not None})
        whole = page = self.send(operation, request)
        if not isinstance(request, PageRequest):
            return whole
        while cursor := dict(page)["next"]:
            page = self.send(operation, request.model_copy(update={"cursor": cursor}))
            for name, items in page:
                if isinstance(items, list):
                    getattr(whole, name).extend(items)
        return whole.model_copy(update={"next": None})

    def submit_batch(self, batch: "Batch") -> list[str]:
        return [job for submission in batch.submissions() for job in self.submit(*submission)]

    @abstractmethod
    def send(self, operation: Operation[Q, R], request: Q) -> R:
        """One request that is already checked, and its one reply."""

    @abstractmethod
    def submit(
        self, messages: Iterable[MessageIn], entries: Iterable[EntryIn], me: Sequence[str]
    ) -> list[str]:
        """Store any amount of input, and give the ids of its jobs."""

    @abstractmethod
    def finish(self, job_ids: Sequence[str], progress: Progress | None = None) -> JobView:
        """The jobs, added up, once they have ended. Raises Unavailable if they cannot go on now."""

    @abstractmethod
    def as_teammate(self) -> "Backend":
        """The same backend, calling as a key with only `read` would."""

    @abstractmethod
    def close(self) -> None: ...


def open_backend(settings: Settings, principal: str | None) -> Backend:
    if settings.url:
        from mindprint.entrypoints.client.remote import RemoteBackend

        return RemoteBackend(settings.url, settings.api_key, principal, settings.timeout)
    from mindprint.bootstrap import build_services
    from mindprint.entrypoints.client.local import LocalBackend

    caller = Caller(DEFAULT_PRINCIPAL if principal is None else principal)
    return LocalBackend(build_services(settings), caller)


def added_up(jobs: Sequence[JobView]) -> JobView:
    """Several jobs as one, under the last one's id and with the status of the one least done."""
    order = ["pending", "running", "failed", "done"]
    counts = {name: sum(getattr(j.counts, name) for j in jobs) for name in JobCounts.model_fields}
    # An import that is run again is credited with what its first run learned, then and now.
    own = {job.job_id for job in jobs}
    resumed = {key: each for job in jobs for key, each in job.resumes.items() if key not in own}
    for name in JobCounts.model_fields.keys() - _ABOUT_INPUT:
        counts[name] += sum(getattr(each, name) for each in resumed.values())
    return JobView(
        job_id=jobs[-1].job_id,
        status=min((job.status for job in jobs), key=order.index),
        counts=JobCounts(**counts),
        warnings=list(dict.fromkeys(warning for job in jobs for warning in job.warnings)),
        error=next((job.error for job in jobs if job.error), None),
    )


def with_warnings(job: JobView, batch: "Batch") -> JobView:
    return job.model_copy(update={"warnings": [*batch.report.warnings(), *job.warnings]})
