"""Runs the nightly pass."""

from mindprint.lambdas.chores import chore_handler
from mindprint.schedules.chore import all_chores

handler = chore_handler(all_chores()["memory_signal"])
