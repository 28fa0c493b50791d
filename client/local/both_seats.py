"""One channel that holds both seats of a private match. The hot seat and the lesson are built on it."""

import asyncio
from abc import abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from random import Random
from typing import Self

from client.local.private import enter, private_server
from client.net.channel import Answer, Channel
from client.net.events import Event, Fatal, Snapshot
from protocol.flip import FlipGame, FlipOptions
from protocol.replies import Chat, Done
from protocol.requests import Create, Join, Request
from protocol.state import State


class BothSeats(Channel):
    def __init__(self) -> None:
        super().__init__()
        self.rooms = {}
        self._seats: tuple[Channel, Channel]
        self._in_order = asyncio.Lock()
        self._answering: set[asyncio.Task[Answer]] = set()

    @abstractmethod
    async def _answer(self, request: Request) -> Answer:
        """Make the request from one seat, or from both."""

    @asynccontextmanager
    async def open(
        self, names: tuple[str, str], options: FlipOptions, rng: Random | None = None
    ) -> AsyncIterator[Self]:
        async with private_server(rng=rng) as way, enter(way, names[0]) as one, enter(way, names[1]) as two:
            self._seats, self.welcome = (one, two), one.welcome
            unrated = options.model_copy(update={"rated": False, "bot": None})
            state = await one.ask(Create(game="flip", private=True, options=unrated), State)
            await two.ask(Join(room=state.room), Done)
            one.listen(lambda event: self.publish(event) if isinstance(event, Chat) else self._hear(event))
            two.listen(self._hear)
            try:
                yield self
            finally:
                for task in self._answering:
                    task.cancel()

    def send(self, request: Request) -> asyncio.Future[Answer]:
        async def in_its_turn() -> Answer:
            async with self._in_order:
                return await self._answer(request)

        self._answering.add(task := asyncio.create_task(in_its_turn()))
        task.add_done_callback(self._answering.discard)
        return task

    def _hear(self, event: Event) -> None:
        """Both seats get every snapshot, and it is shown once."""
        if isinstance(event, Fatal):
            self.publish(event)
        elif isinstance(event, Snapshot) and not _is_halfway(state := event.after):
            shown = self.rooms.get(state.room)
            if state.seq > shown.seq if shown else state.status == "playing":
                self.rooms[state.room] = _all_present(state)
                self.publish(Snapshot(shown, self.rooms[state.room]))


def _is_halfway(state: State) -> bool:
    """Of what both seats must ask for, only the outcome is shown."""
    is_offer = state.rematch is not None and state.rematch.room is None
    return is_offer or (
        isinstance(state.game, FlipGame) and state.status == "playing" and any(state.game.ready)
    )


def _all_present(state: State) -> State:
    """The two connections enter a room one after the other, but nobody has left the keyboard."""
    seats = [seat.model_copy(update={"online": True}) for seat in state.seats]
    return state.model_copy(update={"seats": seats, "claim": None})
