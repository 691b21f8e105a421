"""Joins each principal's near-duplicate patterns."""

from mindprint.lambdas.chores import chore_handler
from mindprint.schedules.chores.merge import CHORE

handler = chore_handler(CHORE)
