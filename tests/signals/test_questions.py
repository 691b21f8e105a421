"""Clarifying and freshness questions, with the real local engine."""

import pytest

from mindprint.errors import Forbidden
from mindprint.memory.caller import DEFAULT_SCOPES, Scope
from mindprint.worker.chores import CHORES
from tests.support.builders import mind_on

VAGUE = "- Might want a sailing partner.\n"
YES, NO = {"option": 0}, {"option": 1}


def asked(mind, module):
    return [each.text for each in mind.questions().questions if each.module == module]


def test_a_vague_want_becomes_a_question_and_after_a_yes_one_signal(
    mind, services, folder, next_night, reply
):
    events = []
    services.events.listeners.append(lambda _, name, detail: events.append(name))
    folder.write("USER.md", VAGUE)
    night = next_night()
    assert night.signals == [] and [night.questions[0].text] == asked(mind, "memory-signal")
    assert events == ["question_queued"]
    assert (next_night().questions, mind.graph().signals) == ([], [])
    reply("memory-signal", YES)
    (signal,) = next_night().signals
    assert (signal.text, signal.grounded_by) == ("Might want a sailing partner.", "answer")
    assert (next_night().signals, len(mind.graph().signals)) == ([], 1)


@pytest.mark.parametrize(
    ("answer", "published"),
    [
        ("I need a part-time CFO for our bakery.", "I need a part-time CFO for our bakery."),
        ("Yes, a part-time CFO for our bakery", "Looking for: a part-time CFO for our bakery"),
    ],
)
def test_a_vague_want_is_clarified_and_the_answer_is_what_is_published(
    mind, folder, next_night, reply, answer, published
):
    folder.write("USER.md", "## Looking for\n- maybe a cfo at some point?\n")
    assert "Who or what exactly" in next_night().questions[0].text
    assert mind.questions().questions[0].options == []
    assert reply("memory-signal", {"text": answer}).session_complete
    (signal,) = next_night().signals
    assert (signal.text, signal.grounded_by) == (published, "answer") and signal.quote in answer
    night = next_night()
    assert (night.signals, night.questions) == ([], [])


@pytest.mark.parametrize(
    ("answer", "asks_again"),
    [
        ("No, we are not looking for one any more.", False),
        ("A racing partner, but keep this private.", False),
        ("My brother is looking for a racing partner.", False),
        ("What do you mean?", True),
        ("Maybe someone at some point", True),
    ],
)
def test_an_answer_that_states_no_want_of_theirs_is_not_published(
    folder, next_night, reply, answer, asks_again
):
    folder.write("USER.md", VAGUE)
    next_night()
    reply("memory-signal", {"text": answer})
    first, second = next_night(), next_night()
    assert (first.signals, second.signals, second.questions) == ([], [], [])
    assert bool(first.questions) == asks_again


def test_an_answer_with_a_contact_detail_is_not_kept(mind, folder, next_night, reply):
    folder.write("USER.md", VAGUE)
    next_night()
    turn = reply("memory-signal", {"text": "A racing partner; write to ana@example.org"})
    assert "still stands" in turn.warnings[0] and asked(mind, "memory-signal")


@pytest.mark.usefixtures("credulous")
def test_their_own_sensitive_fact_is_published_only_on_a_yes(folder, next_night, reply):
    folder.write("USER.md", "- I have type 1 diabetes.\n")
    night = next_night()
    assert night.premises == [] and "diabetes" in night.questions[0].text
    assert next_night().premises == []
    reply("memory-signal", YES)
    assert [each.grounded_by for each in next_night().premises] == ["answer"]


@pytest.mark.usefixtures("credulous")
def test_unanswered_questions_about_facts_leave_room_for_one_about_a_want(folder, next_night):
    folder.write("USER.md", "- Has asthma.\n- Has a mortgage.\n- Is divorced.\n")
    assert [len(next_night().questions) for _ in range(3)] == [1, 1, 0]
    folder.write("MEMORY.md", VAGUE)
    assert "sailing" in next_night().questions[0].text


@pytest.mark.usefixtures("credulous")
def test_a_retracted_premise_is_listed_as_published_nowhere(mind, services, profile, next_night):
    next_night()
    gone, kept = mind.graph().premises
    mind.retract(gone.id)
    (night,) = mind.nights().nights
    assert [each.text for each in night.premises] == [kept.text]
    assert (night.rejected[0].text, night.rejected[0].code) == (gone.text, "retracted")
    teammate = mind_on(services, scopes=frozenset({Scope.READ}))
    seen = teammate.nights().model_dump_json() + teammate.graph().model_dump_json()
    assert kept.text in seen and gone.text not in seen


@pytest.mark.usefixtures("credulous")
def test_a_retracted_premise_is_not_published_to_the_next_graph(mind, folder, next_night, request):
    folder.write("USER.md", "- Works as a welder.\n")
    next_night()
    mind.retract(mind.graph().premises[0].id)
    index = request.getfixturevalue("earlier_index")
    assert (next_night().graph, index.premises) == ("index", [])


def test_an_agent_cannot_say_yes_for_them(services, folder, next_night, reply):
    folder.write("USER.md", VAGUE)
    next_night()
    with pytest.raises(Forbidden):
        reply("memory-signal", YES, to=mind_on(services, scopes=DEFAULT_SCOPES))
    assert next_night().signals == []


def test_a_dismissed_want_is_neither_published_nor_asked_again_in_other_words(
    folder, next_night, reply
):
    folder.write("USER.md", VAGUE)
    next_night()
    reply("memory-signal", NO)
    folder.write("USER.md", "- Is looking for someone to go sailing with.\n")
    night = next_night()
    assert (night.signals, night.questions, night.rejected[0].code) == ([], [], "dismissed")


def test_a_waiting_vague_question_does_not_hold_back_a_specific_want(folder, next_night):
    folder.write("USER.md", "- Wants to meet interesting people.\n")
    assert next_night().questions
    folder.write("MEMORY.md", "- Wants to meet people who farm seaweed.\n")
    assert "seaweed" in next_night().signals[0].text


def test_a_note_is_not_asked_about_while_the_same_want_waits_its_turn(folder, next_night):
    wants = ["- Looking for a cello teacher.\n", "- Looking for a Dutch tutor.\n"]
    folder.write("USER.md", "".join(wants))
    folder.write("memory/2026-03-02.md", "".join(wants))
    nights = [next_night(), next_night()]
    assert [(len(each.signals), each.questions) for each in nights] == [(1, []), (1, [])]


def test_a_waiting_question_is_taken_back_when_its_line_is_marked_private(mind, folder, next_night):
    folder.write("USER.md", VAGUE)
    next_night()
    folder.write("USER.md", f"## Private\n{VAGUE}")
    next_night()
    assert asked(mind, "memory-signal") == []


def test_a_sensitive_want_is_published_only_on_a_yes(folder, next_night, reply):
    folder.write("USER.md", "- Looking for a running group for people with asthma.\n")
    assert next_night().signals == []
    reply("memory-signal", YES)
    assert "asthma" in next_night().signals[0].text


def test_one_question_is_queued_a_night_and_no_more_than_three_wait(folder, next_night):
    wants = ["a sailing partner", "a Dutch tutor", "a bookkeeper", "a drummer"]
    folder.write("USER.md", "".join(f"- Might want {each}.\n" for each in wants))
    assert [len(next_night().questions) for _ in range(4)] == [1, 1, 1, 0]


def test_an_old_signal_is_asked_about_and_retired_only_on_their_no(
    mind, profile, next_night, clock, reply
):
    next_night(), next_night()
    clock.advance(days=59)
    assert mind.freshness().questions == []
    clock.advance(days=7)
    assert [len(mind.freshness().questions) for _ in range(2)] == [1, 0]
    clock.advance(days=7)
    assert (mind.freshness().questions, len(mind.graph().signals)) == ([], 2)
    reply("signal-freshness", NO)
    result = mind.freshness()
    assert (len(result.retired), len(result.questions), len(mind.graph().signals)) == (1, 1, 1)
    clock.advance(days=1)
    reply("signal-freshness", YES)
    clock.advance(days=30)
    assert (mind.freshness().questions, next_night().signals, len(mind.graph().signals)) == (
        [],
        [],
        1,
    )
    clock.advance(days=31)
    assert len(mind.freshness().questions) == 1


def test_freshness_archives_in_index_and_the_pass_does_not_bring_it_back(
    services, folder, index, clock, reply, next_night
):
    index.add_intent("Looking for a cello teacher", "2025-11-01T00:00:00Z")
    chore, old = CHORES["freshness"], index.intents[0]["id"]
    chore.run(services, "me", clock())
    assert index.called("archive_intent") == []
    reply("signal-freshness", NO)
    chore.run(services, "me", clock())
    assert index.called("archive_intent") == [{"intentId": old, "confirm": True}]
    folder.write("USER.md", "- Needs a cello teacher.\n")
    assert next_night().signals == []
