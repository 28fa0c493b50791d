"""The time by which rooms go."""

import time

from server.store.database import LONGEST_BEAT


class ServiceClock:
    """Seconds during which some server was serving. It halts when the store stops confirming them."""

    def __init__(self, served: float) -> None:
        self.confirm(served)

    def confirm(self, served: float) -> None:
        self._offset = time.monotonic() - served
        self._limit = served + LONGEST_BEAT

    def now(self) -> float:
        now = time.monotonic() - self._offset
        return now if now < self._limit else self._limit
