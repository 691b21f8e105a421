"""When the default engine claims that they said so. The verifier's chances are scripted."""

import numpy as np
import pytest

from mindprint.adapters.local import answering
from mindprint.adapters.local.answering import Asked, spoken_to
from mindprint.answers.tasks import Ground

PAY = Asked("How can clients pay?", ["Cash", "By transfer"])
OLD, NEW = "We take cash at the till.", "No more cash at the till."


@pytest.fixture
def verifier(monkeypatch):
    """The chance of a yes, by words and option. With None, the question was put bare."""
    yes = {}

    def bearing(said, _question, option):
        chance = yes.get((said.removeprefix("me: "), option), 0.01)
        return np.array([(1 - chance) / 2, chance, 0, 0, (1 - chance) / 2])

    monkeypatch.setattr(answering, "_bearing", bearing)
    return yes


def said(text, month, relevance=0.5):
    date = f"2026-{month:02}-01"
    return Ground(kind="entry", text=text, number=month, date=date, relevance=relevance)


@pytest.mark.parametrize(
    ("cash", "transfer", "bare", "is_stated"),
    [
        (0.98, 0.01, 0.9, True),
        (0.7, 0.01, 0.9, False),
        (0.98, 0.8, 0.9, False),
        (0.98, 0, 0.2, False),
    ],
    ids=["sure", "unsure", "two-options-fit", "only-with-the-option's-help"],
)
def test_words_that_only_favour_an_option_give_an_inference(
    verifier, cash, transfer, bare, is_stated
):
    verifier.update({(OLD, "Cash"): cash, (OLD, "By transfer"): transfer, (OLD, None): bare})

    found = spoken_to(PAY, [said(OLD, 1)])

    assert (found.choice, found.is_stated) == (0, is_stated)


@pytest.mark.parametrize(("chance", "is_stated"), [(0.95, True), (0.7, False)])
def test_with_no_options_a_likely_answer_is_an_inference(verifier, chance, is_stated):
    verifier[OLD, None] = chance

    assert spoken_to(Asked(PAY.text, []), [said(OLD, 1)]).is_stated == is_stated


@pytest.mark.parametrize("relevance", [0.5, 0.05], ids=["near-the-question", "far-from-it"])
def test_a_later_remark_that_may_be_a_change_of_mind_stops_the_claim(verifier, relevance):
    verifier.update({(OLD, "Cash"): 0.99, (OLD, None): 0.99, (NEW, "By transfer"): 0.7})

    found = spoken_to(PAY, [said(OLD, 1), said(NEW, 2, relevance)])

    assert (found.choice, found.is_stated, found.grounds[0].text) == (1, False, NEW)
