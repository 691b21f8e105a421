"""The local engine's /ask on decisions: stated ones, and ones to be inferred from a pattern.

    python -m benchmarks.ask_decisions

One principal holds every move and statement of ask_cases.json at once, so each has rivals.
Each person of ask_people.json is a principal of their own.
"""

import argparse
import json
import random
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from benchmarks.ask import PARTS
from mindprint import Mindprint

_ASKER = {"context": "other teams"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=PARTS, help="Left out, both.")
    chosen = parser.parse_args().part
    cases = _read("ask_cases.json")
    with tempfile.TemporaryDirectory() as home, Mindprint(home=home) as mind:
        mind.observe(
            [{"speaker": "user", "text": each["said"]} for each in cases["statements"]],
            [entry for move in cases["moves"] for entry in _entries(move)],
        )
        for place, part in enumerate(PARTS):
            if chosen in (None, part):
                print(part)
                kinds = ("statements", "moves", "unrelated")
                _report(mind, *(cases[kind][place::2] for kind in kinds))
                _report_people(_read("ask_people.json")["people"][place::2])


def _read(name: str) -> Any:
    return json.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def _report_people(people: list[Any]) -> None:
    inferred, unrelated = Counter[str](), []
    for person in people:
        with tempfile.TemporaryDirectory() as home, Mindprint(home=home) as mind:
            mind.observe(entries=[entry for move in person["moves"] for entry in _entries(move)])
            inferred += _outcomes(mind, _choices(person["moves"]), 0)
            unrelated += [mind.ask(text, options).basis for text, *options in person["unrelated"]]
    print(f"  {len(people)} more people   {_listed(inferred)}")
    print(f"                  {unrelated.count('unknown')} of {len(unrelated)} unrelated unknown")


def _entries(move: dict[str, Any]) -> Iterable[dict[str, str]]:
    for position, reasoning in move["cases"]:
        yield {"position": position, "reasoning": reasoning, "pattern_observation": move["move"]}
    yield {
        "position": f"Make an exception in case {len(move['move'])}-{len(move['opposite'])}.",
        "reasoning": "It is different there.",
        "pattern_observation": move["opposite"],
        **_ASKER,
    }


def _report(
    mind: Mindprint, statements: list[Any], moves: list[Any], unrelated: list[list[str]]
) -> None:
    learned = {
        each.observations[0].text: each for each in mind.patterns().patterns if each.observations
    }
    varied = [each for each in moves if (held := learned.get(each["move"])) and held.variants]
    print(f"  stated          {_listed(_outcomes(mind, _choices(statements), 0))}")
    print(f"  by a pattern    {_listed(_outcomes(mind, _choices(moves), 0))}")
    print(f"  by its variant  {_listed(_outcomes(mind, _choices(varied), 1, _ASKER))}")
    print(f"                  ({len(varied)} of {len(moves)} opposites were learned as variants)")
    unknown = sum(
        mind.ask(question, options).basis == "unknown" for question, *options in unrelated
    )
    print(f"  unrelated       {unknown} of {len(unrelated)} unknown")
    found = [
        any(
            seen.text == move["move"]
            for pattern in mind.retrieve(f"{question} {' or '.join(options)}?").patterns
            for seen in pattern.observations
        )
        for move in moves
        for question, *options in move["choices"]
    ]
    print(f"  retrieve has the pattern among its 4 of {len(learned)}: {sum(found)} of {len(found)}")


def _choices(cases: Sequence[Any]) -> list[list[str]]:
    return [choice for case in cases for choice in case["choices"]]


def _outcomes(
    mind: Mindprint, choices: list[list[str]], right: int, asker: dict[str, str] | None = None
) -> Counter[str]:
    chance, outcomes = random.Random(0), Counter[str]()
    for question, *options in choices:
        shuffled = chance.sample(options, len(options))
        answer = mind.ask(question, shuffled, asker=asker)
        if answer.choice is None:
            outcomes["unknown"] += 1
        else:
            verdict = "right" if shuffled[answer.choice] == options[right] else "wrong"
            outcomes[f"{verdict} as {answer.basis}"] += 1
    return outcomes


def _listed(outcomes: Counter[str]) -> str:
    counts = ", ".join(f"{n} {name}" for name, n in sorted(outcomes.items()))
    return f"of {outcomes.total()}: {counts}"


if __name__ == "__main__":
    main()
