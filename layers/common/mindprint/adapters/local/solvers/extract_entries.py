"""Finds the sentences in which the principal takes a position and gives a reason."""

import re

from mindprint.entries.tasks import Draft, Drafts, ExtractEntries
from mindprint.text.sentences import sentences
from mindprint.text.wording import clip_words


def solve(task: ExtractEntries) -> Drafts:
    return Drafts(
        entries=[
            Draft(
                turn=turn.number,
                quote=sentence,
                type="decision",
                topic=clip_words(parts[0], 6),
                position=parts[0],
                reasoning=parts[1],
                confidence=0.7,
            )
            for turn in task.turns
            if turn.number
            for sentence in sentences(turn.text)
            if len(parts := re.split(r",?\s+because\s+", sentence, maxsplit=1)) == 2
        ]
    )
