"""Joins each principal's near-duplicate patterns."""

from mindprint.lambdas.chores import chore_handler
from mindprint.schedules.chore import all_chores

handler = chore_handler(all_chores()["merge"])
