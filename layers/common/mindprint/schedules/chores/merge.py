"""Weekly, so every provisional pattern meets a merge before it expires."""

from datetime import datetime, time

from mindprint.patterns.merge.history import scrub_merge_history
from mindprint.patterns.merge.run import merge
from mindprint.schedules.chore import Chore
from mindprint.services import Services

_SUNDAY = 6


def _merge(services: Services, principal: str, _: datetime) -> None:
    merge(services, principal)
    scrub_merge_history(services, principal)


CHORE = Chore("merge", time(3, 30), _merge, weekday=_SUNDAY)
