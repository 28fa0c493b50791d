"""Makes the requests of one address take turns, so that its many connections hold others up little."""

import asyncio
from collections import deque

_PATIENCE_SECONDS = 0.02


class Turns:
    """Only so many requests are in hand at once. Slow ones keep the next waiting for a moment at most."""

    __slots__ = ("__weakref__", "_at_once", "_in_hand", "_timer", "_waiting")

    def __init__(self, at_once: float) -> None:
        self._at_once = at_once
        self._in_hand = 0
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._timer: asyncio.TimerHandle | None = None

    def take(self) -> asyncio.Future[None] | None:
        """What to wait for, if anything. Call `give_back` afterwards."""
        if self._in_hand < self._at_once and not self._waiting:
            self._in_hand += 1
            return None
        loop = asyncio.get_running_loop()
        self._waiting.append(turn := loop.create_future())
        self._timer = self._timer or loop.call_later(_PATIENCE_SECONDS, self._lose_patience)
        return turn

    def give_back(self) -> None:
        self._in_hand -= 1
        if self._waiting and self._in_hand < self._at_once:
            self._admit(1)

    async def pass_on(self) -> None:
        """Between the steps of a long request: go to the back of the queue."""
        self.give_back()
        await (self.take() or asyncio.sleep(0))

    def _lose_patience(self) -> None:
        self._admit(max(1, int(self._at_once) // 2))

    def _admit(self, count: int) -> None:
        for _ in range(min(count, len(self._waiting))):
            if not (turn := self._waiting.popleft()).cancelled():
                self._in_hand += 1
                turn.set_result(None)
        if self._timer:
            self._timer.cancel()
        loop = asyncio.get_running_loop()
        self._timer = loop.call_later(_PATIENCE_SECONDS, self._lose_patience) if self._waiting else None
