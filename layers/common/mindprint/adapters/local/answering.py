"""Verifies whether something that they said settles a question and, failing that, infers.

Each run of the verifier is costly, so only the best few grounds get one. The chances here were
chosen on `training/data/calibration`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import takewhile

import numpy as np

from mindprint.adapters.local.embedder import LocalEmbedder
from mindprint.adapters.local.habits import LocalHabits, as_decision
from mindprint.adapters.local.reader import Speech, read
from mindprint.adapters.local.verifier import BEARINGS, as_said, bearing, change
from mindprint.answers.tasks import Ground
from mindprint.memory.vectors import Vectors

_OPEN, _YES, _NO, _FITS, _BREAKS = range(len(BEARINGS))
_MOST_VERIFIED, _MOST_RUNS = 3, 12
# If it bears so little on one option, the others are not tried.
_OFF_THE_SUBJECT = 0.95
_LEAST_RELEVANCE, _FARTHEST_BEHIND = 0.2, 0.2
# A wrong "they said so" is far worse than unknown. The usual mistake is to take a like decision
# for this one, which cannot happen with a fact, and seldom does with words close to the question.
_SETTLES, _FACT_SETTLES = 0.9, 0.8
_OPTION_SETTLES, _OPTION_SETTLES_IF_CLOSE, _CLOSE, _MOST_RIVAL = 0.95, 0.85, 0.65, 0.35
_MAY_ANSWER = 0.5
# A change of mind is often far from the question, and yet near to the words that it replaces.
_MOST_SEQUELS, _LIKE_THE_CLAIM, _MAY_REPLACE = 2, 0.27, 0.5
_MOST_DOUBT_OF_REMARK, _LASTING_REMARK = 0.3, 0.4
# In words. A longer remark is weighed without the turn before it, which could pass for their word.
_LONGEST_REPLY = 16
_LIKE_HABIT, _MOST_ANALOGIES = 0.45, 2
_LEAD_ON_SUBJECT, _LEAD_BY_ANALOGY = 0.4, 0.15
# A taste that plainly bears on an option needs less of a lead than words that may bear on none.
_GUIDES, _LEAD_IF_IT_GUIDES = 0.7, 0.1


@dataclass(frozen=True)
class Asked:
    text: str
    options: Sequence[str]

    @cached_property
    def polar(self) -> tuple[int, int] | None:
        """The places of the options, if they include a bare yes and a bare no."""
        bare = [each.strip(" .!").casefold() for each in self.options]
        return (bare.index("yes"), bare.index("no")) if {"yes", "no"} <= set(bare) else None

    def chances(self, said: str) -> Vectors:
        """A row of BEARINGS for each option, or one row if there is none."""
        first = _bearing(said, self.text, self.options[0] if self.options else None)
        if first[_OPEN] >= _OFF_THE_SUBJECT:
            return np.array([first] * max(1, len(self.options)))
        rows = np.array([first, *(_bearing(said, self.text, each) for each in self.options[1:])])
        if self.polar and len(rows) == 2:
            # Some yes-or-no questions are read better bare, and some with an option.
            bare, places = _bearing(said, self.text, None), list(self.polar)
            both = np.array([bare, bare[[_OPEN, _NO, _YES, _BREAKS, _FITS]]])
            rows[places] = np.maximum(rows[places], both)
        return rows


@dataclass(frozen=True)
class Conclusion:
    grounds: list[Ground]
    choice: int | None
    chance: float
    is_stated: bool = False
    """Their words settle it. Anything less is an inference."""


def spoken_to(
    question: Asked, grounds: Sequence[Ground], *, ever: bool = False
) -> Conclusion | None:
    """Of several that answer it: the one for the asker's setting, their own word, the latest.

    So a later remark that only may be a change of mind keeps an earlier one from settling it.
    """
    nearest = _nearest(question, grounds)
    answers = [found for each in nearest if (found := _answer(question, each))]
    if claims := [each.grounds[0] for each in answers if each.is_stated]:
        claim = max(claims, key=lambda each: each.number)
        sequels = _sequels(claim, grounds)
        answers += filter(None, (_answer(question, e) for e in sequels if e not in nearest))
        if not ever and any(_may_replace(claim, each) for each in sequels):
            answers = [
                replace(e, is_stated=False) if e.grounds[0].number <= claim.number else e
                for e in answers
            ]

    def precedence(found: Conclusion) -> tuple[object, ...]:
        ground = found.grounds[0]
        is_yes = bool(ever and question.polar and found.choice == question.polar[0])
        fit = {True: 1, None: 0, False: -1}[ground.fits_asker]
        return is_yes, fit, ground.kind not in ("reported", "message"), ground.number

    answers.sort(key=precedence, reverse=True)
    agreeing = takewhile(lambda each: each.choice == answers[0].choice, answers)
    return next((each for each in agreeing if each.is_stated), answers[0] if answers else None)


def stated(question: Asked, grounds: Sequence[Ground]) -> Conclusion | None:
    found = spoken_to(question, grounds)
    return found if found and found.is_stated else None


def inferred(question: Asked, grounds: Sequence[Ground]) -> Conclusion | None:
    """From a taste or a limit on this subject or, failing that, from like decisions on any."""
    grounds = [e for e in grounds if e.fits_asker is not False and not e.since_replaced]
    found = _from_this_subject(question, grounds) or _by_analogy(question, grounds)
    if found is None:
        return None
    ids = {each.id for each in found.grounds}
    shown = [e for e in grounds if e not in found.grounds and ids.intersection(e.case_ids)]
    return replace(found, grounds=[*shown[:1], *found.grounds])


def _from_this_subject(question: Asked, grounds: Sequence[Ground]) -> Conclusion | None:
    """The one that tells the options apart best, less whatever another says against it."""
    leads = [(each, _leads(_merits(question, each))) for each in _nearest(question, grounds)]
    leads = [(g, found) for g, found in leads if found.max() < 0.1 or _is_meant(g, lasting=True)]
    if not leads:
        return None
    choice, lead = _leader(np.max([found for _, found in leads], axis=0).clip(0))
    best, _ = max(leads, key=lambda pair: pair[1][choice])
    guides = question.chances(_said(best))[:, [_FITS, _BREAKS]].max() >= _GUIDES
    least = _LEAD_IF_IT_GUIDES if guides else _LEAD_ON_SUBJECT
    return Conclusion([best], choice, _chance(lead)) if lead >= least else None


def _by_analogy(question: Asked, grounds: Sequence[Ground]) -> Conclusion | None:
    """Each case is weak evidence, so they are added up."""
    if not (cases := [(each, _merits(question, each)) for each in _analogies(question, grounds)]):
        return None
    choice, lead = _leader(np.sum([merits for _, merits in cases], axis=0))
    cases.sort(key=lambda pair: -_leads(pair[1])[choice])
    cited = [each for each, merits in cases if merits.argmax() == choice] or [cases[0][0]]
    return Conclusion(cited, choice, _chance(lead)) if lead >= _LEAD_BY_ANALOGY else None


def _nearest(question: Asked, grounds: Sequence[Ground]) -> list[Ground]:
    said = sorted((e for e in grounds if e.kind != "pattern"), key=lambda each: -each.relevance)
    least = max([_LEAST_RELEVANCE, *(each.relevance - _FARTHEST_BEHIND for each in said)])
    most = min(_MOST_VERIFIED, max(1, _MOST_RUNS // max(1, len(question.options))))
    near = [each for each in said if each.relevance >= least]
    # "Where do you live?" shares no word with "moved to Leith", so the best fact always gets a run.
    fact = [each for each in near if each.kind == "fact"][:1]
    return [each for place, each in enumerate(near) if place < most or each in fact]


def _answer(question: Asked, ground: Ground) -> Conclusion | None:
    chances = question.chances(_said(ground))
    yes, choice = chances[:, _YES], int(chances[:, _YES].argmax())
    odds = yes / (1.001 - yes)
    chance = yes[choice] * odds[choice] / odds.sum() if question.options else _answered(chances[0])
    if chance < _MAY_ANSWER:
        return None
    settles = _settles(question, ground, yes)
    if not _is_meant(ground, lasting=not settles):
        return None
    return Conclusion([ground], choice if question.options else None, float(chance), settles)


def _settles(question: Asked, ground: Ground, yes: Vectors) -> bool:
    """The words must single out one option, and answer the question without the options' help."""
    bare = partial(_bearing, _said(ground), question.text, None)
    if not question.options:
        return _answered(bare()) >= (_FACT_SETTLES if ground.kind == "fact" else _SETTLES)
    *others, best = sorted(yes.tolist())
    least = _OPTION_SETTLES_IF_CLOSE if ground.relevance >= _CLOSE else _OPTION_SETTLES
    is_singled_out = best >= least and max(others, default=0) <= _MOST_RIVAL
    return is_singled_out and _answered(bare()) >= _MAY_ANSWER


def _answered(row: Vectors) -> float:
    return float(row[_YES] + row[_NO])


def _sequels(claim: Ground, grounds: Sequence[Ground]) -> list[Ground]:
    """Of what they said on later days, that which is nearest to it."""
    later = [each for each in grounds if (each.date or "") > (claim.date or "")]
    if not later:
        return []
    vectors = LocalEmbedder().embed([f"{e.answering or ''} {_words(e)}" for e in (claim, *later)])
    likeness = vectors[1:] @ vectors[0]
    best = np.argsort(-likeness, kind="stable")[:_MOST_SEQUELS]
    return [later[at] for at in best if likeness[at] >= _LIKE_THE_CLAIM]


def _may_replace(claim: Ground, later: Ground) -> bool:
    return change(_said(claim), _said(later))["replaces"] >= _MAY_REPLACE and _is_meant(later)


def _analogies(question: Asked, grounds: Sequence[Ground]) -> list[Ground]:
    """The decisions and described moves whose reasoning is nearest to that of some option."""
    candidates = [e for e in grounds if e.decided_alike or (e.kind == "pattern" and not e.verbatim)]
    if not candidates:
        return []
    space = LocalHabits()
    choices = space.places([as_decision(each, question.text) for each in question.options[:4]])
    places = space.places([as_decision(_words(each), each.answering) for each in candidates])
    likeness = (places @ choices.T).max(axis=1)
    best = np.argsort(-likeness, kind="stable")[:_MOST_ANALOGIES]
    return [candidates[at] for at in best if likeness[at] >= _LIKE_HABIT]


def _merits(question: Asked, ground: Ground) -> Vectors:
    """How well each option fits what was said, from -0.5 to 0.5."""
    chances = question.chances(_said(ground))
    merits = chances[:, [_YES, _FITS]].sum(axis=1) - chances[:, [_NO, _BREAKS]].sum(axis=1)
    return np.asarray(merits / 2)


def _leads(merits: Vectors) -> Vectors:
    """How far each is ahead of the best of the others."""
    others = (np.delete(merits, at) for at in range(len(merits)))
    return np.asarray(merits - [each.max() if each.size else 0 for each in others])


def _leader(merits: Vectors) -> tuple[int, float]:
    return int(merits.argmax()), float(_leads(merits).max())


def _chance(lead: float) -> float:
    return min(1, 0.6 + 0.3 * lead)


def _is_meant(ground: Ground, *, lasting: bool = False) -> bool:
    """A message may not have been read yet, so the reader looks at it now."""
    if ground.kind != "message":
        return True
    asked = [Speech(False, [ground.answering])] if ground.answering else []
    labels = read([*asked, Speech(True, ground.text.split("\n\n"))])
    doubts = (each.chances["not_theirs"] + each.chances["foreign"] for each in labels)
    is_passing = lasting and max(each.worth_keeping for each in labels) < _LASTING_REMARK
    return max(doubts) <= _MOST_DOUBT_OF_REMARK and not is_passing


def _said(ground: Ground) -> str:
    if ground.kind == "pattern":
        return ground.text
    stands_alone = ground.kind == "message" and len(ground.text.split()) > _LONGEST_REPLY
    return as_said(_words(ground), None if stands_alone else ground.answering)


def _words(ground: Ground) -> str:
    if ground.verbatim and ground.quote:
        return ground.quote
    return " / ".join(filter(None, (*ground.text.split("\n\n"), ground.reasoning)))


@lru_cache(maxsize=64)
def _bearing(said: str, question: str, option: str | None) -> Vectors:
    """Inference looks again at what verifying has just weighed."""
    return np.array(list(bearing(said, question, option).values()), dtype=np.float32)
