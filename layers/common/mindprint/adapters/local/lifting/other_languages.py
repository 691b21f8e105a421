"""The plainest form of a reasoned position, "I think X because Y", in some other languages."""

import re

from mindprint.adapters.local.lifting.cues import cue

# For each: words that take a position, and words that give its reason.
_LANGUAGES = [
    (cue("prefiero, creo que, pienso que, deberíamos, debemos, decidí"), cue("porque, ya que")),
    (cue("prefiro, acho que, devemos, deveríamos, decidi"), cue("porque, pois, já que")),
    (cue("je (?:préfère|pense|crois), il faut, nous devons"), cue("parce que?, car, puisque")),
    (cue("preferisco, penso che, credo che, dovremmo, dobbiamo"), cue("perché, poiché")),
    (
        cue("ich (?:bevorzuge|finde|denke|glaube), wir (?:sollten|müssen), lieber"),
        cue("weil, denn"),
    ),
    (cue("ik (?:vind|denk), we moeten, liever"), cue("omdat, want")),
    (cue("я (?:считаю|думаю|предпочитаю), нам (?:нужно|стоит), лучше"), cue("потому что, так как")),
    (re.compile("我认为|我觉得|应该|我更喜欢|我决定|最好"), re.compile("因为")),
]


def split_in_other_language(sentence: str) -> tuple[str, str] | None:
    """The position and the reason."""
    for stance, because in _LANGUAGES:
        if (link := because.search(sentence)) and stance.search(sentence[: link.start()]):
            return sentence[: link.start()].rstrip(" ,，"), sentence[link.end() :].strip()
    return None
