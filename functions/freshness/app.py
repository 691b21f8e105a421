"""Asks each enrolled principal about one old signal."""

from mindprint.lambdas.chores import chore_handler
from mindprint.schedules.chores.freshness import CHORE

handler = chore_handler(CHORE)
