"""The nightly pass, the built-in graph and the workspace. No request names a folder."""

from datetime import date as Date
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from mindprint.answers.settled_facts import update_settled_facts
from mindprint.entrypoints.api.operation import Operation, PageRequest
from mindprint.memory.caller import Caller, Scope
from mindprint.memory.signals.records import Enrolment, GraphItem, Night, Skip
from mindprint.memory.validation import NoFields, Request, UtcTime
from mindprint.runtime.services import Services
from mindprint.signals.builtin_graph import BuiltinRetirer
from mindprint.signals.copies import change_copy, copied_files, finish_sync
from mindprint.signals.enrolment import GraphChoice, enrol, enrolment_of, withdraw
from mindprint.signals.freshness import Freshness, check_freshness
from mindprint.signals.night import run_night
from mindprint.signals.traces import retracted_claims
from mindprint.signals.views import (
    GraphNode,
    NightResult,
    as_seen,
    node_view,
    result_of,
    without_retracted,
)

FILES_A_CALL = 100
SKIPS_A_CALL = 50


class GraphView(BaseModel):
    premises: list[GraphNode]
    signals: list[GraphNode]
    next: str | None = None


class NodeRequest(Request):
    id: str = Field(min_length=1, max_length=100)


class Retracted(BaseModel):
    id: str
    retired: bool = True


class NightsRequest(PageRequest):
    date: Date | None = None
    limit: int = Field(default=30, ge=1, le=1000)


class NightList(BaseModel):
    nights: list[NightResult]
    next: str | None = None


class FreshnessRequest(Request):
    now: UtcTime | None = None


class PassRequest(FreshnessRequest):
    dry_run: bool = False


class WorkspaceView(BaseModel):
    principal: str
    source: Literal["folder", "copy"]
    folder: str | None
    graph: str
    index_url: str | None
    network: str | None
    synced_at: datetime | None

    @classmethod
    def of(cls, enrolment: Enrolment) -> "WorkspaceView":
        source: Literal["folder", "copy"] = "folder" if enrolment.folder else "copy"
        return cls(principal=enrolment.id, source=source, **enrolment.model_dump())


class WorkspaceList(BaseModel):
    workspaces: list[WorkspaceView]
    next: str | None = None


class Removed(BaseModel):
    removed: bool


class CopiedFile(BaseModel):
    path: str
    md5: str


class FileList(BaseModel):
    files: list[CopiedFile]
    next: str | None = None


class FileChange(Request):
    path: str = Field(max_length=240)
    text: str | None = Field(description="Null deletes the file.")


class SkippedFile(Request):
    file: str = Field(max_length=300)
    reason: str = Field(max_length=200)


class SyncRequest(Request):
    files: list[FileChange] = Field(default=[], max_length=FILES_A_CALL)
    skipped: list[SkippedFile] = Field(default=[], max_length=SKIPS_A_CALL)
    complete: bool = Field(default=True, description="False if more calls follow.")


class Synced(BaseModel):
    uploaded: int = 0
    deleted: int = 0
    skipped: list[Skip] = []


def _graph(services: Services, caller: Caller, request: PageRequest) -> GraphView:
    """The built-in graph's premises and signals, in order of id."""
    stored = services.records(caller.principal).all(GraphItem, after=request.after)
    found = (item for item in stored if not item.retired_at)
    items, cursor = request.page(found, lambda item: item.id)
    return GraphView(
        premises=[node_view(item, caller) for item in items if item.candidate.kind == "premise"],
        signals=[node_view(item, caller) for item in items if item.candidate.kind == "signal"],
        next=cursor,
    )


def _retract(services: Services, caller: Caller, request: NodeRequest) -> Retracted:
    """Take a premise or a signal off the built-in graph. It is not published again."""
    BuiltinRetirer(services, caller.principal).retire(request.id)
    update_settled_facts(services, caller.principal)
    return Retracted(id=request.id)


def _nights(services: Services, caller: Caller, request: NightsRequest) -> NightList:
    """What each night published, asked and refused, and why. Newest first."""
    records = services.records(caller.principal)
    found = records.page(
        Night,
        limit=request.limit + 1,
        prefix=Night.id_of(request.date) if request.date else "",
        after=request.after,
    )
    nights, cursor = request.page(found, lambda night: night.id)
    retracted = retracted_claims(records)
    results = (result_of(without_retracted(night, retracted)) for night in nights)
    return NightList(nights=[as_seen(each, caller) for each in results], next=cursor)


def _memory_signal(services: Services, caller: Caller, request: PassRequest) -> NightResult:
    """Run the nightly pass on the enrolled workspace."""
    now = request.now or services.clock()
    return as_seen(run_night(services, caller.principal, now, dry_run=request.dry_run), caller)


def _freshness(services: Services, caller: Caller, request: FreshnessRequest) -> Freshness:
    """Retire the signals that the principal has said no to, and ask about one old one."""
    return check_freshness(services, caller.principal, request.now or services.clock())


def _workspace(services: Services, caller: Caller, _: NoFields) -> WorkspaceList:
    """The principal's enrolment, if they have one. It never holds the key."""
    found = enrolment_of(services, caller.principal)
    return WorkspaceList(workspaces=[WorkspaceView.of(found)] if found else [])


def _enrol(services: Services, caller: Caller, request: GraphChoice) -> WorkspaceView:
    """Opt in to the schedule, with a workspace that is kept fresh by syncing."""
    request.require_public_address()
    return WorkspaceView.of(enrol(services, caller.principal, request))


def _withdraw(services: Services, caller: Caller, _: NoFields) -> Removed:
    """Leave the schedule, and delete the copy and the key. What was published stays."""
    return Removed(removed=withdraw(services, caller.principal))


def _files(services: Services, caller: Caller, request: PageRequest) -> FileList:
    """The files of the synced copy, in order of path."""
    caller.require(Scope.PRIVATE)
    held = sorted(copied_files(services, caller.principal).items())
    files, cursor = request.page([CopiedFile(path=p, md5=m) for p, m in held], lambda f: f.path)
    return FileList(files=files, next=cursor)


def _sync(services: Services, caller: Caller, request: SyncRequest) -> Synced:
    """Change the synced copy."""
    caller.require(Scope.PRIVATE)
    changes = {each.path: each.text for each in request.files}
    skipped = [Skip(file=each.file, reason=each.reason) for each in request.skipped]
    change_copy(services, caller.principal, changes)
    if request.complete:
        finish_sync(services, caller.principal, skipped)
    deleted = sum(text is None for text in changes.values())
    return Synced(uploaded=len(changes) - deleted, deleted=deleted, skipped=skipped)


GRAPH = Operation("GET", "/graph", Scope.READ, _graph)
RETRACT = Operation("DELETE", "/graph/{id}", Scope.ADMIN, _retract)
NIGHTS = Operation("GET", "/nights", Scope.READ, _nights)
MEMORY_SIGNAL = Operation("POST", "/memory-signal", Scope.ADMIN, _memory_signal)
FRESHNESS = Operation("POST", "/freshness", Scope.ADMIN, _freshness)
WORKSPACE = Operation("GET", "/workspace", Scope.WRITE, _workspace)
ENROL = Operation("POST", "/workspace", Scope.ADMIN, _enrol)
WITHDRAW = Operation("DELETE", "/workspace", Scope.ADMIN, _withdraw)
FILES = Operation("GET", "/workspace/files", Scope.WRITE, _files)
SYNC = Operation("POST", "/workspace/sync", Scope.WRITE, _sync)
