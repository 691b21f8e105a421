"""Plans which of the files' claims are written, and which are asked about.

Verdicts are kept by claim, and nothing is embedded or asked until a claim needs it. So with
unchanged files and nothing left over, no model is called.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date

from mindprint.memory.claims.claims import MAX_CLAIMS, Claim
from mindprint.memory.claims.layout import Authority
from mindprint.memory.claims.own_wording import own_wording
from mindprint.memory.record import digest
from mindprint.memory.signals import rules
from mindprint.memory.signals.reasons import Reason
from mindprint.memory.signals.records import Candidate, ClaimCache, Inquiry, Kind, Label
from mindprint.memory.text.date_parser import first_day
from mindprint.signals import guards
from mindprint.signals.negative import Known
from mindprint.signals.plan import Plan
from mindprint.signals.search import LATEST_NOTES
from mindprint.signals.verifying import Verifier

_WANTS = "wants to find or meet someone, is looking for help, needs an introduction"
# One call's worth of lines.
_LEADS = 30
# Bounds a night's model calls. The rest wait, and those refused are not looked at again.
_MOST_EXAMINED = 40
_NEEDS_A_YES = (Reason.UNCLEAR, Reason.UNSURE, Reason.SENSITIVE, Reason.NO_AUTHORITY)


@dataclass(frozen=True)
class Nominee:
    claim: Claim
    label: Label
    doubt: Reason | None
    """What makes it a question and not a write."""

    @property
    def kind(self) -> Kind:
        return "premise" if self.label.kind == "premise" else "signal"

    @property
    def text(self) -> str:
        return own_wording(self.claim, self.label.needs_heading)


class ClaimPlanner:
    """With `explain`, every claim that is passed over is listed, and not only the new ones."""

    def __init__(
        self,
        plan: Plan,
        verifier: Verifier,
        cache: ClaimCache,
        save: Callable[[ClaimCache], None],
        explain: bool,
    ) -> None:
        self._plan, self._verifier, self._save, self._explain = plan, verifier, save, explain
        self._files, self._search, self._today = verifier.files, verifier.search, verifier.today
        self._cache, self._labels, self.settled = cache, dict(cache.labels), dict(cache.settled)
        self._was_reported, self._reported = set(cache.reported), set[str]()

    def nominate(self) -> list[Nominee]:
        anchors = [claim for page in self._files.canonical for claim in page.claims][:MAX_CLAIMS]
        claims = {claim.id: claim for claim in (*anchors, *self._leads())}
        self._labels = {k: v for k, v in self._labels.items() if k in claims}
        kept = claims.keys() | {each.subject for each in self._plan.earlier_questions}
        self.settled = {k: v for k, v in self.settled.items() if k in kept}
        open_claims = list(self._open(claims.values()))
        for found in self._verifier.label([c for c in open_claims if c.id not in self._labels]):
            self._labels |= found.labels
            self.settled |= found.refused
            for quote in found.invented:
                self._plan.reject(quote, Reason.NO_QUOTE)
            self._keep()
        return list(self._nominees(open_claims))

    def choose(self, nominees: list[Nominee], put_off: Mapping[str, date]) -> None:
        """`put_off` gives the night on which the graph could not take a claim."""
        examined, waiting = 0, list[Known]()
        for each in self._ranked(nominees, put_off):
            has_room = self._plan.may_ask if each.doubt else self._plan.may_write
            if has_room(each.kind) and examined < _MOST_EXAMINED:
                examined += 1
                self._examine(each, waiting if each.doubt else [])
                continue
            self._refuse(each.claim, each.doubt or Reason.OVER_CAP, each.text)
            if not each.doubt:
                waiting.append(Known(each.kind, each.text, Reason.OVER_CAP))
        self._keep(reported=sorted(self._reported))

    def _leads(self) -> list[Claim]:
        """Wants in the latest notes. They can become questions, and nothing more."""
        latest = self._files.newest(Authority.NOTE)[:LATEST_NOTES]
        explored = digest([claim.id for path in latest for claim in self._files.page(path).claims])
        if explored != self._cache.explored:
            paths = [p for p in self._search.scope(_WANTS, Authority.NOTE) if self._is_recent(p)]
            hits = self._search.nearest(_WANTS, paths, _LEADS)
            leads = [(hit.claim.file, hit.claim.id) for hit in hits]
            self._cache = self._cache.but(explored=explored, leads=leads)
        return [
            claim
            for path, claim_id in self._cache.leads
            if path in self._files.stamps and self._is_recent(path)
            for claim in self._files.page(path).claims
            if claim.id == claim_id
        ]

    def _open(self, claims: Iterable[Claim]) -> Iterator[Claim]:
        """Those that no earlier night has dealt with, and that code does not rule out."""
        done = {each.candidate.claim: Reason.DUPLICATE for each in self._plan.earlier_writes}
        done |= {each.subject: Reason.ASKED for each in self._plan.earlier_questions} | self.settled
        for claim in claims:
            if claim.id in done:
                self._mention(claim, done[claim.id])
            elif reason := guards.refusal(claim, self._today):
                self._refuse(claim, reason)
            else:
                yield claim

    def _nominees(self, claims: list[Claim]) -> Iterator[Nominee]:
        for claim in claims:
            if claim.id in self.settled:
                self._refuse(claim, self.settled[claim.id])
            elif not (found := self._labels[claim.id]):
                self._mention(claim, Reason.NOT_A_CANDIDATE)
            elif found.kind == "premise" and claim.authority is not Authority.CANONICAL:
                self._refuse(claim, Reason.NO_AUTHORITY)
            elif found.kind != "premise" and guards.is_past_its_time(claim, self._today):
                self._refuse(claim, Reason.EXPIRED)
            else:
                doubt = guards.doubt(claim, self._verifier.person, is_want=found.kind != "premise")
                vague = Reason.UNCLEAR if found.kind == "unclear" else None
                yield Nominee(claim, found, doubt or found.doubt or vague)

    def _ranked(self, nominees: list[Nominee], put_off: Mapping[str, date]) -> list[Nominee]:
        if all(each.doubt and not self._plan.may_ask(each.kind) for each in nominees):
            return nominees
        self._search.load(page.path for page in self._files.canonical)
        texts = [own_wording(each.claim) for each in nominees]
        recent = [path for path in self._files.newest(Authority.NOTE) if self._is_recent(path)]
        observed = self._files.newest(Authority.OBSERVATION)[:LATEST_NOTES]
        echoes = (self._search.echoes(texts, paths) for paths in (recent, observed))
        ranks = map(rules.rank, [each.label.confidence for each in nominees], *echoes)
        # Questions come last, so that nothing is asked which is also about to be written.
        # What the graph has put off goes behind the rest, so that it cannot hold them up.
        order = {
            each.claim.id: (
                bool(each.doubt),
                each.doubt is Reason.SENSITIVE,
                bool(each.doubt) and each.kind == "premise",
                each.label.kind == "unclear",
                each.doubt is Reason.NO_AUTHORITY,
                put_off.get(each.claim.id, date.min),
                -rank,
            )
            for each, rank in zip(nominees, ranks, strict=True)
        }
        return sorted(nominees, key=lambda each: order[each.claim.id])

    def _examine(self, nominee: Nominee, waiting: list[Known]) -> None:
        claim, plan = nominee.claim, self._plan
        candidate = Candidate(
            claim=claim.id,
            kind=nominee.kind,
            text=nominee.text,
            quote=claim.quote,
            file=claim.file,
            line=claim.line,
        )
        if not (reason := self._verifier.repeated(candidate, [*plan.known, *waiting])):
            text, reason = self._verifier.verify(claim, nominee.kind, nominee.text)
            candidate = candidate.but(text=text)
            if reason is None or reason in _NEEDS_A_YES:
                reason = nominee.doubt or reason
        if reason is None:
            plan.write(candidate)
            return
        if reason in _NEEDS_A_YES and plan.may_ask(nominee.kind):
            plan.ask(Inquiry(**dict(candidate), doubt=reason))
        elif reason in _NEEDS_A_YES:
            self._labels[claim.id] = nominee.label.but(doubt=reason)
        elif reason is not Reason.OVER_CAP:
            self.settled[claim.id] = reason
        self._refuse(claim, reason, nominee.text)

    def _is_recent(self, path: str) -> bool:
        written = first_day(path)
        return written is not None and self._today - written <= rules.RECENT

    def _refuse(self, claim: Claim, reason: Reason, text: str = "") -> None:
        """A refusal is reported on the first night that it is made."""
        mark = digest(claim.id, reason)[:10]
        self._reported.add(mark)
        if self._explain or mark not in self._was_reported or reason is Reason.OVER_CAP:
            self._plan.reject(text or own_wording(claim), reason, claim)

    def _mention(self, claim: Claim, reason: Reason) -> None:
        if self._explain:
            self._plan.reject(own_wording(claim), reason, claim)

    def _keep(self, **changes: object) -> None:
        self._save(self._cache.but(labels=self._labels, settled=self.settled, **changes))
