"""Pruning and merging patterns."""

from collections import Counter
from datetime import datetime

from pydantic import BaseModel, Field

from mindprint.entrypoints.api.operation import Operation, PageRequest
from mindprint.learning.merge.history import Action, Named, merge_history
from mindprint.learning.merge.run import merge
from mindprint.learning.patterns.prune import expired_patterns, prune
from mindprint.memory.caller import Caller, Scope
from mindprint.memory.validation import Request, UtcTime
from mindprint.runtime.services import Services

# An HTTP API call ends at 30 s. This leaves the rest to a model call that is under way.
MERGE_SECONDS = 12.0


class PruneRequest(Request):
    now: UtcTime | None = Field(default=None, description="Prune as if it were this time.")
    dry_run: bool = False


class PruneResult(BaseModel):
    dry_run: bool
    count: int
    pruned: list[Named] = Field(description="Empty for a key without `private`.")


class MergeRequest(Request):
    dry_run: bool = False


class StepView(BaseModel):
    id: str
    time: datetime
    action: Action
    pattern: Named
    into: Named | None
    reason: str


class MergeResult(BaseModel):
    dry_run: bool
    done: bool = Field(description="If false, make the same call again to carry on.")
    counts: dict[str, int] = Field(description="The number of steps, by action.")
    steps: list[StepView] = Field(description="Empty for a key without `private`.")
    warnings: list[str]

    def then(self, later: "MergeResult") -> "MergeResult":
        """This call and the one that carried on from it, as one."""
        return MergeResult(
            dry_run=self.dry_run,
            done=later.done,
            counts=Counter(self.counts) + Counter(later.counts),
            steps=self.steps + later.steps,
            warnings=list(dict.fromkeys(self.warnings + later.warnings)),
        )


class MergeHistory(BaseModel):
    steps: list[StepView]
    next: str | None = None


def _prune(services: Services, caller: Caller, request: PruneRequest) -> PruneResult:
    """Delete the provisional patterns that are still unconfirmed after seven days."""
    find = expired_patterns if request.dry_run else prune
    gone = find(services, caller.principal, request.now or services.clock())
    named = [Named(slug=each.slug, template=each.template) for each in gone if caller.sees_private]
    return PruneResult(dry_run=request.dry_run, count=len(gone), pruned=named)


def _merge(services: Services, caller: Caller, request: MergeRequest) -> MergeResult:
    """Join patterns that are one move, delete style, and park what is over the cap.

    A long merge answers 202 with `done: false`. A dry run gives its plan when it is done.
    """
    merged = merge(services, caller.principal, dry_run=request.dry_run, seconds=MERGE_SECONDS)
    return MergeResult(
        dry_run=request.dry_run,
        done=merged.done,
        counts=Counter[str](each.action for each in merged.steps),
        steps=[StepView(**dict(each)) for each in merged.steps if caller.sees_private],
        warnings=merged.warnings,
    )


def _history(services: Services, caller: Caller, request: PageRequest) -> MergeHistory:
    """What merges have done and why, oldest first. It also needs the `private` scope."""
    caller.require(Scope.PRIVATE)
    steps, cursor = request.page(merge_history(services, caller.principal), lambda each: each.id)
    return MergeHistory(steps=[StepView(**dict(each)) for each in steps], next=cursor)


PRUNE = Operation("POST", "/prune", Scope.ADMIN, _prune)
MERGE = Operation("POST", "/merge", Scope.ADMIN, _merge, lambda reply: not reply.done)
MERGES = Operation("GET", "/merges", Scope.ADMIN, _history)
