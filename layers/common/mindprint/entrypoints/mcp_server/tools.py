"""The tools. Each calls the same operation as its route, in this process or on a server."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field

from mindprint.answers.views import AskRequest
from mindprint.entrypoints.api.routes.ask import ASK
from mindprint.entrypoints.api.routes.conversation import CONVERSATION
from mindprint.entrypoints.api.routes.lists import PATTERNS
from mindprint.entrypoints.api.routes.observe import JOB, OBSERVE, ObserveRequest
from mindprint.entrypoints.api.routes.reading import NEXT_READING, SUBMIT_READING, ReadingResult
from mindprint.entrypoints.api.routes.retrieve import RETRIEVE
from mindprint.entrypoints.client.backend import Backend
from mindprint.entrypoints.mcp_server import descriptions
from mindprint.entrypoints.mcp_server.handing_in import prepared
from mindprint.errors import NotFound
from mindprint.memory.text.wording import clip
from mindprint.memory.validation import NoFields
from mindprint.probes.declarations import ConversationRequest
from mindprint.retrieval.views import RetrieveRequest

# An agent expects to find what it has just handed in, but must not hang on a slow model.
_CATCH_UP_SECONDS, _POLL_SECONDS = 8.0, 0.05
_SHOWN_OBSERVATIONS, _LONGEST_TEXT = 3, 2000


class RetrieveArguments(RetrieveRequest):
    full: bool = Field(default=False, description="Also give every record, with ids and evidence.")


@dataclass(frozen=True)
class Reply:
    data: dict[str, Any]
    text: str

    @classmethod
    def of(cls, reply: BaseModel, *warnings: str, **notes: str) -> "Reply":
        data = _brief(reply.model_dump(mode="json", exclude={"next"})) | notes
        if warnings:
            data["warnings"] = [*data.get("warnings", ()), *warnings]
        return cls(data, json.dumps(data, ensure_ascii=False))


@dataclass(frozen=True)
class Tool:
    description: str
    arguments: type[BaseModel]
    run: Callable[[Any], Reply]
    is_read_only: bool = True


class Toolbox:
    def __init__(
        self, backend: Backend, *, private: bool = True, patience: float = _CATCH_UP_SECONDS
    ) -> None:
        self.backend, self._private, self._patience = backend, private, patience
        self._last_job: str | None = None
        self.tools = {
            "observe": Tool(descriptions.OBSERVE, ObserveRequest, self._observe, False),
            "retrieve": Tool(descriptions.RETRIEVE, RetrieveArguments, self._retrieve),
            "ask": Tool(descriptions.ASK, AskRequest, self._ask),
            "patterns": Tool(descriptions.PATTERNS, NoFields, self._patterns),
            "conversation": Tool(descriptions.CONVERSATION, ConversationRequest, self._turn, False),
            "next_reading": Tool(descriptions.NEXT_READING, NoFields, self._next_reading),
            "submit_reading": Tool(
                descriptions.SUBMIT_READING, ReadingResult, self._submit_reading, False
            ),
        }

    def _observe(self, arguments: ObserveRequest) -> Reply:
        request, warnings = prepared(arguments, private=self._private)
        job = self.backend.send(OBSERVE, request)
        self._last_job = None if job.has_ended else job.job_id
        reply = job.model_dump(mode="json", exclude_defaults=True)
        if warnings:
            reply["warnings"] = [*job.warnings, *warnings]
        return Reply(reply, json.dumps(reply))

    def _retrieve(self, arguments: RetrieveArguments) -> Reply:
        behind = self._catch_up()
        fields = arguments.model_dump(exclude={"full"}, exclude_unset=True)
        found = self.backend.call(RETRIEVE, **fields)
        if arguments.full:
            return Reply.of(found, *behind)
        warnings = [*found.warnings, *behind]
        context = found.context or "Nothing is known of them, or nothing fits in `max_tokens`."
        data: dict[str, Any] = {
            "context": context,
            "strong_match": found.strong_match,
            "warnings": warnings,
        }
        data["facts"] = [e.model_dump(mode="json", include={"text", "since"}) for e in found.facts]
        lines = [context, f"strong_match: {json.dumps(found.strong_match)}", *warnings]
        return Reply(data, "\n".join(lines))

    def _ask(self, arguments: AskRequest) -> Reply:
        behind = self._catch_up()
        answer = self.backend.send(ASK, arguments)
        label = {"related_is": descriptions.NOT_SETTLED} if answer.related else {}
        return Reply.of(answer, *behind, **label)

    def _patterns(self, _: NoFields) -> Reply:
        behind = self._catch_up()
        return Reply.of(self.backend.call(PATTERNS), *behind)

    def _turn(self, arguments: ConversationRequest) -> Reply:
        return Reply.of(self.backend.send(CONVERSATION, arguments))

    def _next_reading(self, arguments: NoFields) -> Reply:
        found = self.backend.send(NEXT_READING, arguments)
        if found.prompt:
            ending = f'Give the reply\'s fields to `submit_reading`, with the id "{found.id}".'
            text = f"{found.prompt}\n{ending} Unread messages, with these: {found.unread}."
        elif found.pending:
            text = f"{found.pending} messages are still being imported. Come back to them later."
        else:
            text = "Nothing is left to read."
        return Reply(found.model_dump(mode="json") | {"prompt": text}, text)

    def _submit_reading(self, arguments: ReadingResult) -> Reply:
        job = self.backend.send(SUBMIT_READING, arguments)
        data = job.model_dump(mode="json", include={"counts", "warnings"}, exclude_defaults=True)
        return Reply(data, f"Saved: {json.dumps(data)}. Call `next_reading` for more.")

    def _catch_up(self) -> list[str]:
        """Wait a little, once, for the last `observe`. Gives a warning if it is not learned yet."""
        job_id, self._last_job = self._last_job, None
        give_up = time.monotonic() + self._patience
        while job_id:
            try:
                job = self.backend.call(JOB, job_id=job_id)
            except NotFound:  # Everything has been forgotten since.
                break
            if job.error:
                return [f"What was last observed is stored, but not learned yet. {job.error}"]
            if job.has_ended:
                break
            if time.monotonic() > give_up:
                return ["What was last observed is still being learned, so it may be missing."]
            time.sleep(_POLL_SECONDS)
        return []


def _brief(value: Any, key: str = "") -> Any:
    """An agent pays for every token, so long histories and long messages are cut."""
    if isinstance(value, dict):
        return {name: _brief(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        shown = value[-_SHOWN_OBSERVATIONS:] if key == "observations" else value
        return [_brief(each) for each in shown]
    return clip(value, _LONGEST_TEXT) if key == "text" and isinstance(value, str) else value
