"""The laptop's queue: one thread that works off whatever the store says is pending."""

import logging
import threading
import time

from mindprint.errors import MindprintError
from mindprint.jobs.waiting import all_waiting
from mindprint.jobs.worker import work
from mindprint.services import Services

# Principals take turns, so one's import does not hold up another's message.
_TURN_SECONDS = 2
# Finds work that another process has left, and tries again after an outage.
_LOOK_AGAIN_SECONDS = 5
_log = logging.getLogger(__name__)


class BackgroundWorker:
    def __init__(self) -> None:
        self._woken = threading.Event()
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def wake(self, principal: str) -> None:
        del principal
        self._woken.set()

    def start(self, services: Services) -> None:
        self._thread = threading.Thread(target=self._run, args=[services], daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """A step that is cut short is done again by the next worker."""
        self._stopping.set()
        self._woken.set()
        if self._thread:
            self._thread.join(_TURN_SECONDS)

    def _run(self, services: Services) -> None:
        while not self._stopping.is_set():
            self._woken.clear()
            try:
                finished = [self._turn(services, mark.id) for mark in all_waiting(services)]
            except MindprintError as error:
                _log.warning("Cannot list pending work. %s", error)
                finished = []
            if all(finished):
                self._woken.wait(_LOOK_AGAIN_SECONDS)

    def _turn(self, services: Services, principal: str) -> bool:
        """False if there is more to do straight away."""
        end = time.monotonic() + _TURN_SECONDS
        try:
            return work(
                services, principal, lambda: time.monotonic() < end and not self._stopping.is_set()
            )
        except MindprintError as error:
            _log.warning("Work stays pending. %s", error)
        except Exception as error:  # The thread must outlive a fault in one principal's work.
            _log.error("Work stays pending after %s.", type(error).__name__)
        return True
