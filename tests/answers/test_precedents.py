"""Inference from how like cases were decided. The verifier's reading of each is scripted."""

import pytest

from mindprint.adapters.local import precedents
from mindprint.adapters.local.solvers.answer_question import solve
from mindprint.answers.tasks import AnswerQuestion
from tests.support.builders import message
from tests.support.scripted_reading import keeping_everything

OPTIONS = ["Repair it", "Replace it"]
ASKED = "The office {} has broken down. Repair it or replace it?"
THINGS = "printer scanner kettle fridge shredder projector heater fan".split()
QUESTION = ASKED.format("dishwasher")


@pytest.fixture(autouse=True)
def reading(engine, monkeypatch):
    def choice_in(words, _question, options, _lead):
        return next((at for at, each in enumerate(options) if each in words), None)

    keeping_everything(engine)
    engine.on(AnswerQuestion, solve)
    monkeypatch.setattr(precedents, "choice_in", choice_in)
    monkeypatch.setattr(precedents, "stated", lambda *_: None)


def decide(mind, choices, things=THINGS, **more):
    """One case a month, from January."""
    for month, (thing, choice) in enumerate(zip(things, choices, strict=False), 1):
        where = {"conversation_id": thing, "time": f"2025-{month:02}-01", **more}
        reply = f"Thanks for telling me. {OPTIONS[choice]}, please."
        mind.observe([message(ASKED.format(thing), speaker="Bo", **where), message(reply, **where)])


def precedents_shown(mind, engine, question=QUESTION, options=OPTIONS, **more):
    engine.on(AnswerQuestion, lambda task: solve(task.model_copy(update={"grounds": []})))
    engine.calls.clear()
    mind.ask(question, options, **more)
    grounds = (each for task in engine.calls_of(AnswerQuestion) for each in task.grounds)
    return [each.date for each in grounds if each.kind == "precedent"]


def test_the_usual_decision_is_an_inference_with_its_cases_cited(mind):
    decide(mind, [0, 1, 0, 0, 0, 0, 0])

    answer = mind.ask(QUESTION, OPTIONS[::-1])

    assert (answer.choice, answer.basis) == (1, "pattern")
    assert [each.text.endswith("Repair it, please.") for each in answer.messages] == [True] * 3
    assert "in reply to “The office" in answer.answer


def test_later_cases_weigh_more(mind):
    decide(mind, [0, 0, 0, 0, 1, 1, 1, 1])

    assert mind.ask(QUESTION, OPTIONS).choice == 1
    assert mind.ask(QUESTION, OPTIONS, as_of="2025-06-15").choice == 0


def test_a_minority_of_cases_decides_where_the_question_is_of_their_kind(mind):
    things = (
        "laptop kettle fridge notebook-computer toaster microwave desktop-computer oven".split()
    )
    decide(mind, [1, 0, 0, 1, 0, 0, 1, 0], things)

    assert mind.ask(ASKED.format("laptop computer"), OPTIONS).choice == 1
    assert mind.ask(ASKED.format("cooker"), OPTIONS).choice == 0


def test_precedents_are_enough_like_cases_from_before_that_the_caller_may_see(mind, engine):
    decide(mind, [0] * 7)
    dates = [f"2025-{month:02}-01" for month in range(1, 8)]

    assert precedents_shown(mind, engine) == dates
    assert precedents_shown(mind, engine, as_of="2025-06-15") == dates[:6]
    assert precedents_shown(mind, engine, as_of="2025-05-15") == []
    assert precedents_shown(mind, engine, options=["Today", "Tomorrow"]) == []
    assert precedents_shown(mind, engine, "Is the office too cold?", ["Yes", "No"]) == []
    assert precedents_shown(mind, engine, "Did I repair or replace the fan in March?") == []
    assert precedents_shown(mind.as_teammate(), engine) == []


def test_a_decision_that_the_owner_rejected_or_had_forgotten_is_no_precedent(mind, engine):
    decide(mind, [1, 1, 0, 0, 0, 0, 0, 0])
    (first,) = mind.entries(search="replace please printer").entries
    (second,) = mind.entries(search="replace please scanner").entries

    mind.correct_entry(first.id, ruling="rejected")
    mind.forget(entry_id=second.id)

    assert precedents_shown(mind, engine) == [f"2025-{month:02}-01" for month in range(3, 9)]
