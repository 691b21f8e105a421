"""Many callers, workers and processes at once."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Barrier

import pytest

from mindprint.adapters.sqlite_store import SqliteStore
from mindprint.memory.entries.records import Entry
from mindprint.memory.messages.records import Message
from mindprint.worker.work import work
from tests.faults.scenario import MOVE
from tests.support.builders import draft, entry, learned_patterns, message, mind_on
from tests.support.http_api import HttpApi

CALLERS = 16


def at_once(act, callers=CALLERS):
    start = Barrier(callers)

    def released(number):
        start.wait()
        return act(number)

    with ThreadPoolExecutor(callers) as pool:
        return list(pool.map(released, range(callers)))


def test_16_callers_reporting_one_move_make_one_pattern_with_16_observations(each_store):
    # Each worker tries every caller's work, and moto serves one call at a time. On AWS a principal
    # has one worker, or two for a moment, so three race there.
    workers = CALLERS if isinstance(each_store.store, SqliteStore) else 3

    def report(number):
        # With services of their own, as on different machines.
        mind = mind_on(replace(each_store))
        said = entry(f"Rent thing{number}.", f"e{number}", MOVE)
        return mind.observe(entries=[said], wait=number < workers).status

    assert at_once(report)[:workers] == ["done"] * workers
    assert work(each_store, "me")

    (pattern,) = learned_patterns(mind_on(each_store))
    assert pattern.observation_count == len(pattern.observations) == CALLERS
    assert {each.entry_id for each in pattern.observations} == {f"e{n}" for n in range(CALLERS)}


@pytest.mark.parametrize("ids", [["m1"] * 4, ["m1", "m2", "m3", "m4"]])
def test_writers_at_once_do_not_make_the_same_memory_twice(each_store, ids):
    said = "Rent the van because the route is new."
    at_once(lambda n: mind_on(replace(each_store)).observe([message(said, ids[n])]), len(ids))

    (known,) = each_store.records("me").all(Entry)
    assert sorted(each.message_id for each in known.statements) == sorted(set(ids))


def test_no_state_shared_between_requests_sends_a_write_to_another_principal(services):
    api = HttpApi(services)
    keys = [api.key(f"p{number}") for number in range(CALLERS)]

    def write(number):
        for turn in range(5):
            body = {"messages": [message(f"p{number} {turn}")]}
            assert api.call("POST", "/observe", keys[number], body).status_code == 202
        api.work(f"p{number}")

    at_once(write)

    for number in range(CALLERS):
        texts = sorted(each.text for each in services.records(f"p{number}").all(Message))
        assert texts == [f"p{number} {turn}" for turn in range(5)]


def test_two_processes_share_one_data_folder(cli, model_server, services, tmp_path):
    def extract(data):
        own = (turn for turn in data["turns"] if turn.get("number"))
        return {"entries": [draft(t["text"], t["number"], pattern_observation=MOVE) for t in own]}

    model_server.on("extract_entries", extract)
    lines = [
        json.dumps(message(f"Rent a{n} b{n} c{n}.", f"m{n}", conversation_id=f"c{n % 6}"))
        for n in range(60)
    ]
    for number, part in enumerate([lines[:40], lines[20:]]):
        (tmp_path / f"{number}.jsonl").write_text("\n".join(part))

    jobs = at_once(
        lambda n: cli.json("observe", tmp_path / f"{n}.jsonl", MINDPRINT_EMBEDDING_MODEL="hashed"),
        2,
    )

    assert sum(job["counts"]["new"] for job in jobs) == 60
    mind = mind_on(services)
    status = mind.status()
    assert (status.messages, status.entries, status.pending, status.failed) == (60, 60, 0, 0)
    assert [each.observation_count for each in learned_patterns(mind)] == [60]
    assert len(services.index.keys("me", None, 200)) == 120
