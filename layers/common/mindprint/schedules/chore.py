"""A chore: what to run, for whom, and when. `serve`, `mcp` and EventBridge run the same ones."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, time

from mindprint.access.principals import all_principals
from mindprint.discovery import modules_of
from mindprint.services import Services

ZONE = "America/Los_Angeles"


@dataclass(frozen=True)
class Chore:
    name: str
    """Also the name of its Lambda function's folder."""
    at: time
    """In ZONE."""
    run: Callable[[Services, str, datetime], object]
    """Takes the principal and the scheduled time. Running twice has the effect of once.

    It raises Unavailable to be tried again later.
    """
    weekday: int | None = None
    """Monday is 0. None is every day."""
    principals: Callable[[Services], Iterable[str]] = all_principals


def all_chores() -> dict[str, Chore]:
    """Each module of `schedules.chores` holds one, as `CHORE`."""
    return {each.CHORE.name: each.CHORE for each in modules_of("mindprint.schedules.chores")}
