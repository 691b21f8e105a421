"""Weekly, so every provisional pattern meets a merge before it expires."""

from datetime import datetime, time

from mindprint.errors import BadReply
from mindprint.patterns.merge.history import scrub_merge_history
from mindprint.patterns.merge.run import merge
from mindprint.schedules.chore import Chore
from mindprint.services import Services

_SUNDAY = 6


def _merge(services: Services, principal: str, _: datetime) -> None:
    scrub_merge_history(services, principal)
    merged = merge(services, principal)
    if merged.unexamined:
        raise BadReply(merged.warnings[-1])


CHORE = Chore("merge", time(3, 30), _merge, weekday=_SUNDAY)
