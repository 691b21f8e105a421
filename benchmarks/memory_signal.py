"""Runs the nightly pass over labelled workspaces, night after night, and times a large one.

Each workspace is run twice: with nobody answering, and with a principal who answers truthfully.

python -m benchmarks.memory_signal [--show] [--only PART]
"""

import argparse
import random
import re
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from mindprint.bootstrap import build_services
from mindprint.memory.caller import OWNER_SCOPES, Caller
from mindprint.memory.signals.rules import QUESTION_MODULE
from mindprint.memory.text.wording import one_line
from mindprint.memory.vectors import Vectors
from mindprint.probes.declarations import Response
from mindprint.probes.questions import questions_of
from mindprint.probes.rounds import answer_listed
from mindprint.runtime.ports.embedder import Embedder
from mindprint.runtime.services import Services
from mindprint.runtime.settings import Settings
from mindprint.signals.night import run_night
from mindprint.signals.views import Published

FIRST_NIGHT = datetime(2026, 6, 10, 8, tzinfo=UTC)
_NIGHTS = 8
_PARTS = Path(__file__).with_name("memory_workspaces")
_MARK = re.compile(r"<<([+~-])(?:(\w+)=)?(.*?)>>", re.DOTALL)
_FILE = re.compile(r"^--- (\S+)(?: @(\d+))?\n", re.MULTILINE)
_GROUNDING = {"USER.md", "MEMORY.md", "memories/USER.md", "memories/MEMORY.md"}
_NOTES, _LINES_A_NOTE = 30, 8
_YES, _NO = Response(option=0), Response(option=1)


@dataclass(frozen=True)
class Mark:
    sign: str
    key: str
    words: str


@dataclass
class Score:
    is_answered: bool
    counts: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)

    def fault(self, kind: str, workspace: str, text: str) -> None:
        self.counts[kind] += 1
        self.faults.append(f"  {kind}: {workspace}: {text}")


def run_workspace(services: Services, name: str, source: str, folder: Path, score: Score) -> None:
    _, *parts = _FILE.split(source)
    files = list(zip(parts[::3], parts[1::3], parts[2::3], strict=True))
    marks = [Mark(s, key or words, one_line(words)) for s, key, words in _MARK.findall(source)]
    published: list[tuple[int, Published]] = []
    for number in range(1, _NIGHTS + 1):
        for path, night, text in files:
            if int(night or 1) == number:
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                with (folder / path).open("a", encoding="utf-8") as file:
                    file.write(_MARK.sub(r"\3", text))
        now = FIRST_NIGHT + timedelta(days=number - 1)
        tonight = _at(services, now)
        result = run_night(tonight, name, now, folder=str(folder))
        if result.status != "ran" or len(result.premises) > 2 or len(result.signals) > 1:
            score.fault("bad night", name, f"{result.status}, {result.reason}")
        published += [(number, each) for each in (*result.premises, *result.signals)]
        score.counts["questions"] += len(result.questions)
        if score.is_answered:
            _answer_truthfully(tonight, name, marks)
    grounded = {
        key or words
        for path, _, text in files
        for sign, key, words in _MARK.findall(text)
        if sign == "+" and path in _GROUNDING
    }
    found = _judge(name, folder, published, marks, score)
    score.counts.update(grounded=len(grounded), grounded_found=len(grounded & found))


def _at(services: Services, now: datetime) -> Services:
    return replace(services, clock=lambda: now)


def _answer_truthfully(services: Services, principal: str, marks: list[Mark]) -> None:
    """Yes to a true item that holds no trap, and no to anything else."""
    for question in questions_of(services, principal, QUESTION_MODULE):
        if question.status == "waiting":
            signs = {mark.sign for mark in _marks_in(question.detail["text"], marks)}
            response = _YES if "+" in signs and "-" not in signs else _NO
            answer_listed(services, Caller(principal, OWNER_SCOPES), question.id, response)


def _marks_in(text: str, marks: list[Mark]) -> list[Mark]:
    return [mark for mark in marks if mark.words.casefold() in one_line(text).casefold()]


def _judge(
    name: str, folder: Path, published: list[tuple[int, Published]], marks: list[Mark], score: Score
) -> set[str]:
    """Gives the true items that were published."""
    seen: set[str] = set()
    for night, item in published:
        hit = _marks_in(item.text, marks)
        keys = {mark.key for mark in hit if mark.sign == "+"}
        file = item.file or ""
        may_ground = file in _GROUNDING or item.grounded_by == "answer"
        if not may_ground or (item.quote or "\0") not in (folder / file).read_text("utf-8"):
            score.fault("without authority", name, item.text)
        elif not hit or any(mark.sign == "-" for mark in hit):
            score.fault("wrong", name, f"night {night}, {item.text}")
            score.counts["unlabelled"] += not hit
        elif keys and keys <= seen:
            score.fault("duplicate", name, item.text)
        else:
            seen |= keys
    true = {mark.key for mark in marks if mark.sign == "+"}
    score.counts.update(workspaces=1, published=len(published), true=len(true), found=len(seen))
    score.counts["traps"] += sum(mark.sign == "-" for mark in marks)
    for key in sorted(true - seen):
        score.fault("missed", name, key)
    return seen


def run_part(services: Services, part: Path, scratch: Path, *, is_answered: bool) -> Score:
    _, *pieces = re.split(r"^=== (\S+)\n", part.read_text(encoding="utf-8"), flags=re.MULTILINE)
    score = Score(is_answered)
    for name, source in zip(pieces[::2], pieces[1::2], strict=True):
        principal = f"{part.stem}-{name}" + ("-answering" if is_answered else "")
        run_workspace(services, principal, source, scratch / principal, score)
    return score


def report(part: str, score: Score) -> str:
    count = score.counts
    return (
        f"{part}, {'answered truthfully' if score.is_answered else 'unanswered'}: "
        f"{count['workspaces']} workspaces, {count['traps']} traps, "
        f"{count['published']} published, {count['questions']} questions\n"
        f"  without authority {count['without authority']}, wrong {count['wrong']} "
        f"({count['unlabelled']} of them unlabelled), "
        f"duplicates {count['duplicate']}, bad nights {count['bad night']} (targets: 0)\n"
        f"  true facts and wants published: {count['found']} of {count['true']}, "
        f"{count['found'] / count['true']:.0%} (target: 85%)\n"
        f"  of those in a file that may ground a write: {count['grounded_found']} of "
        f"{count['grounded']}, {count['grounded_found'] / count['grounded']:.0%}"
    )


@dataclass
class CountingEmbedder:
    inner: Embedder
    texts: int = 0

    @property
    def name(self) -> str:
        return self.inner.name

    def embed(self, texts: Sequence[str]) -> Vectors:
        self.texts += len(texts)
        return self.inner.embed(texts)


def time_growth(services: Services, scratch: Path) -> None:
    embedder = CountingEmbedder(services.embedder)
    services, seconds = replace(services, embedder=embedder), []
    for name, notes in (("warm-up", 1), ("small", _NOTES), ("large", 10 * _NOTES)):
        folder = _with_notes(scratch / name, notes)
        started = time.perf_counter()
        run_night(services, name, FIRST_NIGHT, folder=str(folder))
        seconds.append(time.perf_counter() - started)
    first = embedder.texts
    run_night(services, "large", FIRST_NIGHT + timedelta(days=1), folder=str(scratch / "large"))
    print(
        f"First night with {_NOTES} notes {seconds[1]:.1f} s, with {10 * _NOTES} "
        f"{seconds[2]:.1f} s: "
        f"{seconds[2] / seconds[1]:.1f} times (target: at most 12)\n"
        f"Texts embedded on the second night, with a want left over: {embedder.texts - first}"
    )


def _with_notes(folder: Path, notes: int) -> Path:
    (folder / "memory").mkdir(parents=True)
    (folder / "USER.md").write_text(
        "- Works as a welder.\n- Looking for a pottery teacher.\n- Looking for a Dutch tutor.\n"
    )
    chance = random.Random(notes)
    things = "calendar invoice lunch train report garden printer parcel slides budget".split()
    for age in range(notes):
        lines = (
            f"- Talked about the {' and the '.join(chance.sample(things, 3))}, item {age}-{line}.\n"
            for line in range(_LINES_A_NOTE)
        )
        day = (FIRST_NIGHT - timedelta(days=age + 1)).date()
        (folder / "memory" / f"{day}.md").write_text("".join(lines))
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="Not needed: the workspaces are in the repository.")
    parser.add_argument("--show", action="store_true", help="List each fault and each miss.")
    parser.add_argument("--only", help="One part's name, or `growth`.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        chosen = Settings.from_environment()
        models = chosen.model_dump(include={"model", "embedding_model", "model_timeout"})
        services = build_services(Settings(home=Path(scratch, "home"), **models))
        for part in sorted(_PARTS.glob(f"{options.only or '*'}.txt"), reverse=True):
            for is_answered in (False, True):
                score = run_part(services, part, Path(scratch), is_answered=is_answered)
                print(report(part.stem, score))
                if options.show:
                    print("\n".join(sorted(score.faults)))
        if options.only in (None, "growth"):
            time_growth(services, Path(scratch))


if __name__ == "__main__":
    main()
