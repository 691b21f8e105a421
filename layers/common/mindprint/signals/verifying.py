"""Puts claims to the engine: what each is, whether it is a repeat, and whether it still holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from mindprint.memory.caller import Caller
from mindprint.memory.claims.claims import Claim
from mindprint.memory.claims.layout import Authority
from mindprint.memory.claims.naming import OwnNames
from mindprint.memory.claims.own_wording import accepted_wording, own_wording
from mindprint.memory.entries.records import Entry
from mindprint.memory.signals.reasons import Reason
from mindprint.memory.signals.records import Candidate, Kind
from mindprint.memory.signals.tasks import Remark, Verification, VerifyCandidate
from mindprint.memory.text.sentences import sentences
from mindprint.memory.text.wording import clip
from mindprint.retrieval.search import search as search_entries
from mindprint.runtime.services import Services
from mindprint.runtime.thresholds import thresholds_for
from mindprint.signals import guards
from mindprint.signals.files import Files
from mindprint.signals.labelling import Labelled, headings, label
from mindprint.signals.negative import Known, repeated
from mindprint.signals.search import Hit, Search
from mindprint.signals.sensitive import withheld

_LOOKED_AT, _NEAREST, _LATEST, _ENTRIES = 30, 6, 3, 2
_LONGEST_REMARK = 300


@dataclass(frozen=True)
class Verifier:
    services: Services
    principal: str
    person: OwnNames
    today: date
    search: Search
    files: Files

    @property
    def names(self) -> list[str]:
        return sorted(self.person.names)

    def label(self, claims: Sequence[Claim]) -> Iterator[Labelled]:
        by_agent = set(filter(self._is_by_agent, {each.file for each in claims}))
        return label(self.services.engine, self.names, claims, by_agent)

    def repeated(self, candidate: Candidate, known: Sequence[Known]) -> Reason | None:
        return repeated(candidate, known, self.names, self.services.engine, self.search)

    def verify(self, claim: Claim, kind: Kind, text: str) -> tuple[str, Reason | None]:
        """The wording to use, and what stands against publishing it."""
        paths = self.search.scope(text, Authority.CANONICAL, Authority.NOTE)
        hits = [
            hit
            for hit in self.search.nearest(text, paths, _LOOKED_AT)
            if hit.claim.id != claim.id and not _is_earlier(hit.claim, claim)
        ]
        following = self._following(claim)
        others = dict.fromkeys([*_worth_showing([hit.claim for hit in hits]), *following])
        remarks = [_remark(each, is_next=each in following) for each in others]
        reply = self._ask(claim, kind, text, [*remarks, *self._entries(text)])
        if reply.verdict != "holds":
            return text, Reason(reply.verdict)
        if guards.may_be_the_agents(claim, self.person) and self._is_by_agent(claim.file):
            return text, Reason.UNSURE
        if kind == "premise" and guards.is_passing(claim, self.today):
            return text, Reason.UNSURE
        if kind == "signal" and guards.is_old(claim, self.today) and not self._is_renewed(hits):
            return text, Reason.UNCLEAR
        return accepted_wording(reply.wording, text, self.names), None

    def verify_alone(self, answer: Claim, text: str) -> Reason | None:
        """The principal's own answer is newer than any file, so no remark can overtake it."""
        verdict = self._ask(answer, "signal", text, []).verdict
        return None if verdict == "holds" else Reason(verdict)

    def _ask(self, claim: Claim, kind: Kind, text: str, elsewhere: list[Remark]) -> Verification:
        return self.services.engine.run(
            VerifyCandidate(
                names=self.names,
                today=self.today.isoformat(),
                kind=kind,
                text=text,
                under=headings(claim),
                before=withheld(claim.before),
                quote=claim.labelled,
                after=withheld(claim.after),
                date=claim.written.isoformat() if claim.written else None,
                elsewhere=elsewhere,
            )
        )

    def _is_by_agent(self, path: str) -> bool:
        return path in self.files.stamps and self.person.is_described_in(self.files.page(path))

    def _following(self, claim: Claim) -> list[Claim]:
        """The next line may end it in words that are nothing like it."""
        return [each for each in self.files.page(claim.file).claims if each.line > claim.line][:1]

    def _is_renewed(self, hits: list[Hit]) -> bool:
        near = thresholds_for(self.services).duplicate
        again = (hit.claim for hit in hits if hit.similarity >= near)
        return any(each.written and not guards.is_old(each, self.today) for each in again)

    def _entries(self, text: str) -> list[Remark]:
        if not self.services.records(self.principal).first(Entry):
            return []
        found = search_entries(self.services, Caller(self.principal), text, _ENTRIES).entries
        return [
            Remark(
                text=clip(each.entry.wording.position, _LONGEST_REMARK),
                date=each.entry.time.date().isoformat(),
                source="entry",
                private=each.entry.lead.private,
            )
            for each in found
        ]


def _is_earlier(other: Claim, claim: Claim) -> bool:
    if (other.file, other.line) == (claim.file, claim.line) and other.sentence in claim.before:
        return True
    if other.private or not (other.written and claim.written):
        return False
    return other.written < claim.written


def _worth_showing(nearest: list[Claim]) -> list[Claim]:
    """An ending is worded less like a want than its many repeats are, but it comes after them."""
    rest = nearest[_NEAREST:]
    latest = sorted(rest, key=lambda each: (each.written or date.min, each.line))[-_LATEST:]
    return [*nearest[:_NEAREST], *latest, *[each for each in rest if each.private][:_LATEST]]


def _remark(claim: Claim, *, is_next: bool) -> Remark:
    text = " ".join([own_wording(claim), *sentences(claim.after.lstrip(";,.— "))[:1]])
    return Remark(
        text=clip(withheld(text), _LONGEST_REMARK),
        date=claim.written.isoformat() if claim.written else None,
        source="memory" if claim.authority is Authority.CANONICAL else "note",
        private=claim.private,
        is_next=is_next,
    )
