"""The local engine shortens a profile by cutting its end."""

from mindprint.text.wording import clip_words
from mindprint.voice.rules import MAX_PROFILE_WORDS
from mindprint.voice.tasks import Consolidated, ConsolidateVoice


def solve(task: ConsolidateVoice) -> Consolidated:
    return Consolidated(profile=clip_words(task.profile, MAX_PROFILE_WORDS))
