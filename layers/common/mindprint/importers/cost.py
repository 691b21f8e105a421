"""Estimates what an import sends to a paid model. No I/O."""

from mindprint.importers.batch import Totals

_CHARACTERS_A_TOKEN = 4
# For each message of the principal's: its share of the instructions, and of the calls that judge
# what is found in it. With an entry in every fifth message, 1,900 to 2,900 were measured.
_OVERHEAD_CHARACTERS = 2400
# Others' messages are sent only as the context of one of the principal's, and cut short.
_CONTEXT_CHARACTERS = 500


def estimated_tokens(totals: Totals, entries: int) -> int:
    """Prompt tokens, to two figures."""
    context = min(totals.other_characters, totals.own * _CONTEXT_CHARACTERS)
    overhead = (totals.own + entries) * _OVERHEAD_CHARACTERS
    tokens = (totals.own_characters + context + overhead) // _CHARACTERS_A_TOKEN
    return round(tokens, 2 - len(str(tokens)))
