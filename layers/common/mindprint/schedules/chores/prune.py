"""Daily, after the nightly pass."""

from datetime import time

from mindprint.patterns.prune import prune
from mindprint.schedules.chore import Chore

CHORE = Chore("prune", time(3, 0), prune)
