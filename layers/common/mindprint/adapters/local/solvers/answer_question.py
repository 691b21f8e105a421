"""Chooses among options, or selects what to quote. It writes no answer of its own."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mindprint.adapters.local.answering import Asked, Conclusion, inferred, spoken_to, stated
from mindprint.adapters.local.precedents import custom_in
from mindprint.answers.tasks import AnswerQuestion, Citation, ProposedAnswer
from mindprint.memory.text.dates import asks_of_all_time, changed_matter, without_period


def solve(task: AnswerQuestion) -> ProposedAnswer:
    text = without_period(task.question) if task.held_on else task.question
    question = Asked(text, [each.text for each in task.options])
    custom = custom_in(question, [each for each in task.grounds if each.kind == "precedent"])
    task = task.model_copy(update={"grounds": [e for e in task.grounds if e.kind != "precedent"]})
    if custom:
        return _proposal(custom.conclusion(question, task.grounds))
    if (matter := changed_matter(text)) is not None:
        return _proposal(_change_of_mind(question, matter, task))
    found = spoken_to(question, task.grounds, ever=asks_of_all_time(text))
    if task.options:
        return _proposal(found or inferred(question, task.grounds))
    if (found and found.is_stated) or not (sides := sides_of(text)):
        return _proposal(found)
    return _proposal(inferred(Asked(text, sides), task.grounds) or found, sides)


def _change_of_mind(question: Asked, matter: str, task: AnswerQuestion) -> Conclusion | None:
    """Yes, if a position on it was replaced. That none was found proves nothing."""
    later = {each.id: each for each in task.grounds}
    replaced = [each for each in task.grounds if each.replaced_by and each.replaced_by in later]
    found = stated(Asked(f"What do I think about {matter}", []), replaced)
    if found is None or (question.options and not question.polar):
        return None
    grounds = [*found.grounds, later[found.grounds[0].replaced_by or ""]]
    return replace(found, grounds=grounds, choice=question.polar[0] if question.polar else None)


def sides_of(question: str) -> list[str]:
    """The options that a question offers by its own form. An open question offers none."""
    last = re.split(r"[.!:;,] (?!or\b)", question.strip(" ?"))[-1]
    if len(sides := re.split(r",? or ", last)) == 2:
        return [" ".join(sides[0].split()[-len(sides[1].split()) - 1 :]), sides[1]]
    return (
        ["Yes", "No"] if re.match(r"(?:should|shall|would|will|can|do|does)\b", last, re.I) else []
    )


def _proposal(found: Conclusion | None, sides: Sequence[str] = ()) -> ProposedAnswer:
    grounds = found.grounds if found else []
    return ProposedAnswer.model_validate(
        {
            "reasoning": "",
            "citations": [Citation(number=each.number, words=each.text) for each in grounds],
            "support": ("stated" if found.is_stated else "inferred") if found else "none",
            "choice": found and found.choice,
            "certainty": found.chance if found else 0,
            "answer": None,
            "side": sides[found.choice] if found and sides and found.choice is not None else None,
        }
    )
