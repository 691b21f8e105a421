"""Sweeps each principal's jobs once a day, and requeues waiting work every few minutes."""

from mindprint.lambdas.backlog import watch_backlog
from mindprint.lambdas.chores import chore_handler
from mindprint.schedules.chores.sweep import CHORE

handler = chore_handler(CHORE, watch_backlog)
