"""The time by which rooms go."""

import time
from math import inf

from server.store.database import LONGEST_BEAT


class ServiceClock:
    """Seconds during which moves could be committed. It runs ahead of the store's word by a beat or two.

    If that word does not come, the store was failing all along, so it goes back to the last and halts.
    """

    def __init__(self, served: float) -> None:
        self.confirm(served)

    def confirm(self, served: float) -> None:
        self._served, self._confirmed_at = served, time.monotonic()

    def halt(self) -> None:
        self._confirmed_at = -inf

    @property
    def is_running(self) -> bool:
        return time.monotonic() - self._confirmed_at <= LONGEST_BEAT

    def now(self) -> float:
        since = time.monotonic() - self._confirmed_at
        return self._served + since if since <= LONGEST_BEAT else self._served
