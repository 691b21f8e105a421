"""Drops each principal's provisional patterns that were never confirmed."""

from mindprint.lambdas.chores import chore_handler
from mindprint.schedules.chores.prune import CHORE

handler = chore_handler(CHORE)
