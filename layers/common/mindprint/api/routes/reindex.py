"""Rebuilding the search index."""

from mindprint.access.caller import Caller, Scope
from mindprint.api.operation import Operation
from mindprint.api.routes.observe import is_open
from mindprint.jobs.status import JobView
from mindprint.retrieval.reindex import start_reindex
from mindprint.services import Services
from mindprint.validation import NoFields


def _reindex(services: Services, caller: Caller, _: NoFields) -> JobView:
    """Rebuild the search index from the store, and embed everything with the present model."""
    return JobView(job_id=start_reindex(services, caller.principal), status="pending")


REINDEX = Operation("POST", "/reindex", Scope.ADMIN, NoFields, JobView, _reindex, is_open)
