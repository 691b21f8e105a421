"""Lays out entries, facts and patterns, with their corrections, for a terminal."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel
from rich.console import RenderableType
from rich.text import Text

from mindprint.entrypoints.cli.output import counted, heading, indented, plain
from mindprint.memory.entries.views import EntryView, FactView
from mindprint.memory.patterns.views import PatternView, status_label
from mindprint.memory.text.wording import clip, one_line
from mindprint.ownership.review.listing import Profile
from mindprint.ownership.review.views import (
    EntryDetail,
    FactDetail,
    PatternDetail,
    ReviewedEntry,
    ReviewedFact,
    ReviewedPattern,
)
from mindprint.retrieval.views import FittedVariant

Reviewed = ReviewedEntry | ReviewedFact | ReviewedPattern
_SHOWN_QUOTES = 2
_SOURCES = {"probe": "from a confirmed probe", "premise": "a published premise"}
_TEAM = {"other_wording": "teammates see other wording", "nothing": "teammates do not see it"}


def render_entry(entry: EntryView) -> Iterator[RenderableType]:
    yield plain(entry.position, "bold")
    if entry.reasoning:
        yield _labelled("Why", entry.reasoning)
    notes = [
        entry.id,
        entry.type,
        entry.reasoning_pattern,
        "supplied, with no quote" if entry.supplied else None,
        f"superseded by {entry.superseded_by}" if entry.superseded_by else None,
    ]
    yield from _footing(entry, "message", notes)


def render_fact(fact: FactView) -> Iterator[RenderableType]:
    yield plain(fact.text, "bold")
    notes = [fact.id, f"since {fact.since:%Y-%m-%d}", _SOURCES.get(fact.source)]
    yield from _footing(fact, fact.source, notes)


def render_question(question: str | None) -> Iterator[RenderableType]:
    if question:
        yield _labelled("In reply to", f"“{clip(question, 200)}”")


def _footing(
    item: EntryView | FactView, source: str, notes: list[str | None]
) -> Iterator[RenderableType]:
    yield from render_question(item.question)
    for evidence in item.evidence[:_SHOWN_QUOTES]:
        said = f"“{clip(one_line(evidence.quote), 400)}” " if evidence.quote else ""
        place = f"({evidence.time:%Y-%m-%d}, {source} {evidence.message_id})"
        yield indented(said + place, "italic dim")
    for earlier in item.replaced:
        yield _labelled("Replaced", f"{clip(earlier.text, 200)} ({earlier.time:%Y-%m-%d})")
    notes = [*notes, "their correction" if item.reworded else None]
    yield indented(" · ".join(filter(None, notes)), "dim")
    yield ""


def _labelled(label: str, text: str) -> RenderableType:
    return indented(Text.assemble((f"{label}: ", "cyan"), plain(text)))


def render_pattern(pattern: PatternView) -> Iterator[RenderableType]:
    yield plain(pattern.template, "bold")
    support = counted(pattern.observation_count, "source")
    yield indented(f"{pattern.slug} · {status_label(pattern.status)} · {support}", "dim")
    for variant in pattern.variants:
        setting = ", ".join(filter(None, (variant.scope, variant.department, variant.context)))
        fits = " (fits the asker)" if isinstance(variant, FittedVariant) and variant.fits else ""
        lead = plain(f"But {f'for {setting}' if setting else 'sometimes'}{fits}: ", "cyan")
        yield indented(lead + plain(variant.template))
    yield ""


class Preview(BaseModel):
    entries: list[ReviewedEntry]
    facts: list[ReviewedFact]
    patterns: list[ReviewedPattern]
    voice: str


def render_reviewed(item: Reviewed) -> Iterator[RenderableType]:
    if isinstance(item, ReviewedPattern):
        lines = render_pattern(item)
    else:
        lines = render_entry(item) if isinstance(item, ReviewedEntry) else render_fact(item)
    yield from (line for line in lines if line != "")
    marks = [
        item.ruling and f"{item.ruling} by the principal",
        "in their own words" if item.reworded and isinstance(item, ReviewedPattern) else None,
        item.sharing,
        _TEAM.get(item.team_sees),
    ]
    if any(marks):
        yield indented(" · ".join(filter(None, marks)), "magenta")
    yield ""


def render_entry_detail(detail: EntryDetail | FactDetail) -> Iterator[RenderableType]:
    yield from render_reviewed(detail)
    yield from _section("History, oldest first", detail.history)


def render_pattern_detail(detail: PatternDetail) -> Iterator[RenderableType]:
    yield from render_reviewed(detail)
    yield from _section("What it rests on, oldest first", detail.entries)


def render_preview(preview: Preview) -> Iterator[RenderableType]:
    yield from _section("Patterns that a teammate sees", preview.patterns)
    yield from _section("Entries that a teammate sees", preview.entries)
    if not preview.entries:
        yield "A teammate sees no entries. `mindprint share --entry ID` shares one.\n"
    yield from _section("Facts that a teammate sees", preview.facts)
    yield heading("Voice")
    yield preview.voice or "A teammate sees no voice profile."


def render_profile(profile: Profile) -> Iterator[RenderableType]:
    if not (profile.facts or profile.patterns or profile.voice):
        yield "No profile yet. `mindprint observe FILE` learns from messages."
    yield from _section("Facts", profile.facts)
    if profile.has_more_facts:
        yield "`mindprint facts` lists the rest.\n"
    yield from _section("How they reason", profile.patterns)
    if profile.voice:
        yield heading("Voice")
        yield profile.voice


def _section(title: str, items: Sequence[Reviewed]) -> Iterator[RenderableType]:
    if items:
        yield heading(title)
    for item in items:
        yield from render_reviewed(item)
