"""Forgetting is complete."""

import threading
from dataclasses import replace

import pytest

from mindprint import BadInput, MindprintError, Unavailable
from mindprint.entrypoints.api.routes.forget import FORGET
from mindprint.learning.intake import submit
from mindprint.memory.caller import OWNER_SCOPES
from mindprint.memory.entries.tasks import ExtractEntries, JudgeEntry
from mindprint.memory.messages.inputs import MessageIn
from mindprint.memory.patterns.tasks import JudgeStance
from mindprint.ownership.records import Erasure
from mindprint.runtime.ports.clock import time_limit
from mindprint.worker.work import work
from tests.support.builders import draft, entry, learned_patterns, message, mind_on
from tests.support.toy_moves import ToyEmbedder

pytestmark = pytest.mark.usefixtures("plain_reader")

ZEBRA = "We should drop the zebrafish order because it is too complicated."
TIERS = "Let's remove the loyalty tiers because they are too complicated."
CHAT = [message(ZEBRA, "m1", conversation_id="a"), message(TIERS, "m1", conversation_id="b")]


def stored(services, principal="me"):
    return " ".join(row.key + row.body for row in services.records(principal).rows())


def in_files(home, word):
    return [path.name for path in home.rglob("*") if path.is_file() and word in path.read_bytes()]


@pytest.mark.parametrize("named", [{"message_id": "m1"}, {}], ids=["message", "conversation"])
def test_all_that_was_derived_goes_and_a_later_import_does_not_bring_it_back(each_store, named):
    mind = mind_on(each_store)
    about = entry("Paint a zebra on the shop sign.", "e1", conversation_id="a", message_id="m1")
    mind.observe(CHAT, [about])
    assert [(p.status, p.observation_count) for p in learned_patterns(mind)] == [("confirmed", 2)]

    reply = mind.forget(conversation_id="a", **named)

    assert (reply.status, reply.messages, reply.entries) == ("done", 1, 2)
    assert mind.observe(CHAT, [about]).counts.forgotten == 2
    mind.relearn()
    assert [(p.status, p.observation_count) for p in learned_patterns(mind)] == [("provisional", 1)]
    assert "zebra" not in stored(each_store) + str(mind.retrieve("the zebrafish order"))


@pytest.mark.parametrize("what", [{"conversation_id": "a"}, {"all": True}])
def test_the_text_is_gone_from_the_laptops_files(services, home, what):
    mind = mind_on(replace(services, embedder=ToyEmbedder()))
    filler = [message(f"Note {n}. " + "Bread. " * 200, conversation_id="c") for n in range(30)]
    mind.observe([*CHAT, *filler])
    assert in_files(home, b"zebrafish")

    mind.forget(**what)

    assert in_files(home, b"zebra") == []


def test_a_template_and_a_slug_that_came_from_it_are_rebuilt(services, mind, engine):
    def judge(task):
        is_same = "small" in task.pattern
        return {"reasoning": "", "stance": "aligned" if is_same else "unrelated"}

    engine.on(JudgeStance, judge)
    moves = [f"Tries {what} on a small scale first" for what in ("a zebra plan", "a plan", "plans")]
    mind.observe(
        entries=[entry("Try.", move=m, conversation_id=f"c{n}") for n, m in enumerate(moves)]
    )

    mind.forget(conversation_id="c0")

    [pattern] = learned_patterns(mind)
    assert (pattern.template in moves[1:], pattern.observation_count) == (True, 2)
    assert "zebra" not in stored(services)


def test_a_corroborated_entry_stays_in_the_wording_of_what_remains(services, mind, engine):
    engine.on(JudgeEntry, {"reasoning": "", "verdict": "same"})
    first = entry("Rent the zebra van.", conversation_id="a")
    mind.observe(entries=[first, entry("Rent the van.", conversation_id="b")])

    mind.forget(conversation_id="a")

    assert [each.position for each in mind.retrieve("van").entries] == ["Rent the van."]
    assert "zebra" not in stored(services)


def test_what_a_forgotten_entry_had_superseded_is_served_again(mind, engine):
    engine.on(JudgeEntry, {"reasoning": "", "verdict": "contradiction"})
    old = entry("Hold the team meeting on Monday.", "old", time="2026-01-05")
    mind.observe(entries=[old, entry("Stop holding the team meeting on Monday.", "new")])
    assert [each.id for each in mind.entries().entries] == ["new"]

    mind.forget(entry_id="new")

    assert [each.id for each in mind.retrieve("team meeting").entries] == ["old"]


def test_words_that_an_entry_took_from_a_forgotten_question_go_too(services, mind, engine):
    answer = "Let's do it because the risk is small."
    engine.on(ExtractEntries, {"entries": [draft(answer, position="Buy the zebrafish tank.")]})
    mind.observe([message("Shall we buy the zebrafish tank?", "q", "Bo"), message(answer, "a")])

    mind.forget(conversation_id="default", message_id="q")

    assert [each.position for each in mind.entries().entries] == [answer]
    assert "zebra" not in stored(services)


def test_a_forgotten_entry_is_not_learned_again_but_the_rest_of_its_message_is(mind):
    mind.observe([message(f"{ZEBRA}\n\n{TIERS}", "m1")])
    [zebra] = [each for each in mind.entries().entries if "zebra" in each.position]

    mind.forget(entry_id=zebra.id)
    mind.relearn()
    mind.observe([message(f"Hello. {ZEBRA}\n\n{TIERS}", "m1")])

    assert [each.position for each in mind.entries("all").entries] == [
        "Let's remove the loyalty tiers."
    ]


def test_forgetting_a_conversation_does_not_shut_out_its_later_messages(mind):
    mind.observe([message(ZEBRA)], [entry("Bake rye bread.", "rye")])
    mind.forget(conversation_id="default")

    mind.observe([message(TIERS)])

    assert len(mind.entries().entries) == 2


def test_input_that_is_not_filed_yet_is_forgotten_too(services, mind):
    submit(services, "me", map(MessageIn.model_validate, CHAT), [], ["user"])

    mind.forget(conversation_id="a")

    assert "zebra" not in stored(services)
    assert (mind.observe(CHAT).counts.forgotten, mind.status().messages) == (1, 1)


@pytest.mark.parametrize("what", [{"conversation_id": "a"}, {"all": True}])
def test_a_job_in_flight_does_not_write_it_back(each_store, engine, what):
    def forget_meanwhile(_):
        mind_on(each_store).forget(**what)
        return {"entries": [draft(ZEBRA, pattern_observation="Drops zebra things")]}

    engine.on(ExtractEntries, forget_meanwhile)
    submit(each_store, "me", [MessageIn.model_validate(CHAT[0])], [], ["user"])

    work(each_store, "me")

    assert len(engine.calls_of(ExtractEntries)) == 1
    assert "zebra" not in stored(each_store) + str(mind_on(each_store).retrieve("zebrafish"))


def test_forgetting_everything_works_past_one_page_during_an_import(each_store, engine):
    each_store = replace(each_store, embedder=ToyEmbedder())
    mind, other = mind_on(each_store), mind_on(each_store, "other")
    other.observe([message(TIERS)])
    under_way, outcome = threading.Event(), []

    def extract(task):
        under_way.set()
        return {"entries": [draft(task.turns[-1].text, turn=task.turns[-1].number)]}

    def observe():
        try:
            outcome.append(mind.observe([message(f"Zebra note {n} is due.") for n in range(230)]))
        except MindprintError as error:
            outcome.append(error)

    engine.on(ExtractEntries, extract)
    engine.on(JudgeEntry, {"reasoning": "", "verdict": "unrelated"})
    importer = threading.Thread(target=observe)
    importer.start()
    assert under_way.wait(120)

    reply = mind.forget(all=True)
    importer.join()

    assert (reply.messages, len(outcome)) == (230, 1)
    assert "Zebra" not in stored(each_store)
    assert (mind.retrieve("zebra note").messages, mind.status().messages) == ([], 0)
    assert len(other.retrieve("tiers").entries) == 1


def test_forgetting_everything_stops_an_import_that_is_still_being_read(services, mind):
    def stream():
        for number in range(60):
            if number == 50:
                mind.forget(all=True)
            yield MessageIn(speaker="user", text=f"zebra {number}")

    with pytest.raises(MindprintError, match="forgotten"):
        submit(services, "me", stream(), [], ["user"])

    assert "zebra" not in stored(services)


def test_forgetting_everything_clears_the_tombstones_too(mind):
    mind.observe(CHAT)
    mind.forget(conversation_id="a")

    mind.forget(all=True)

    assert (len(mind.patterns("all").patterns), mind.voice().voice) == (4, "")
    assert mind.observe(CHAT).counts.new == 2
    assert len(mind.retrieve("zebrafish").entries) == 2


def test_a_worker_finishes_what_a_call_had_no_time_for(services, mind):
    mind.observe(CHAT)
    with time_limit(0):
        assert mind._backend.call(FORGET, conversation_id="a").status == "pending"

    work(services, "me")

    assert "zebra" not in stored(services)
    assert services.records("me").first(Erasure) is None


def test_the_counts_are_whole_when_a_worker_gets_there_first(services, mind):
    class Overtaken:
        """A store whose every commit is followed at once by a worker's run."""

        get, scan = services.store.get, services.store.scan

        def commit(self, writes):
            services.store.commit(writes)
            work(services, "me")

    mind.observe(CHAT)

    reply = mind_on(replace(services, store=Overtaken())).forget(conversation_id="a")

    assert (reply.messages, reply.entries, reply.warnings) == (1, 1, [])


def test_forgetting_needs_no_model(services, mind, engine):
    class Down:
        name = services.embedder.name

        def embed(self, _):
            raise Unavailable("The embedder is down.")

        run = embed

    mind.observe(CHAT)

    reply = mind_on(replace(services, embedder=Down(), engine=Down())).forget(conversation_id="a")

    assert (reply.status, "zebra" in stored(services)) == ("done", False)


@pytest.mark.parametrize("named", [{}, {"message_id": "m1"}, {"entry_id": "e", "all": True}])
def test_a_request_names_exactly_one_thing(mind, named):
    with pytest.raises(BadInput):
        mind.forget(**named)


def test_deleting_an_entry_by_route_needs_admin_and_says_when_there_is_none(api, mind):
    mind.observe(entries=[entry("Bake rye bread.", "a/b")])
    admin = api.key(scopes=OWNER_SCOPES)

    statuses = [
        api.call("DELETE", "/entries/a%2Fb", key).status_code for key in (api.key(), admin, admin)
    ]

    assert statuses == [403, 200, 404]


def test_the_command_asks_first(cli, mind):
    mind.observe(CHAT)

    refused = cli("forget", "--all", input="")

    assert (refused.returncode, "--yes" in refused.stderr, mind.status().messages) == (2, True, 2)
    assert cli.json("forget", "--conversation", "a", "--yes")["messages"] == 1
