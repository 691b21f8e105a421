"""The Python class."""

import os
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from datetime import date as Date
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from mindprint.answers.backtest.views import Backtest, Case
from mindprint.answers.views import Answer
from mindprint.entrypoints.api.routes import conversation as probes
from mindprint.entrypoints.api.routes import lists, observe, review, signals, sources, upkeep
from mindprint.entrypoints.api.routes.ask import ASK
from mindprint.entrypoints.api.routes.forget import ForgetRequest, Forgotten
from mindprint.entrypoints.api.routes.maintenance import REINDEX
from mindprint.entrypoints.api.routes.retrieve import RETRIEVE
from mindprint.entrypoints.client import workspaces
from mindprint.entrypoints.client.backend import open_backend, with_warnings
from mindprint.entrypoints.client.export_files import ExportSummary, restore_file, write_export
from mindprint.entrypoints.client.resuming import forget_to_the_end, whole_backtest, whole_merge
from mindprint.entrypoints.client.subscribers import Callback, Subscribers
from mindprint.entrypoints.client.workspaces import Place
from mindprint.errors import BadInput
from mindprint.memory.entries.records import Sharing
from mindprint.memory.messages.inputs import EntryIn, EntryType
from mindprint.memory.validation import parse
from mindprint.ownership.review.changes import Aspect, Ruling
from mindprint.ownership.review.listing import Profile
from mindprint.ownership.review.views import (
    EntryDetail,
    FactDetail,
    PatternDetail,
    ReviewedEntry,
    ReviewedFact,
    ReviewedPattern,
)
from mindprint.probes.views import Turn
from mindprint.retrieval.filters import Filters
from mindprint.retrieval.views import Asker, Retrieval
from mindprint.runtime.settings import Settings
from mindprint.signals.enrolment import GraphChoice
from mindprint.signals.freshness import Freshness
from mindprint.signals.views import NightResult
from mindprint.worker.status import JobView, StatusView


class Mindprint:
    """One principal's memory. Its methods are named and shaped like the HTTP routes.

    `Mindprint(home=..., principal=...)` runs in this process, as the owner, and
    `Mindprint(url=..., api_key=...)` calls a server. With neither, the settings decide.
    """

    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        principal: str | None = None,
        *,
        url: str | None = None,
        api_key: str | None = None,
    ) -> None:
        if home is not None and url is not None:
            raise BadInput("home, url: give one or the other")
        chosen = {"url": url, "api_key": api_key}
        given: dict[str, object] = {name: value for name, value in chosen.items() if value}
        if home is not None:
            given |= {"home": os.fspath(home), "url": None, "table": None, "opensearch_url": None}
        self._backend = open_backend(Settings.from_environment(**given), principal)

    def close(self) -> None:
        """Let go of files and connections."""
        self._backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def observe(
        self,
        messages: Iterable[Mapping[str, Any] | BaseModel] | None = None,
        entries: Iterable[Mapping[str, Any] | EntryIn] | None = None,
        me: str | Iterable[str] | None = None,
        *,
        conversation_id: str | None = None,
        wait: bool = True,
    ) -> JobView:
        """Store messages and entries, and return when learning from them is done.

        `messages` may be an OpenAI or Anthropic list, and `conversation_id` is for those that name
        none. Without `wait` it returns once they are stored, and a server does the learning.

        Raises BadInput, with nothing stored, for an item that is wrong. Raises Unavailable if a
        model is down: the input is then stored, and the next `observe` or `retry` carries on.
        """
        given = {
            "messages": messages,
            "entries": entries,
            "conversation_id": conversation_id,
            "me": [me] if isinstance(me, str) else me,
        }
        batch = parse(observe.ObserveBatch, {k: v for k, v in given.items() if v is not None})
        jobs = self._backend.submit(batch.latest_messages(), batch.entries or [], batch.me)
        return self._backend.finish(jobs) if wait else JobView(job_id=jobs[-1], status="pending")

    def relearn(self) -> JobView:
        """Derive entries and patterns afresh from what is stored, with the present engine."""
        return self._backend.finish([self._backend.call(observe.RELEARN).job_id])

    def retry(self) -> JobView:
        """Try again all that is pending or has failed."""
        return self._backend.finish([self._backend.call(observe.RETRY).job_id])

    def status(self) -> StatusView:
        """What is known, what is pending and what has failed."""
        return self._backend.call(observe.STATUS)

    def entries(self, status: str = "active", *, search: str = "") -> lists.EntryList:
        """Every entry. `status="all"` includes superseded ones."""
        return self._backend.call(lists.ENTRIES, status=status, search=search)

    def facts(self, status: str = "active", *, search: str = "") -> lists.FactList:
        """Every fact. `status="all"` includes superseded ones."""
        return self._backend.call(lists.FACTS, status=status, search=search)

    def profile(self) -> Profile:
        """Who the principal is today: current facts, top patterns and voice."""
        return self._backend.call(lists.PROFILE)

    def patterns(self, status: str = "active") -> lists.PatternList:
        """Every active pattern. `status="all"` includes provisional and parked ones."""
        return self._backend.call(lists.PATTERNS, status=status)

    def voice(self) -> lists.VoiceView:
        """How the principal sounds."""
        return self._backend.call(lists.VOICE)

    def observe_files(
        self, *paths: str | os.PathLike[str], me: str | Iterable[str] = (), **options: Any
    ) -> JobView:
        """Import files, folders and zips as `mindprint observe` does, and return when learned.

        The options are `since`, `limit`, `private`, `channels`, `exclude_channels`, `format`,
        `encoding`, `date_order` and `columns`. Raises BadInput, with nothing stored, if any file
        cannot be read. What was skipped is among the job's `warnings`.
        """
        from mindprint.importers.batch import read_files
        from mindprint.importers.options import ImportOptions

        chosen = parse(ImportOptions, {"me": [me] if isinstance(me, str) else list(me), **options})
        with read_files([os.fspath(path) for path in paths], chosen) as batch:
            jobs = self._backend.submit_batch(batch)
        return with_warnings(self._backend.finish(jobs), batch)

    def retrieve(
        self,
        question: str,
        top_n: int = 10,
        *,
        asker: Mapping[str, str | None] | Asker | None = None,
        max_tokens: int | None = None,
        as_of: datetime | str | None = None,
        filters: Mapping[str, Any] | Filters | None = None,
        relevant_only: bool | None = None,
        voice_examples: int | None = None,
    ) -> Retrieval:
        """What the principal has said and how they reason, for one question."""
        return self._backend.call(
            RETRIEVE,
            question=question,
            top_n=top_n,
            asker=asker,
            max_tokens=max_tokens,
            as_of=as_of,
            filters=filters,
            relevant_only=relevant_only,
            voice_examples=voice_examples,
        )

    def conversations(self) -> sources.ConversationList:
        """Every conversation, with the number and the times of its messages."""
        return self._backend.call(sources.CONVERSATIONS)

    def messages(self, conversation_id: str | None = None) -> sources.MessageList:
        """Every stored message, or those of one conversation, in order of arrival."""
        return self._backend.call(sources.MESSAGES, conversation_id=conversation_id)

    def principals(self) -> sources.PrincipalList:
        """Everyone who has data here. A server asks for a key for all principals."""
        return self._backend.call(sources.PRINCIPALS)

    def reindex(self) -> JobView:
        """Rebuild the search index, and embed everything with the present model."""
        return self._backend.finish([self._backend.call(REINDEX).job_id])

    def ask(
        self,
        question: str,
        options: Sequence[str] | None = None,
        *,
        asker: Mapping[str, str | None] | Asker | None = None,
        top_n: int = 10,
        max_tokens: int | None = None,
        as_of: datetime | str | None = None,
        filters: Mapping[str, Any] | Filters | None = None,
    ) -> Answer:
        """Answer as the principal would. Check `basis` before passing the answer on."""
        return self._backend.call(
            ASK,
            question=question,
            options=options,
            asker=asker,
            top_n=top_n,
            max_tokens=max_tokens,
            as_of=as_of,
            filters=filters,
        )

    def backtest(
        self, cases: Iterable[Mapping[str, Any] | Case] | None = None, *, limit: int = 50
    ) -> Backtest:
        """Score `ask` on these cases, or on up to `limit` made from the principal's history."""
        return whole_backtest(self._backend, cases=cases, limit=limit)

    def conversation(
        self,
        declaration: Mapping[str, Any] | None = None,
        *,
        module: str | None = None,
        session_id: str | None = None,
        probe_id: str | None = None,
        question_id: str | None = None,
        response: Mapping[str, Any] | None = None,
        action: str | None = None,
        max_probes_per_field: int | None = None,
        max_probes_per_session: int | None = None,
        restart: bool = False,
    ) -> Turn:
        """One turn: declare, start, resume, answer or pause, as `POST /conversation` does."""
        turn = self._backend.call(
            probes.CONVERSATION,
            declaration=declaration,
            module=module,
            session_id=session_id,
            probe_id=probe_id,
            question_id=question_id,
            response=response,
            action=action,
            max_probes_per_field=max_probes_per_field,
            max_probes_per_session=max_probes_per_session,
            restart=restart,
        )
        self._subscribers.after_turn(turn)
        return turn

    def on_confirmation(self, callback: Callback, module: str | None = None) -> Callback:
        """Call `callback` when a field is confirmed, so that its module can recalculate.

        In process, one that raises is called again when a conversation next starts or resumes.
        Against a server, it hears of the turns that this object makes, and what it raises is
        raised here.
        """
        self._subscribers.add(callback, module)
        return callback

    def hypotheses(self, module: str | None = None) -> probes.HypothesisList:
        """Every candidate of every declared field, with its confidence and its evidence."""
        return self._backend.call(probes.HYPOTHESES, module=module)

    def questions(self, module: str | None = None) -> probes.QuestionList:
        """What waits for the principal."""
        return self._backend.call(probes.QUESTIONS, module=module)

    def activity(self, module: str | None = None) -> probes.ActivityList:
        """Each probe, answer and confirmation, oldest first."""
        return self._backend.call(probes.ACTIVITY, module=module)

    @cached_property
    def _subscribers(self) -> Subscribers:
        return Subscribers(self._backend)

    def entry(self, id: str) -> EntryDetail:
        """One entry, with what it superseded and what superseded it."""
        return self._backend.call(review.ENTRY, id=id)

    def fact(self, id: str) -> FactDetail:
        """One fact, with what it superseded and what superseded it."""
        return self._backend.call(review.FACT, id=id)

    def pattern(self, slug: str) -> PatternDetail:
        """One pattern, with the entries and quotes behind it."""
        return self._backend.call(review.PATTERN, slug=slug)

    def correct_entry(
        self,
        id: str,
        *,
        ruling: Ruling | None = None,
        position: str | None = None,
        reasoning: str | None = None,
        topic: str | None = None,
        type: EntryType | None = None,
        sharing: Sharing | None = None,
        undo: Sequence[Aspect] | None = None,
    ) -> ReviewedEntry:
        """Confirm, reject, reword, share or hide an entry, or undo any of these."""
        wording = {"position": position, "reasoning": reasoning, "topic": topic, "type": type}
        return self._backend.call(
            review.CORRECT_ENTRY, id=id, ruling=ruling, sharing=sharing, undo=undo, **wording
        )

    def correct_fact(
        self,
        id: str,
        *,
        ruling: Ruling | None = None,
        text: str | None = None,
        sharing: Sharing | None = None,
        undo: Sequence[Aspect] | None = None,
    ) -> ReviewedFact:
        """Confirm, reject, reword, share or hide a fact, or undo any of these."""
        return self._backend.call(
            review.CORRECT_FACT, id=id, ruling=ruling, text=text, sharing=sharing, undo=undo
        )

    def correct_pattern(
        self,
        slug: str,
        *,
        ruling: Ruling | None = None,
        template: str | None = None,
        sharing: Sharing | None = None,
        undo: Sequence[Aspect] | None = None,
    ) -> ReviewedPattern:
        """Confirm, reject, reword, share or hide a pattern, or undo any of these."""
        return self._backend.call(
            review.CORRECT_PATTERN,
            slug=slug,
            ruling=ruling,
            template=template,
            sharing=sharing,
            undo=undo,
        )

    def as_teammate(self) -> Self:
        """The same memory as a key with only `read` sees it. It shares this one's connections."""
        teammate = copy(self)
        teammate._backend = self._backend.as_teammate()
        return teammate

    def memory_signal(
        self,
        workspace: Place | None = None,
        *,
        now: datetime | str | None = None,
        dry_run: bool = False,
    ) -> NightResult:
        """Run the nightly pass on a folder (in this process only), or on the enrolled workspace."""
        return workspaces.run_pass(self._backend, workspace, now=now, dry_run=dry_run)

    def graph(self) -> signals.GraphView:
        """The built-in graph's premises and signals."""
        return self._backend.call(signals.GRAPH)

    def retract(self, id: str) -> signals.Retracted:
        """Take a premise or a signal off the built-in graph, for good."""
        return self._backend.call(signals.RETRACT, id=id)

    def nights(self, date: Date | str | None = None) -> signals.NightList:
        """What each night published, asked and refused. Newest first."""
        return self._backend.call(signals.NIGHTS, date=date)

    def freshness(self, now: datetime | str | None = None) -> Freshness:
        """Retire the signals that the principal has said no to, and ask about one old one."""
        return self._backend.call(signals.FRESHNESS, now=now)

    def add_workspace(
        self,
        workspace: Place | None = None,
        *,
        graph: str = "builtin",
        index_url: str | None = None,
        network: str | None = None,
        index_key: str | None = None,
    ) -> signals.WorkspaceView:
        """Opt in to the schedule. A server gets a copy of the folder."""
        fields = {
            "graph": graph,
            "index_url": index_url,
            "network": network,
            "index_key": index_key,
        }
        return workspaces.add_workspace(self._backend, workspace, parse(GraphChoice, fields))

    def sync_workspace(self, workspace: Place) -> signals.Synced:
        """Bring the copy up to date with the folder."""
        return workspaces.sync_workspace(self._backend, workspace)

    def workspace(self) -> signals.WorkspaceList:
        """The enrolment, as a list of one or none."""
        return self._backend.call(signals.WORKSPACE)

    def remove_workspace(self) -> signals.Removed:
        """Leave the schedule, and delete the copy and the key."""
        return self._backend.call(signals.WITHDRAW)

    def prune(
        self, now: datetime | str | None = None, *, dry_run: bool = False
    ) -> upkeep.PruneResult:
        """Delete the provisional patterns that are still unconfirmed after seven days."""
        return self._backend.call(upkeep.PRUNE, now=now, dry_run=dry_run)

    def merge(self, *, dry_run: bool = False) -> upkeep.MergeResult:
        """Join patterns that are one move and park what is over the cap. Returns when done."""
        return whole_merge(self._backend, dry_run=dry_run)

    def merge_history(self) -> upkeep.MergeHistory:
        """What merges have done and why, oldest first."""
        return self._backend.call(upkeep.MERGES)

    def export(self, path: str | os.PathLike[str]) -> ExportSummary:
        """Write everything of the principal to a file."""
        return write_export(self._backend, Path(path))

    def restore(self, path: str | os.PathLike[str]) -> ExportSummary:
        """Read an export into an empty principal, and return when it can be searched."""
        summary = restore_file(self._backend, Path(path))
        self._backend.finish([self._backend.call(observe.RETRY).job_id])
        return summary

    def forget(
        self,
        *,
        conversation_id: str | None = None,
        message_id: str | None = None,
        entry_id: str | None = None,
        all: bool = False,
    ) -> Forgotten:
        """Forget a message, a conversation, an entry, a fact or everything, and all made of it."""
        named = {"conversation_id": conversation_id, "message_id": message_id, "entry_id": entry_id}
        return forget_to_the_end(self._backend, parse(ForgetRequest, {**named, "all": all}))
