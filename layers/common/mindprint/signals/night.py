"""One principal's night: take the lease, read, save a plan, carry it out.

A crash before the plan is saved has written nothing. After it, the next attempt finishes that plan
and makes no other. A write is marked before it is sent, and goes again only if
the graph shows that it failed.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from mindprint.answers.settled_facts import update_settled_facts
from mindprint.errors import MindprintError, Unavailable
from mindprint.memory.record import digest
from mindprint.memory.signals import rules
from mindprint.memory.signals.reasons import Reason
from mindprint.memory.signals.records import BUILTIN, Enrolment, Kind, Night, Rejection, Skip, Trace
from mindprint.memory.text.wording import clip, one_line
from mindprint.runtime.ports.signals import Graph, Node, Workspace
from mindprint.runtime.services import Services
from mindprint.signals.asking import ask_about, take_back_questions, tonights_questions
from mindprint.signals.builtin_graph import BuiltinGraph
from mindprint.signals.copies import SyncedCopy
from mindprint.signals.deciding import decide
from mindprint.signals.enrolment import enrolment_of, graphs_of
from mindprint.signals.files import Files
from mindprint.signals.lease import HeldLease, LeaseLost, take_lease
from mindprint.signals.plan import Plan
from mindprint.signals.traces import retracted_claims, settled
from mindprint.signals.views import NightResult, rejection_of, result_of, without_retracted

_MOST_REJECTIONS, _MOST_SKIPS = 150, 50
_LONGEST_REMARK = 500
_NO_PREMISES = "This Index takes no premises, so they go to the built-in graph."
_EARLIER_JOB = "An earlier job has already run today, says memory/heartbeat-state.json."


def run_night(
    services: Services,
    principal: str,
    now: datetime,
    *,
    folder: str | None = None,
    dry_run: bool = False,
) -> NightResult:
    """On `folder`, or else on the enrolled workspace. A folder never comes from a request."""
    day, records = rules.pacific_day(now), services.records(principal)
    enrolment = enrolment_of(services, principal)
    fresh = Night(id=Night.id_of(day), day=day, graph=enrolment.graph if enrolment else BUILTIN)
    if not (folder or enrolment):
        return result_of(fresh.but(status="skipped", reason="No workspace is enrolled."))
    source = (enrolment or Enrolment(id=principal)).but(**({"folder": folder} if folder else {}))
    if dry_run:
        return _Pass(services, principal, source, now, fresh).preview()
    if (known := records.get(Night, fresh.id)) and known.status == "ran":
        return result_of(fresh, "already_ran")
    if not (held := take_lease(services, principal)):
        return _in_progress(fresh, is_tonight=True)
    try:
        known = records.get(Night, fresh.id)
        if known and known.status == "ran":
            return result_of(fresh, "already_ran")
        night = known if known and known.is_planned else fresh
        result = _Pass(services, principal, source, now, night).run(held)
        update_settled_facts(services, principal)
        return result
    except LeaseLost:
        return _in_progress(fresh, is_tonight=False)
    finally:
        with suppress(Unavailable):
            held.release()


def _in_progress(night: Night, *, is_tonight: bool) -> NightResult:
    reason = "Another run is at work." if is_tonight else "Another run has taken over."
    result = result_of(night.but(reason=reason), "already_ran" if is_tonight else "failed")
    return result.model_copy(update={"in_progress": True})


@dataclass
class _Pass:
    services: Services
    principal: str
    source: Enrolment
    now: datetime
    night: Night

    def run(self, held: HeldLease) -> NightResult:
        self._change(status="running", reason=None)
        held.commit(held.records.overwrite(self.night))
        try:
            self._work(held)
        except LeaseLost:
            raise
        except MindprintError as error:
            self._change(status="failed", reason=str(error))
        except Exception as error:
            self._change(status="failed", reason=f"The pass failed with {type(error).__name__}.")
            held.commit(held.records.overwrite(self.night))
            raise
        held.commit(held.records.overwrite(self.night))
        night = without_retracted(self.night, retracted_claims(held.records))
        return result_of(night, "already_ran" if self.night.reason == _EARLIER_JOB else None)

    def preview(self) -> NightResult:
        try:
            if files := self._files():
                graphs = graphs_of(self.services, self.source)
                plan = self._decide(
                    files, graphs, self._read(graphs), lambda *_: None, explain=True
                )
                self._change(status="ran", published=plan.writes, rejected=plan.rejected)
                stored = self.services.records(self.principal).get(Night, self.night.id)
                if (stored and stored.is_planned) or self._was_run_by_earlier_job(files):
                    self._warn("This day has had its run, so this is what the next would do.")
        except MindprintError as error:
            self._change(status="failed", reason=str(error))
        return result_of(self.night).model_copy(update={"dry_run": True})

    def _work(self, held: HeldLease) -> None:
        if not (files := self._files()):
            return
        if not self.night.is_planned and self._was_run_by_earlier_job(files):
            self._change(status="ran", reason=_EARLIER_JOB)
            return
        graphs = graphs_of(self.services, self.source)
        nodes = self._read(graphs)
        self._settle(held, graphs, nodes, files)
        if not self.night.is_planned:
            take_back_questions(self.services, self.principal, files)
            plan = self._decide(files, graphs, nodes, held.commit, explain=False)
            traces = [
                Trace(
                    id=digest(graphs[each.kind].address, each.claim),
                    candidate=each,
                    graph=graphs[each.kind].address,
                    night=self.night.day,
                    state="planned",
                )
                for each in plan.writes
            ]
            planned = self.night.but(is_planned=True)
            try:
                held.commit(*map(held.records.overwrite, [planned, *traces]))
            finally:  # If the store's answer was lost, only the store knows whether it is saved.
                self.night = held.records.get(Night, planned.id) or self.night
        for trace in sorted(held.records.all(Trace), key=lambda each: each.candidate.line):
            if trace.state == "planned":
                self._send(held, graphs[trace.candidate.kind], trace)
        self._change(asked=tonights_questions(self.services, self.principal, files, self.night))
        for asked in self.night.asked:
            held.commit(held.records.overwrite(self.night))  # Raises if the lease is lost.
            ask_about(self.services, self.principal, asked)
        self._change(status="ran")

    def _files(self) -> Files | None:
        workspace: Workspace
        if self.source.folder:
            workspace = self.services.open_folder(self.source.folder)
        elif self.source.synced_at:
            workspace = SyncedCopy(self.services.copies(), self.source)
            age = self.now - self.source.synced_at
            self._change(copy_age_hours=round(max(age.total_seconds(), 0) / 3600, 1))
            if age > rules.STALE_COPY:
                self._warn(f"The copy is {age.days} days old. Run `mindprint workspace sync`.")
        else:
            self._change(status="skipped", reason="The workspace has never been synced.")
            return None
        return Files(workspace)

    def _read(self, graphs: dict[Kind, Graph]) -> list[Node]:
        """Of the built-in graph, what was retracted counts wherever they publish now."""
        built_in = BuiltinGraph(self.services, self.principal).read()
        outside = [] if graphs["signal"].name == BUILTIN else graphs["signal"].read()
        return outside + [n for n in built_in if graphs[n.kind].name == BUILTIN or not n.is_active]

    def _was_run_by_earlier_job(self, files: Files) -> bool:
        return files.earlier_job.last_run == self.night.day.isoformat()

    def _decide(
        self,
        files: Files,
        graphs: dict[Kind, Graph],
        nodes: list[Node],
        save: Callable[..., None],
        explain: bool,
    ) -> Plan:
        day, addresses = self.night.day, {kind: each.address for kind, each in graphs.items()}
        plan = decide(self.services, self.principal, files, addresses, nodes, day, save, explain)
        if any(graphs[each.kind].name != self.night.graph for each in plan.writes):
            self._warn(_NO_PREMISES)
        skipped = [Skip(file=file, reason=why) for file, why in sorted(files.skipped.items())]
        rejected = sorted(plan.rejected, key=lambda each: each.code is Reason.OVER_CAP)
        self._change(
            asked=plan.questions,
            rejected=rejected[:_MOST_REJECTIONS],
            skipped=skipped[:_MOST_SKIPS],
        )
        if (more := len(rejected) - _MOST_REJECTIONS) > 0 and not explain:
            self._warn(f"{more} more were passed over. A dry run lists them all.")
        return plan

    def _settle(
        self, held: HeldLease, graphs: dict[Kind, Graph], nodes: list[Node], files: Files
    ) -> None:
        """A plan holds for its own night and graph, and while its claims still stand."""
        for stored in list(held.records.all(Trace)):
            graph = graphs[stored.candidate.kind]
            is_here = stored.graph == graph.address
            trace = settled(stored, graph, nodes, self.night.day) if is_here else stored
            stands = is_here and trace.night == self.night.day and files.holds(trace.candidate)
            if trace.state == "planned" and not stands:
                held.commit(held.records.discard(trace.key))
            elif trace != stored:
                self._record(held, trace)

    def _send(self, held: HeldLease, graph: Graph, planned: Trace) -> None:
        trace = planned.but(state="sending", is_marked=graph.keeps_claims)
        self._record(held, trace)
        try:
            added = graph.add(trace.candidate)
        except Unavailable:
            self._record(held, planned)
            raise
        trace, remark = (
            trace.but(state=added.outcome),
            clip(one_line(added.remark), _LONGEST_REMARK),
        )
        if added.outcome == "unknown":
            with suppress(Unavailable):
                trace = settled(trace, graph, graph.read(), self.night.day)
        if added.outcome == "vague":
            trace = trace.but(feedback=remark)
        elif remark:
            self._warn(f"Index answered with the error {remark}.")
        self._record(held, trace)

    def _record(self, held: HeldLease, trace: Trace) -> None:
        candidate, is_tonight = trace.candidate, trace.night == self.night.day
        is_new = candidate not in self.night.published
        if is_tonight and is_new and trace.state not in ("planned", "sending"):
            rejected = [each for each in self.night.rejected if not _is_doubt_about(each, trace)]
            if trace.state == "published":
                self._change(published=[*self.night.published, candidate], rejected=rejected)
            else:
                self._change(rejected=[rejection_of(candidate, Reason(trace.state)), *rejected])
        try:
            held.commit(held.records.overwrite(trace), held.records.overwrite(self.night))
        finally:
            self.night = held.records.get(Night, self.night.id) or self.night

    def _change(self, **changes: object) -> None:
        self.night = self.night.but(**changes)

    def _warn(self, warning: str) -> None:
        self._change(warnings=list(dict.fromkeys([*self.night.warnings, warning])))


def _is_doubt_about(rejection: Rejection, trace: Trace) -> bool:
    return rejection.code is Reason.UNKNOWN and rejection.text == trace.candidate.text
