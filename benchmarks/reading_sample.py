"""Prints what was learned from one author's messages, for someone to read and label."""

import argparse
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.learning import read_messages
from mindprint import Mindprint

_DRAWN = 40


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON Lines, all by one author")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    messages = read_messages(arguments.file)
    with TemporaryDirectory() as home, Mindprint(home) as mind:
        mind.observe(messages, me={each["speaker"] for each in messages})
        entries, patterns = mind.entries().entries, mind.patterns("all").patterns

    print(f"{len(entries)} entries from {len(messages)} messages")
    drawn = random.Random(arguments.seed).sample(entries, min(_DRAWN, len(entries)))
    for number, entry in enumerate(drawn, 1):
        print(f"{number}. {entry.position}\n    Why: {entry.reasoning}")
    for pattern in sorted(patterns, key=lambda each: -each.observation_count):
        print(f"{pattern.status} ({pattern.observation_count}): {pattern.template}")


if __name__ == "__main__":
    main()
