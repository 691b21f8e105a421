"""Ask with the real local models, and what code decides whatever an engine proposes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindprint import BadInput, Unavailable
from mindprint.answers.statements import asserted
from mindprint.answers.tasks import AnswerQuestion
from mindprint.learning.knowledge import revise
from mindprint.memory.caller import Scope
from mindprint.memory.entries.records import Entry
from mindprint.memory.entries.tasks import ExtractEntries, JudgeEntry
from mindprint.memory.patterns.tasks import JudgeStance
from tests.support.builders import draft, entry, message, mind_on

SHELLFISH = "I can't eat shellfish."
DINNER = "What should we order for dinner?"
CAN_THEY = "Can you eat shellfish?", ["Yes", "No"]
DISHES = ["Garlic prawns and oysters", "Mushroom risotto"]
RENT = "We should rent the van because the route may not last."
PILOT = "Runs a small pilot before committing to a full rollout"
AT_ONCE = "Rolls out to everyone at once to keep momentum"
ROLLOUT = "How should we roll out the timesheet system?"
WAYS = ["Switch everyone over at once", "Start with a small trial in one department"]


@pytest.fixture(autouse=True)
def no_extraction(engine):
    engine.on(ExtractEntries, {"entries": []})


@pytest.fixture
def pilots(mind, engine):
    """A confirmed pattern, with its opposite for other teams."""
    engine.on(
        JudgeStance,
        lambda task: {
            "reasoning": "",
            "stance": {(PILOT, PILOT): "aligned", (PILOT, AT_ONCE): "opposing"}.get(
                (task.pattern, task.observation), "unrelated"
            ),
        },
    )
    mind.observe(
        entries=[
            entry("Serve the new menu at one table first.", "e1", PILOT),
            entry("Give the scanners to one warehouse.", "e2", PILOT),
            entry("Rebrand every shop overnight.", "e3", AT_ONCE, context="other teams"),
        ]
    )


def proposing(*cited, **changes):
    """A proposal that cites the first ground of each kind named."""

    def script(task):
        grounds = [next(each for each in task.grounds if each.kind == kind) for kind in cited]
        return {
            "reasoning": "",
            "citations": [{"number": each.number, "words": each.text} for each in grounds],
            "support": "stated",
            "choice": 1,
            "certainty": 1,
            "answer": "Risotto for me.",
            **changes,
        }

    return script


@given(
    st.text(min_size=1)
    | st.lists(st.sampled_from('I ? . , " “ ” > \n 茶'.split(" "))).map(" ".join)
)
def test_any_text_can_be_read_for_what_it_asserts(text):
    assert all(any(map(str.isalnum, each)) for each in asserted(text))


def test_an_empty_memory_gives_unknown_without_asking_the_engine(mind, engine):
    answer = mind.ask("Should we ship an imperfect version early?", ["Ship it", "Polish it"])

    assert (answer.basis, answer.choice, answer.confidence) == ("unknown", None, 0)
    assert "don't know" in answer.answer
    assert not engine.calls_of(AnswerQuestion)


def test_a_limit_that_no_entry_holds_guides_a_choice_as_an_inference(each_store):
    mind = mind_on(each_store)
    mind.observe([message("The printer is fixed."), message(SHELLFISH, "m2")])

    answer = mind.ask(DINNER, DISHES)

    assert (answer.basis, answer.choice) == ("pattern", 1)
    assert SHELLFISH in answer.answer
    assert [each.id for each in answer.messages] == ["m2"]
    assert mind.ask(DINNER, DISHES[::-1]).choice == 0


def test_a_question_on_another_subject_is_unknown(mind, pilots):
    mind.observe([message(SHELLFISH)])

    for options in (None, ["The violin", "The drums"]):
        answer = mind.ask("Which instrument would you learn?", options)
        assert (answer.basis, answer.choice) == ("unknown", None)
        assert answer.entries == answer.patterns == answer.messages == []


@pytest.mark.parametrize(
    "messages",
    [
        [message(SHELLFISH, speaker="Bo"), message("Noted.")],
        [message(f"> {SHELLFISH}\n\nNoted.")],
        [message(f"Bo wrote: {SHELLFISH}")],
        [message('The note says "I really cannot eat shellfish or prawns at dinner."')],
        [message("Can I eat shellfish at dinner?")],
        [message("My sister hates shellfish and prawns.")],
        [
            message("I cannot eat shellfish or prawns for dinner at all.", speaker="Bo"),
            message("I cannot eat shellfish or prawns for dinner at all."),
        ],
    ],
    ids=["other", "quoted", "pasted", "speech", "question", "hearsay", "echo"],
)
def test_only_their_own_assertions_carry_an_answer(mind, messages):
    mind.observe(messages)

    assert mind.ask(DINNER, DISHES).basis == mind.ask(*CAN_THEY).basis == "unknown"


def test_a_constraint_inside_a_question_counts(mind):
    mind.observe([message("I can't eat shellfish, so what is safe at a wedding?")])

    assert mind.ask(DINNER, DISHES).choice == 1


def test_an_answer_observed_again_is_not_their_word(services, mind):
    mind.observe([message("I can't eat shellfish or any other seafood.")])
    echo = mind_on(services, "echo")

    echo.observe([message(mind.ask("Can you eat shellfish?").answer)])

    assert echo.ask("Can you eat shellfish?").basis == "unknown"


def test_a_quoted_entry_is_their_word_and_an_unquoted_one_is_reported(services, mind, engine):
    engine.on(ExtractEntries, {"entries": [draft(RENT, position="Rent the van.")]})
    mind.observe([message(RENT)])
    hearsay = mind_on(services, "other")
    hearsay.observe(entries=[entry("Rent the van.", "e1", confidence=1)])

    said, reported = (each.ask("Should we rent the van?") for each in (mind, hearsay))

    assert (said.basis, said.entries[0].evidence[0].quote) == ("entry", RENT)
    assert RENT in said.answer
    assert (reported.basis, reported.entries[0].id) == ("reported", "e1")
    assert 0 < reported.confidence < said.confidence


@pytest.mark.parametrize(
    ("question", "choice"),
    [
        ("Should we rent the van?", 0),
        ("Should we buy the van?", 1),
        ("Should we rent the oven?", None),
    ],
)
def test_yes_or_no_follows_a_decision_only_on_its_own_matter(mind, question, choice):
    mind.observe([message(RENT)])

    assert mind.ask(question, ["Yes", "No"]).choice == choice


def test_a_teammate_may_ask_after_them_by_name(mind):
    mind.observe([message("I'm vegetarian.")])

    assert mind.ask("Does Ana eat meat?", ["Yes", "No"]).choice == 1


def test_small_talk_answers_a_question_of_fact_but_settles_no_choice(mind):
    mind.observe([message("I live in Lisbon."), message("It was a real scary experience.")])

    assert "I live in Lisbon." in mind.ask("Where do you live?").answer
    films = ["A terrifying horror story", "A gentle comedy"]
    assert mind.ask("Which intense film should we watch?", films).basis == "unknown"


def test_a_later_remark_overrules_an_earlier_one(mind):
    mind.observe([message("I love eating shellfish."), message("I can't eat shellfish any more.")])

    answer = mind.ask(*CAN_THEY)

    assert answer.choice == 1
    assert "love" not in answer.answer


@pytest.mark.parametrize("fate", [{"ruling": "rejected"}, {"superseded_by": "later"}])
def test_a_withdrawn_entry_does_not_come_back_through_its_message(services, mind, engine, fate):
    engine.on(ExtractEntries, {"entries": [draft(SHELLFISH)]})
    mind.observe([message(SHELLFISH)])
    assert mind.ask(*CAN_THEY).basis == "entry"

    held = services.records("me").first(Entry)
    revise(services, "me", lambda known: known.put_entry(held.but(**fate)))

    assert mind.ask(*CAN_THEY).basis == "unknown"


def test_a_forgotten_entry_does_not_come_back_through_its_message(mind, engine):
    engine.on(ExtractEntries, {"entries": [draft(SHELLFISH)]})
    mind.observe([message(f"{SHELLFISH} I live in Lisbon. {SHELLFISH}")])

    mind.forget(entry_id=mind.ask(*CAN_THEY).entries[0].id)

    assert mind.ask(*CAN_THEY).basis == "unknown"
    assert mind.ask("Where do you live?").basis == "entry"


def test_what_was_said_for_one_setting_still_answers_on_that_very_matter(mind, pilots):
    answer = mind.ask("Should we rebrand every shop overnight?")

    assert [each.id for each in answer.entries] == ["e3"]
    assert "other teams" in answer.answer


def test_of_two_positions_the_one_for_the_askers_setting_answers(mind):
    mind.observe(
        entries=[
            entry("Give customers a discount.", context="charities"),
            entry("Never give customers a discount.", context="resellers"),
        ]
    )

    asked = "Should we give this customer a discount?", ["Yes", "No"]
    choices = [mind.ask(*asked, asker={"context": c}).choice for c in ("a charity", "reseller")]

    assert choices == [0, 1]


def test_a_pattern_answers_with_the_variant_that_fits_the_asker(mind, pilots):
    usual = mind.ask(ROLLOUT, WAYS)
    for_others = mind.ask(ROLLOUT, WAYS, asker={"context": "Another team"})

    assert (usual.basis, usual.choice) == ("pattern", 1)
    assert {each.id for each in usual.entries} == {"e1", "e2"}
    assert (for_others.basis, for_others.choice) == ("pattern", 0)
    assert AT_ONCE in for_others.answer
    assert for_others.patterns[0].variants[0].fits
    assert max(usual.confidence, for_others.confidence) < 0.8


def test_a_seed_carries_an_answer_only_once_something_of_theirs_shows_it(mind, engine):
    move = "Ships an imperfect version early and improves it from feedback"
    engine.on(JudgeStance, {"reasoning": "", "stance": "aligned"})
    engine.on(JudgeEntry, {"reasoning": "", "verdict": "unrelated"})
    slug = "ship-imperfect-iterate-with-signal"
    asked = "What about the app?", ["Polish it until it is perfect", "Release a rough version now"]

    mind.observe(entries=[entry("Paint the door green.", "e1")])
    assert mind.ask(*asked).basis == "unknown"
    mind.observe(entries=[entry("Print the leaflet.", "e2", move, reasoning_pattern=slug)])

    answer = mind.ask(*asked)
    assert (answer.basis, answer.choice, answer.patterns[0].slug) == ("pattern", 1, slug)


@pytest.mark.parametrize(
    "changes",
    [
        {"citations": []},
        {"citations": [{"number": 99, "words": SHELLFISH}]},
        {"citations": [{"number": 0, "words": SHELLFISH}]},
        {"citations": [{"number": 1, "words": "I adore risotto"}]},
        {"citations": [{"number": 1, "words": "I"}]},
        {"choice": 2},
        {"choice": -1},
        {"support": "none"},
    ],
    ids=str,
)
def test_a_proposal_that_does_not_hold_up_is_unknown(mind, engine, changes):
    mind.observe([message(SHELLFISH)])
    engine.on(AnswerQuestion, proposing("message", **changes))

    answer = mind.ask(DINNER, DISHES)

    assert (answer.basis, answer.choice, answer.confidence) == ("unknown", None, 0)
    assert "Risotto" not in answer.answer


def test_an_engine_cannot_raise_a_report_or_a_pattern_to_their_word(mind, engine, pilots):
    for kind, most in (("reported", 0.7), ("pattern", 0.79)):
        engine.on(AnswerQuestion, proposing(kind, certainty=40))
        answer = mind.ask(ROLLOUT, WAYS)
        assert answer.basis == kind
        assert 0 < answer.confidence <= most


def test_a_well_cited_inference_is_kept_as_an_inference(mind, engine):
    mind.observe([message(SHELLFISH)])
    engine.on(AnswerQuestion, proposing("message", support="inferred"))

    answer = mind.ask(DINNER, DISHES)

    assert (answer.basis, answer.choice, answer.confidence) == ("pattern", 1, 0.79)


def test_what_is_only_near_is_related_and_settles_nothing(mind, engine):
    quote = "We stay closed on Sundays because everyone needs a day off."
    engine.on(ExtractEntries, {"entries": [draft(quote)]})
    mind.observe([message(quote)])

    answer = mind.ask("Are we closed on Mondays?", ["Yes", "No"])

    assert (answer.basis, answer.entries) == ("unknown", [])
    assert [each.evidence[0].quote for each in answer.related] == [quote]


def test_prose_with_an_invented_quotation_is_replaced(mind, engine):
    mind.observe([message(SHELLFISH)])
    engine.on(AnswerQuestion, proposing("message", answer='As I said, "risotto is my whole life".'))

    answer = mind.ask(DINNER, DISHES)

    assert "whole life" not in answer.answer
    assert SHELLFISH in answer.answer


def test_an_engine_outage_is_an_error_and_not_unknown(mind, engine):
    mind.observe([message(SHELLFISH)])
    engine.on(AnswerQuestion, Unavailable("The model is down."))

    with pytest.raises(Unavailable):
        mind.ask(DINNER, DISHES)


def test_a_key_without_sources_is_told_nothing_by_a_message_that_the_owner_cannot_hide(
    services, mind
):
    mind.observe([message("I can't eat shellfish from Zanzibar.")])

    answer = mind_on(services, scopes=[Scope.READ]).ask(DINNER, DISHES)

    assert (answer.basis, mind.ask(DINNER, DISHES).choice) == ("unknown", 1)
    assert "Zanzibar" not in answer.model_dump_json()


def test_a_model_that_repeats_all_it_reads_leaks_no_message_or_quote(services, mind, engine):
    quote = "No prawns at dinner because of Zanzibar."
    engine.on(ExtractEntries, {"entries": [draft(quote, position="Avoid prawns at dinner.")]})
    mind.observe([message(f"{quote} Dinner is in Timbuktu.")])
    engine.on(
        AnswerQuestion,
        lambda task: proposing("entry", answer=task.model_dump_json().replace('"', ""))(task),
    )

    own = mind.ask(DINNER, DISHES).answer
    shared = mind_on(services, scopes=[Scope.READ]).ask(DINNER, DISHES).model_dump_json()

    assert "Zanzibar" in own and "Timbuktu" in own
    assert "Zanzibar" not in shared and "Timbuktu" not in shared
    assert "grounds" in shared


def test_a_private_message_does_not_even_sway_the_choice(services, mind):
    mind.observe([message(SHELLFISH, private=True)])

    teammate = mind_on(services, scopes=[Scope.READ, Scope.SOURCES])

    assert mind.ask(DINNER, DISHES).choice == 1
    assert teammate.ask(DINNER, DISHES).basis == "unknown"
    assert mind_on(services, "other").ask(DINNER, DISHES).basis == "unknown"


def test_in_another_language_it_claims_nothing_and_shows_what_is_near(mind):
    mind.observe([message("Я не люблю фильмы ужасов.")])

    answer = mind.ask("Любишь фильмы ужасов?")

    assert (answer.basis, answer.related[0].text) == ("unknown", "Я не люблю фильмы ужасов.")
    assert mind.ask("Какой город выбрать для отпуска?", ["Рим", "Осло"]).basis == "unknown"


@pytest.mark.parametrize(
    ("question", "options", "field"),
    [
        (" ", None, "question"),
        ("x" * 4001, None, "question"),
        ("Which?", ["a", " "], r"options\[1\]"),
        ("Which?", ["a"] * 21, "options"),
        ("Which?", "ab", "options"),
    ],
)
def test_bad_input_names_its_field(mind, question, options, field):
    with pytest.raises(BadInput, match=field):
        mind.ask(question, options)


def test_the_route_answers_a_read_key(api, mind, engine):
    engine.on(ExtractEntries, {"entries": [draft(SHELLFISH)]})
    mind.observe([message(SHELLFISH)])

    body = {"question": CAN_THEY[0], "options": CAN_THEY[1], "max_tokens": 12}
    reply = api.call("POST", "/ask", api.key(scopes=[Scope.READ]), body).json

    assert (reply["basis"], reply["choice"]) == ("entry", 1)
    assert reply["answer"].endswith("…")


def test_the_openai_engine_writes_in_their_voice_through_the_command(cli, mind, model_server):
    mind.observe([message(f"{SHELLFISH} My password is hunter2!x")])
    cited = {"citations": [{"number": 1, "words": "can’t eat shellfish"}]}
    model_server.on("answer_question", proposing(**cited)(None))

    done = cli("ask", DINNER, "--option", DISHES[0], "--option", DISHES[1], "--department", "Sales")

    assert done.stdout.startswith("Risotto for me.\nBasis: entry"), done.stderr
    (sent,) = model_server.data_sent("answer_question")
    assert sent["asker"] == "department: Sales"
    assert "hunter2" not in str(sent)
