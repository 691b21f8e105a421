"""Tells other programs that something happened."""

from collections.abc import Mapping
from typing import Protocol


class Events(Protocol):
    def publish(self, principal: str, name: str, detail: Mapping[str, object]) -> None:
        """Deliver one event, at least once. May raise Unavailable."""
