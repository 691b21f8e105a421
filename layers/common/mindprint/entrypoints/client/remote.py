"""Carries out operations on a Mindprint server."""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from itertools import chain
from urllib.parse import quote

import httpx2

from mindprint import errors
from mindprint.entrypoints.api.operation import Operation, Q, R
from mindprint.entrypoints.api.routes.observe import JOB, OBSERVE, ObserveRequest
from mindprint.entrypoints.client.backend import Backend, Progress, added_up
from mindprint.memory.batching import batches
from mindprint.memory.caller import PREVIEW_HEADER, TEAMMATE
from mindprint.memory.messages.inputs import MAX_CALL_BYTES, MAX_CALL_ITEMS, EntryIn, MessageIn
from mindprint.worker.status import JobView

_RETRY_PAUSES = (0.5, 1.5, 4.0)
# Besides every GET. Any other call might do its work twice, or report that it found none to do.
_QUESTIONS = {"/retrieve", "/ask", "/doctor"}
_REPLAYABLE = {"/observe", "/workspace", "/workspace/sync"}
_LONGEST_PAUSE = 1.0
# A server tries again by itself, so only an error that lasts this long ends the wait.
_PATIENCE_SECONDS = 15
_ROOM_FOR_ENVELOPE = 128 * 1024
_ERRORS = {
    each.code: each
    for each in vars(errors).values()
    if isinstance(each, type) and issubclass(each, errors.MindprintError) and "code" in vars(each)
}


class RemoteBackend(Backend):
    def __init__(
        self, url: str, api_key: str | None, principal: str | None, timeout: float
    ) -> None:
        key = (api_key or "").strip()
        if not re.fullmatch(r"[!-~]+", key):
            raise errors.BadInput("A server needs a key: set MINDPRINT_API_KEY, or pass api_key.")
        if not re.match(r"https?://[^\s/]+", url):
            raise errors.BadInput("MINDPRINT_URL: must start with http:// or https://")
        self._named = {} if principal is None else {"principal": principal}
        self._headers: dict[str, str] = {}
        self._timeout, self._has_answered = timeout, False
        self._http = httpx2.Client(
            base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=timeout
        )

    def send(self, operation: Operation[Q, R], request: Q) -> R:
        fields = request.model_dump(mode="json", exclude_unset=True) | self._named
        path = re.sub(
            r"\{(\w+)\}", lambda name: quote(str(fields.pop(name[1])), safe=""), operation.path
        )
        query = {name: value for name, value in fields.items() if value is not None}
        prepared = self._http.build_request(
            operation.method,
            path,
            json=fields if operation.has_body else None,
            params=None if operation.has_body else query,
            headers=self._headers,
        )
        for pause in _RETRY_PAUSES:
            try:
                return self._attempt(operation, prepared)
            except _Passing:
                time.sleep(pause)
        try:
            return self._attempt(operation, prepared)
        except _Passing as last:
            raise last.error from None

    def submit(
        self, messages: Iterable[MessageIn], entries: Iterable[EntryIn], me: Sequence[str]
    ) -> list[str]:
        requests = (
            ObserveRequest(
                me=list(me),
                messages=[item for item in batch if isinstance(item, MessageIn)],
                entries=[item for item in batch if isinstance(item, EntryIn)],
            )
            for batch in _calls(chain(messages, entries))
        )
        return [self.send(OBSERVE, request).job_id for request in requests]

    def finish(self, job_ids: Sequence[str], progress: Progress | None = None) -> JobView:
        jobs = [JobView(job_id=each, status="pending") for each in job_ids]
        pause, well_at = 0.02, time.monotonic()
        for place, job_id in enumerate(job_ids):
            while True:
                job = jobs[place] = self.call(JOB, job_id=job_id)
                if progress:
                    progress(added_up(jobs))
                if job.has_ended:
                    break
                if not job.error:
                    well_at = time.monotonic()
                elif time.monotonic() - well_at > _PATIENCE_SECONDS:
                    raise errors.Unavailable(job.error)
                time.sleep(pause := min(pause * 1.5, _LONGEST_PAUSE))
        return added_up(jobs)

    def as_teammate(self) -> "RemoteBackend":
        teammate = copy(self)
        teammate._headers = {PREVIEW_HEADER: TEAMMATE}
        return teammate

    def close(self) -> None:
        self._http.close()

    def _attempt(self, operation: Operation[Q, R], request: httpx2.Request) -> R:
        is_safe = operation.method == "GET" or (
            operation.method == "POST" and operation.path in _QUESTIONS | _REPLAYABLE
        )
        try:
            response = self._http.send(request)
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            # Nothing was sent. Only an address that has never answered may be a wrong one.
            hint = "" if self._has_answered else " Check MINDPRINT_URL."
            cause = f"Cannot reach the server ({type(error).__name__}).{hint}"
            raise _failure(errors.Unavailable(cause), self._has_answered) from None
        except httpx2.TimeoutException:
            cause = f"The server gave no reply in {self._timeout:g} s (MINDPRINT_TIMEOUT)."
            raise _cut_short(cause, is_safe) from None
        except httpx2.HTTPError as error:
            cause = f"The connection to the server broke ({type(error).__name__})."
            raise _cut_short(cause, is_safe) from None
        self._has_answered, status = True, response.status_code
        with suppress(ValueError):
            if response.is_success:
                return operation.reply.model_validate_json(response.content)
        try:
            told = response.json()["error"]
            own = _ERRORS.get(told["code"], errors.MindprintError)(told["message"])
        except (ValueError, KeyError, TypeError):
            raise _not_ours(status, is_safe) from None
        # For a question, the server has already tried its model again.
        is_blip = type(own) is errors.Unavailable and is_safe and operation.path not in _QUESTIONS
        raise _failure(own, is_blip or status == 429)


class _Passing(Exception):
    """A failure that may pass, of a call that may be sent again."""

    def __init__(self, error: errors.MindprintError) -> None:
        self.error = error


def _failure(error: errors.MindprintError, may_repeat: bool) -> Exception:
    return _Passing(error) if may_repeat else error


def _cut_short(cause: str, is_safe: bool) -> Exception:
    doubt = "" if is_safe else " The call may have been carried out, so it was not sent again."
    return _failure(errors.Unavailable(cause + doubt), is_safe)


def _not_ours(status: int, is_safe: bool) -> Exception:
    if status == 429:  # A throttled call was never started.
        return _Passing(errors.Unavailable("The server's gateway is throttling calls (HTTP 429)."))
    if status in (500, 502, 503, 504):
        return _cut_short(
            f"The server's gateway answered HTTP {status}: what is behind it crashed, ran out of "
            "time or had no capacity. See the server's logs.",
            is_safe,
        )
    return errors.Unavailable(f"The reply (HTTP {status}) is not Mindprint's. Check MINDPRINT_URL.")


def _calls(items: Iterable[MessageIn | EntryIn]) -> Iterator[list[MessageIn | EntryIn]]:
    """At least one, so that even an empty input has a job."""
    found = batches(
        items,
        lambda item: len(item.model_dump_json().encode()),
        most_items=MAX_CALL_ITEMS,
        most_size=MAX_CALL_BYTES - _ROOM_FOR_ENVELOPE,
    )
    return chain([next(found, [])], found)
