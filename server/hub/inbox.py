"""What a client has sent and the server has not yet taken up."""

import asyncio
from collections.abc import Callable


class Inbox:
    """A text message is its bytes, and a binary one is None."""

    __slots__ = ("_arrival", "is_open", "messages", "on_empty")

    def __init__(self) -> None:
        self.messages: list[bytes | None] = []
        self.is_open = True
        self.on_empty: Callable[[], None] | None = None  # for a socket that has stopped reading
        self._arrival: asyncio.Future[None] | None = None

    @property
    def is_idle(self) -> bool:
        """Whether all that came has been answered."""
        return self._arrival is not None

    def put(self, message: bytes | None) -> None:
        if self.is_open:
            self.messages.append(message)
            self._wake()

    def close(self) -> None:
        """What it holds, such as a last `leave`, is still done."""
        self.is_open = False
        self._wake()

    def wait(self, loop: asyncio.AbstractEventLoop) -> asyncio.Future[None]:
        """Until there is a message or it has closed, and in any case until others have had their turn."""
        self._arrival = arrival = loop.create_future()
        if self.messages or not self.is_open:
            self._arrival = None
            loop.call_soon(_resolve, arrival)
        elif self.on_empty:
            loop.call_soon(self.on_empty)
            self.on_empty = None
        return arrival

    def _wake(self) -> None:
        if arrival := self._arrival:
            self._arrival = None
            _resolve(arrival)


def _resolve(arrival: asyncio.Future[None]) -> None:
    if not arrival.cancelled():
        arrival.set_result(None)
