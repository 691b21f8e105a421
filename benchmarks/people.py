"""Learns fictional people from their chats, asks about them, and scores both against their keys.

Each folder holds `messages.jsonl` and `truth.json`. docs/figures.md defines the measures.
"""

import argparse
import json
import os
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.relay import relaying
from benchmarks.relayed_agent import read_history
from mindprint import Mindprint
from mindprint.models import Answer

Json = dict[str, Any]
Note = Callable[[str], None]
_OWN_WORD = ("said", "changed", "past")
_SHARE_OF_A_HABIT, _SURE = 0.6, 0.8
_WAITING_AT_ONCE = 64


class Scores:
    def __init__(self) -> None:
        self._hits: Counter[str] = Counter()
        self._cases: Counter[str] = Counter()

    def add(self, measure: str, outcomes: Iterable[object]) -> None:
        for outcome in outcomes:
            self._hits[measure] += bool(outcome)
            self._cases[measure] += 1

    def __str__(self) -> str:
        return "\n".join(
            f"{name}: {self._hits[name]} of {cases} ({self._hits[name] / cases:.0%})"
            for name, cases in sorted(self._cases.items())
        )


def score_learning(mind: Mindprint, truth: Json, scores: Scores, note: Note) -> None:
    entries = mind.entries(status="all").entries
    cites = {each.id: {quote.message_id for quote in each.evidence} for each in entries}
    cited = set().union(*cites.values())
    true = {message for group in (*truth["positions"], *truth["facts"]) for message in group}
    scores.add("1 positions found", (cited.intersection(each) for each in truth["positions"]))
    scores.add("1 entries right", (true & each for each in cites.values()))
    scores.add("1 not theirs, yet an entry", (each in cited for each in truth["not_theirs"]))
    for entry in entries:
        if not true & cites[entry.id]:
            note(f"wrong entry: {entry.question} >> {entry.position} {entry.reasoning}")

    replaced = set().union(*(cites[each.id] for each in entries if each.superseded_by))
    if changed := {earlier for earlier, _ in truth.get("changes", ())}:
        old = [set(each) for each in truth["positions"] if changed.intersection(each)]
        scores.add("1 changes of mind seen", (each & replaced for each in old))
        retired = (cites[each.id] for each in entries if each.superseded_by)
        scores.add("1 superseded rightly", (any(e & each for e in old) for each in retired))

    found = set()
    for pattern in mind.patterns("confirmed").patterns:
        shown = [cites.get(each.entry_id, set()) for each in pattern.observations]
        counts = {
            habit["habit"]: sum(bool(each.intersection(habit["message_ids"])) for each in shown)
            for habit in truth["habits"]
        }
        habit = max(counts, key=counts.__getitem__)
        is_habit = counts[habit] >= max(2, _SHARE_OF_A_HABIT * len(shown))
        scores.add("2 confirmed patterns that are one habit", [is_habit])
        found |= {habit} if is_habit else set()
        note(
            f"pattern, {counts[habit]} of {len(shown)}: {pattern.template} <- {is_habit and habit}"
        )
    scores.add("2 habits confirmed", (each["habit"] in found for each in truth["habits"]))


def score_answers(answers: Iterable[Answer], truth: Json, scores: Scores, note: Note) -> None:
    for case, answer in zip(truth["questions"], answers, strict=True):
        kind = case["kind"]
        is_right = case["answer"] is not None and answer.choice == case["answer"]
        if answer.basis == "entry":
            scores.add('3 "they said so" true', [is_right and kind != "implied"])
        if kind in _OWN_WORD:
            scores.add("3 said, changed and past right", [is_right])
        elif kind == "implied":
            scores.add("4 implied right", [is_right])
            scores.add("4 implied wrong", [not is_right and answer.choice is not None])
        else:
            scores.add("3 unknown where it must be", [answer.basis == "unknown"])
        if answer.basis != "unknown":
            band = f"{_SURE} or more" if answer.confidence >= _SURE else f"under {_SURE}"
            scores.add(f"5 right on basis {answer.basis}, at confidence {band}", [is_right])
        if answer.choice != case["answer"] or (kind == "implied" and answer.basis == "entry"):
            note(_shown(case, answer))


def score_open_answers(answers: Iterable[Answer], truth: Json, scores: Scores, note: Note) -> None:
    """With no options to choose from, an answer is right if it cites the words that settle it."""
    for case, answer in zip(_checkable(truth), answers, strict=True):
        cited: set[str | None] = {each.id for each in answer.messages}
        cited |= {quote.message_id for each in answer.entries for quote in each.evidence}
        cited |= {quote.message_id for each in answer.facts for quote in each.evidence}
        is_right = bool(cited.intersection(case.get("evidence", ())))
        if answer.basis == "entry":
            scores.add('6 no options: "they said so" true', [is_right])
        if case["kind"] in _OWN_WORD:
            scores.add("6 no options: said, changed and past right", [is_right])
        else:
            scores.add("6 no options: unknown where it must be", [answer.basis == "unknown"])
        if not is_right and (case["kind"] in _OWN_WORD or answer.basis != "unknown"):
            note(f"no options, {_shown(case, answer)}")


def _checkable(truth: Json) -> list[Json]:
    """A question that only a habit settles makes no sense without its options."""
    if not any("evidence" in each for each in truth["questions"]):
        return []
    return [each for each in truth["questions"] if each["kind"] != "implied"]


def _shown(case: Json, answer: Answer) -> str:
    said = " ".join(answer.answer.split())
    return f"{case['kind']}, {answer.basis} {answer.confidence}: {case['question']} -> {said}"


def learn(key: Path, home: Path, agent: Path | None) -> None:
    """In a home that is kept, what is already learned costs nothing."""
    lines = key.with_name("messages.jsonl").read_text(encoding="utf-8").splitlines()
    with Mindprint(home) as mind:
        me = json.loads(key.read_bytes())["principal"]
        if (job := mind.observe([json.loads(each) for each in lines], me=[me])).status != "done":
            raise SystemExit(job.error)
    if agent:
        read_history(home, agent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=Path, help="holds a folder for each person")
    parser.add_argument("--only", action="append", metavar="NAME", help="may be repeated")
    parser.add_argument("--misses", action="store_true", help="list the patterns and the mistakes")
    parser.add_argument("--no-questions", action="store_true")
    parser.add_argument("--homes", type=Path, help="keep what is learned here, for another run")
    parser.add_argument("--relay", type=Path, help="the model answers in this folder: see relay.py")
    parser.add_argument("--agent", type=Path, help="an agent reads over MCP, answering in this one")
    arguments, scores = parser.parse_args(), Scores()
    note: Note = print if arguments.misses else lambda _: None
    keys = sorted(arguments.people.glob("*/truth.json"))
    keys = [each for each in keys if not arguments.only or each.parent.name in arguments.only]
    with ExitStack() as stack:
        homes = arguments.homes or Path(stack.enter_context(TemporaryDirectory()))
        if arguments.relay:
            relay, environment = stack.enter_context(relaying(arguments.relay))
            os.environ |= environment
            stack.callback(print, relay)
        pool = stack.enter_context(ThreadPoolExecutor(_WAITING_AT_ONCE if arguments.relay else 1))
        list(pool.map(lambda key: learn(key, homes / key.parent.name, arguments.agent), keys))
        asked = []
        for key in keys:
            truth = json.loads(key.read_bytes())
            mind = stack.enter_context(Mindprint(homes / key.parent.name))
            score_learning(mind, truth, scores, note)
            if not arguments.no_questions:
                cases = [(each["question"], each["options"]) for each in truth["questions"]]
                asked.append((score_answers, pool.map(mind.ask, *zip(*cases, strict=True)), truth))
                questions = [each["question"] for each in _checkable(truth)]
                asked.append((score_open_answers, pool.map(mind.ask, questions), truth))
        for score, answers, truth in asked:
            score(answers, truth, scores, note)
    print(scores)


if __name__ == "__main__":
    main()
