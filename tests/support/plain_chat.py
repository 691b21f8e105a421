"""Models that read a tiny language, and pass on every word that they are shown.

"Choose van ..." and "Drop van ..." are positions on the van, "Since ..." is the reason for the turn
before, and "Home ..." is a fact. All else is a remark.
"""

from dataclasses import replace

import numpy as np

from mindprint.answers.tasks import AnswerQuestion
from mindprint.memory.entries.tasks import ExtractEntries, JudgeEntry
from mindprint.memory.text.sentences import sentences
from mindprint.memory.voice import ProfileVoice
from tests.faults.scenario import with_plain_models
from tests.support.builders import draft


class OneHabit:
    """All decisions show one habit, for which no sentence is known."""

    name = "one habit"

    def places(self, texts):
        return np.ones((len(texts), 1), np.float32)

    def groups(self, decisions, _):
        return [list(range(len(decisions)))]

    def shown_move(self, *_):
        return None

    def known_move(self, _):
        return None


def reading_plain_chat(services, *, verbatim=True):
    """Not `verbatim`, it words an entry as a strong model does: with the turn that it answers."""
    services = with_plain_models(services)
    services.engine.on(ExtractEntries, lambda task: _extract(task.turns, verbatim))
    services.engine.on(JudgeEntry, _judge)
    services.engine.on(AnswerQuestion, _answer)
    services.engine.on(ProfileVoice, {"reasoning": "", "profile": "Brief."})
    return replace(services, habits=OneHabit if verbatim else lambda: None)


def _extract(turns, verbatim):
    found = []
    for before, turn, after in zip([None, *turns], turns, [*turns[1:], None], strict=False):
        for said in sentences(turn.text) if turn.number else ():
            if not said.startswith(("Choose", "Drop", "Home")):
                continue
            kind = "fact" if said.startswith("Home") else "decision"
            entry = draft(said, turn.number, type=kind, reasoning="")
            if after and after.number and after.text.startswith("Since"):
                entry["more"] = [{"turn": after.number, "quote": after.text}]
                entry["reasoning"] = after.text
            if not verbatim:
                asked = before.text if before and before.speaker == "Bo" else "a decision"
                entry |= {"topic": asked, "context": asked, "position": f"{said} ({asked})"}
                entry["pattern_observation"] = f"Stays reversible, as in {said} {asked}"
            found.append(entry)
    return {"entries": found, "verbatim": verbatim}


def _judge(task):
    earlier, later = (each.position.split()[:2] for each in (task.earlier, task.later))
    is_about_the_same = earlier[1] == later[1] or earlier[0] == later[0] == "Home"
    verdict = "same" if earlier == later else "contradiction" if is_about_the_same else "unrelated"
    return {"reasoning": "", "verdict": verdict}


def _answer(task):
    """With options it takes the first, on all its grounds. Without, nothing is settled."""
    cited = [{"number": each.number, "words": each.text} for each in task.grounds]
    return {
        "reasoning": "",
        "citations": cited if task.options else [],
        "support": "stated",
        "choice": 0,
        "certainty": 0.9,
        "answer": None,
    }
