"""The queue only wakes a worker. The work itself is in the store, so a lost wake-up loses none."""

from typing import Protocol


class Queue(Protocol):
    def wake(self, principal: str) -> None:
        """Ask for a principal's pending work to be done. May raise Unavailable."""
