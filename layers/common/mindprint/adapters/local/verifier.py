"""Tells what some words of the principal's mean for a question, and for a later statement.

`training/fit_verifier.py` and `training/fit_changes.py` train the two. A question needs a few
runs, and so can afford the large model. An import judges every entry, and cannot.
"""

from mindprint.adapters.local.checkpoint import DEBERTA, LARGE_DEBERTA
from mindprint.adapters.local.encoder import Encoder, encoder, softmax

BEARINGS = ("open", "yes", "no", "fits", "breaks")
"""They said yes or no to this very thing; or it only fits or breaks what they said; or neither."""
CHANGES = ("apart", "repeats", "replaces")


def bearing(said: str, question: str, option: str | None = None) -> dict[str, float]:
    """With no option, `yes` means that the answer is yes or, to an open question, is given."""
    return _chances(encoder(LARGE_DEBERTA, "verifier"), BEARINGS, said, as_asked(question, option))


def change(earlier: str, later: str) -> dict[str, float]:
    return _chances(encoder(DEBERTA, "changes"), CHANGES, earlier, later)


def as_said(words: str, answering: str | None = None) -> str:
    return f"them: {answering} me: {words}" if answering else f"me: {words}"


def as_asked(question: str, option: str | None) -> str:
    return question if option is None else f"{question} Answer: {option}"


def _chances(model: Encoder, names: tuple[str, ...], first: str, second: str) -> dict[str, float]:
    scores = model.scores(model.pair_states(first, second)[0])
    return dict(zip(names, softmax(scores).tolist(), strict=True))
