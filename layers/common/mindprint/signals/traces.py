"""What became of each write, as the graph itself shows."""

from collections.abc import Sequence
from datetime import date

from mindprint.memory.signals.records import GraphItem, Trace
from mindprint.memory.text.terms import terms
from mindprint.runtime.partition import Partition
from mindprint.runtime.ports.signals import Graph, Node

# A rewording changes how a text opens: its subject, and its verb.
_OPENING_WORDS = 2


def settled(trace: Trace, graph: Graph, nodes: Sequence[Node], today: date) -> Trace:
    """A write that may still be under way is left until a later night."""
    is_open = trace.state in ("sending", "unknown")
    if is_open or trace.is_marked or trace.state in ("published", "retracted"):
        found = [node for node in nodes if is_written_as(trace, node)]
        if found and trace.state != "planned":
            is_public = any(node.is_active for node in found)
            return trace.but(state="published" if is_public else "retracted")
    if is_open and graph.is_idempotent:
        return trace.but(state="planned")
    if is_open:
        has_failed = trace.is_marked and graph.keeps_claims and trace.night < today
        return trace.but(state="put_off" if has_failed else "unknown")
    return trace


def is_written_as(trace: Trace, node: Node) -> bool:
    """Index may reword a text, so words are compared only where there is no id to go by."""
    if trace.is_marked or node.claim:
        return node.claim == trace.candidate.claim
    sent = terms(trace.candidate.text)
    gist = set(sent[_OPENING_WORDS:] if len(sent) > _OPENING_WORDS + 1 else sent[-2:])
    return node.kind == trace.candidate.kind and bool(gist) and gist.issubset(terms(node.text))


def retracted_claims(records: Partition) -> set[str]:
    return {each.candidate.claim for each in records.all(GraphItem) if each.retired_at} | {
        each.candidate.claim for each in records.all(Trace) if each.state == "retracted"
    }
