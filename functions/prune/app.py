"""Drops each principal's provisional patterns that were never confirmed."""

from mindprint.lambdas.chores import chore_handler
from mindprint.schedules.chore import all_chores

handler = chore_handler(all_chores()["prune"])
