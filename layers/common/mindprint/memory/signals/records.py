"""What the pass keeps. All but the enrolment lives in the principal's partition."""

from datetime import date, datetime
from typing import Literal

from mindprint.memory.record import Record, Value
from mindprint.memory.signals.reasons import Reason

Kind = Literal["premise", "signal"]
GraphName = Literal["builtin", "index"]
BUILTIN: Literal["builtin"] = "builtin"


class Candidate(Value):
    claim: str
    """The id of the claim that it came from."""
    kind: Kind
    text: str
    quote: str
    file: str
    line: int
    answer: str | None = None
    """The principal's answer, if that and not the file is what grounds it."""


class Inquiry(Candidate):
    """A candidate that the principal is asked about. Its `claim` is the question's key."""

    doubt: Reason | None = None
    feedback: str = ""
    """What the graph said, if it was the graph that found it vague."""


class Rejection(Value):
    text: str
    code: Reason
    file: str | None = None
    line: int | None = None


class Skip(Value):
    file: str
    reason: str


class Trace(Record):
    """One write, from its plan to its outcome. It outlives the node, so nothing comes back."""

    kind = "signal_trace"

    candidate: Candidate
    graph: str
    night: date
    state: Literal[
        "planned", "sending", "published", "retracted", "vague", "declined", "put_off", "unknown"
    ]
    is_marked: bool = False
    """Whether it was sent with its claim's id, so that a list without that id proves it failed."""
    feedback: str = ""


class Night(Record):
    """The run-date record. Once `is_planned`, a second attempt finishes the plan and makes none."""

    kind = "signal_night"

    day: date
    status: Literal["running", "ran", "failed", "skipped"] = "running"
    graph: str = BUILTIN
    reason: str | None = None
    is_planned: bool = False
    published: list[Candidate] = []
    asked: list[Inquiry] = []
    rejected: list[Rejection] = []
    skipped: list[Skip] = []
    warnings: list[str] = []
    copy_age_hours: float | None = None

    @staticmethod
    def id_of(day: date) -> str:
        """Sorts the newest first."""
        return f"{date.max.toordinal() - day.toordinal():07d}"


class Lease(Record):
    """One pass at a time for a principal. Each of its commits checks that it still holds this."""

    kind = "signal_lease"

    id: str = "lease"
    token: str
    until: datetime
    machine: str | None
    process: int


class Label(Value):
    kind: Literal["premise", "signal", "unclear"]
    confidence: float
    doubt: Reason | None = None
    """Why it needs their yes, if the engine has found that it does."""
    needs_heading: bool = False


class ClaimCache(Record):
    """A cache of the engine's verdicts, by claim id, so that a claim is paid for once."""

    kind = "signal_reading"

    id: str = "reading"
    basis: str = ""
    """The engine, graph and name that the verdicts hold for."""
    labels: dict[str, Label | None] = {}
    settled: dict[str, Reason] = {}
    """Refusals that stand until the claim changes: asking nightly would get a yes in the end."""
    reported: list[str] = []
    explored: str | None = None
    """A digest of the latest notes when they were last searched for wants."""
    leads: list[tuple[str, str]] = []
    """The file and the id of each claim that this search found."""


class VectorPage(Record):
    """A cache of some of one file's vectors. It holds no text."""

    kind = "signal_vectors"

    path: str
    stamp: str
    model: str
    texts: list[str]
    """A digest for each row."""
    data: str
    """Little-endian float16, in base64."""


class GraphItem(Record):
    """A premise or a signal in the built-in graph."""

    kind = "graph_item"

    candidate: Candidate
    created_at: datetime
    retired_at: datetime | None = None


class FreshnessReview(Record):
    """The freshness task's week, and the signal that it chose to ask about."""

    kind = "signal_review"

    question: str
    node: str
    text: str


class Enrolment(Record):
    """In a list of the service's own, so that nothing restored can name a folder or an address."""

    kind = "workspace"

    folder: str | None = None
    """None for a synced copy."""
    graph: GraphName = BUILTIN
    index_url: str | None = None
    network: str | None = None
    synced_at: datetime | None = None
    skipped_at_sync: list[Skip] = []
