"""Words an exception for a log."""

from pathlib import PurePath
from traceback import extract_tb

from mindprint.errors import MindprintError

_SHOWN_FRAMES = 6


def loggable(error: BaseException) -> str:
    """Another library's message may quote a user's text, so only its type and place are given."""
    if isinstance(error, MindprintError):
        return str(error)
    frames = reversed(extract_tb(error.__traceback__)[-_SHOWN_FRAMES:])
    places = (f"{'/'.join(PurePath(each.filename).parts[-2:])}:{each.lineno}" for each in frames)
    return f"{type(error).__name__} at {' < '.join(places)}"
