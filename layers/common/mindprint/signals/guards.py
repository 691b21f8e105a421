"""What code settles about a claim, whatever the engine says: marks, dates, secrets, authority."""

import re
from datetime import date, timedelta

from mindprint.memory.claims.claims import Claim
from mindprint.memory.claims.dates import days_meant, has_ended, is_overdue
from mindprint.memory.claims.layout import Authority
from mindprint.memory.claims.naming import OwnNames
from mindprint.memory.signals.reasons import Reason
from mindprint.memory.text.date_parser import MONTH
from mindprint.memory.text.own_words import without_speech
from mindprint.signals.sensitive import holds_credential, is_sensitive

LONGEST_CLAIM = 500
WANT_LIFETIME = timedelta(days=120)
"""A want with an older date is asked about, unless a newer note repeats it."""
_SHORT_LIVED_DAYS, _LONGEST_TITLE_WORDS = 14, 8
_SOON = timedelta(days=30)
_FIRST_PERSON = re.compile(r"(?:I|My)\b(?!\.)")
_DEADLINE = re.compile(r"(?i)\W*(?:deadline|due|by|until|expires?|valid|needed|only)\b")


def refusal(claim: Claim, today: date) -> Reason | None:
    """What rules a claim out before a model sees it."""
    if len(claim.quote) > LONGEST_CLAIM:
        return Reason.TOO_LONG
    if holds_credential(claim.labelled):
        return Reason.CREDENTIAL
    if claim.private:
        return Reason.PRIVATE
    if claim.struck or _was_under_way(claim, today):
        return Reason.NOT_CURRENT
    titles = [t for t in (*claim.above, claim.label) if len(t.split()) <= _LONGEST_TITLE_WORDS]
    timed = (claim.sentence, *titles, *claim.dates)
    if any(has_ended(each, claim.written, today) for each in timed):
        return Reason.EXPIRED
    return None


def is_past_its_time(want: Claim, today: date) -> bool:
    timed = " ".join([want.labelled, *filter(_DEADLINE.match, want.dates or [want.after])])
    return is_overdue(timed, want.written, today)


def doubt(claim: Claim, person: OwnNames, *, is_want: bool) -> Reason | None:
    """What keeps a claim from being written without the principal's yes."""
    if is_sensitive(claim.labelled, (*claim.above, claim.label)):
        return Reason.SENSITIVE
    if claim.authority is not Authority.CANONICAL:
        return Reason.NO_AUTHORITY
    if claim.quoted and not _is_attributed(claim, person):
        return Reason.UNSURE
    # A footnote may say anything.
    is_open = "?" in claim.sentence or "[^" in claim.sentence
    lasts = days_meant(claim.sentence)
    is_undatable = lasts is not None and lasts <= _SHORT_LIVED_DAYS and not claim.written
    return Reason.UNCLEAR if is_open or (is_want and is_undatable) else None


def may_be_the_agents(claim: Claim, person: OwnNames) -> bool:
    """For a file that the agent writes: its "I" is the principal only where it says so."""
    is_theirs = claim.quoted or person.is_mentioned(f"{claim.label} {claim.sentence}")
    return bool(_FIRST_PERSON.match(claim.sentence)) and not is_theirs


def is_passing(fact: Claim, today: date) -> bool:
    """What is tied to a day that is coming soon is an appointment, and no durable fact."""
    now, soon = (is_overdue(fact.sentence, fact.written, day) for day in (today, today + _SOON))
    return soon and not now


def is_old(claim: Claim, today: date) -> bool:
    return claim.written is not None and today - claim.written > WANT_LIFETIME


def _is_attributed(quoted: Claim, person: OwnNames) -> bool:
    """Whether the words around a quotation mention the principal at all."""
    item = without_speech(f"{quoted.before} {quoted.sentence} {quoted.after}")
    return person.is_mentioned(" ".join([*quoted.above[-1:], quoted.label, item]))


def _was_under_way(claim: Claim, today: date) -> bool:
    """As in a timeline's "March: building a notetaker", read in June."""
    is_a_month = re.fullmatch(MONTH, claim.label, re.IGNORECASE)
    is_over = is_a_month and has_ended(f"until {claim.label}", claim.written, today)
    return bool(is_over and re.match(r"\w+ing\b", claim.sentence))
