"""One link that holds both seats of a private match. The hot seat and the lesson are built on it."""

import asyncio
from abc import abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from random import Random

from client.local.private import enter, private_server
from client.net.events import Answered, Fatal
from client.net.link import Link
from protocol.errors import CommandError
from protocol.flip import FlipOptions
from protocol.replies import Error, KnownReply, Left
from protocol.requests import Create, Join, Request
from protocol.state import State


class BothSeats(Link):
    """The first player's connection supplies the snapshots, which are the same for both."""

    def __init__(self) -> None:
        super().__init__()
        self.rooms = {}
        self._is_speaking_for_both = False
        self._players: tuple[Link, Link]
        self._requests: asyncio.Queue[Request] = asyncio.Queue()

    @abstractmethod
    async def _answer(self, request: Request) -> KnownReply:
        """Carry out a request, and `_show` what the player should see of it."""

    @asynccontextmanager
    async def open(
        self, names: tuple[str, str], options: FlipOptions, rng: Random | None
    ) -> AsyncIterator[None]:
        async with (
            private_server(rng=rng) as door,
            enter(door, names[0]) as one,
            enter(door, names[1]) as two,
        ):
            self._players, self.welcome = (one, two), one.welcome
            unrated = options.model_copy(update={"rated": False, "bot": None})
            room = _state(await one.ask(Create(game="flip", private=True, options=unrated))).room
            self._publish(self.welcome)
            self._show(_state(await two.ask(Join(room=room))))
            async with self.running(self._serve(), self._listen(one), self._listen(two)):
                yield

    def _submit(self, request: Request) -> None:
        self._requests.put_nowait(request)

    async def _serve(self) -> None:
        while True:
            request = await self._requests.get()
            self._publish(Answered(request, await self._answer(request)))

    async def _listen(self, player: Link) -> None:
        async for event in player.events():
            if isinstance(event, Fatal):
                self._publish(event)
            elif isinstance(event, State) and self._is_news(event, player):
                self._show(event)

    def _is_news(self, state: State, player: Link) -> bool:
        """Of a request that both seats make, only the outcome is shown."""
        if self._is_speaking_for_both:
            return state.room in self.rooms and bool(state.rematch and state.rematch.room)
        return state.room in self.rooms and player is self._players[0]

    def _show(self, reply: KnownReply) -> KnownReply:
        """Snapshots come both as answers and unasked, so each is shown once and never after a later one."""
        if isinstance(reply, State):
            reply, shown = _all_present(reply), self.rooms.get(reply.room)
            if shown and (reply.seq < shown.seq or reply == shown):
                return reply
            self.rooms.clear()
            self.rooms[reply.room] = reply
        elif isinstance(reply, Left):
            self.rooms.pop(reply.room, None)
        self._publish(reply)
        return reply


def _all_present(state: State) -> State:
    """The two connections enter a room one after the other, but nobody has left the keyboard."""
    seats = [seat.model_copy(update={"online": True}) for seat in state.seats]
    return state.model_copy(update={"seats": seats, "claim": None})


def _state(reply: KnownReply) -> State:
    if not isinstance(reply, State):
        raise CommandError(reply.message if isinstance(reply, Error) else "the match could not be set up")
    return reply
