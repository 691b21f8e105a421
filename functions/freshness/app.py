"""Asks each enrolled principal about one old signal."""

from mindprint.lambdas.chores import chore_handler
from mindprint.schedules.chore import all_chores

handler = chore_handler(all_chores()["freshness"])
