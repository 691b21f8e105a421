"""The Pydantic models that the Python class takes and returns. This module is public."""

from mindprint.answers.views import Answer
from mindprint.api.routes.forget import Forgotten
from mindprint.api.routes.lists import EntryList, PatternList, VoiceView
from mindprint.client.export_files import ExportSummary
from mindprint.entries.views import EntryView, Evidence
from mindprint.jobs.status import JobView, StatusView
from mindprint.messages.inputs import EntryIn, MessageIn
from mindprint.patterns.views import PatternView
from mindprint.retrieval.views import Asker, MessageView, Retrieval

__all__ = [
    "Answer",
    "Asker",
    "EntryIn",
    "EntryList",
    "EntryView",
    "Evidence",
    "ExportSummary",
    "Forgotten",
    "JobView",
    "MessageIn",
    "MessageView",
    "PatternList",
    "PatternView",
    "Retrieval",
    "StatusView",
    "VoiceView",
]
