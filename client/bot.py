"""Plays matches of Flip with the moves that a function of yours chooses."""

import asyncio
import inspect
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pydantic import ValidationError

from client.net.address import parse_address
from client.net.connection import Connection, greeting
from client.net.conversation import Conversation
from client.net.dial import dial, tls_context
from client.net.events import Answered, Event, Fatal, Online
from client.net.link import Link
from protocol.codec import describe
from protocol.errors import Code, CommandError
from protocol.flip import FlipGame, FlipOptions, ListedMove, ReadyMove
from protocol.replies import Error
from protocol.requests import Claim, Create, Join, Leave, QuickMatch, Request
from protocol.state import State

FlipError = CommandError
Game = FlipGame
Move = ListedMove
Choose = Callable[[Game], Move | Awaitable[Move]]

_RETRY_SECONDS = 1.0
_WORTH_RETRYING = (Code.UNAVAILABLE, Code.THROTTLED, Code.SERVER_FAULT, "unanswered")
_OVERTAKEN = (Code.STALE, Code.WRONG_PHASE)


@dataclass(frozen=True)
class Result:
    room: str
    won: bool
    score: int
    opponent_score: int
    reason: str


class Bot:
    """One player on one server. `connect` makes it."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._invitation = link.address.room if link.address else None

    @property
    def token(self) -> str:
        """A secret. Give it to a later `connect`, to be this player again."""
        return self._link.welcome.token

    async def play(
        self,
        choose: Choose,
        *,
        room: str | None = None,
        against: str | None = None,
        target: int | None = None,
        dice: int | None = None,
    ) -> Result:
        """Play one match to its end: in `room`, `against` a level of the server's bot, or with anyone.

        Without `room`, a match that this player left unfinished is played out instead. Raises FlipError.
        """
        room, self._invitation = room or self._invitation or self._unfinished_room(), None
        entry = _entry(room, bot=against, target=target, dice=dice)
        reply = await self._link.ask(entry)
        if not isinstance(reply, State):
            raise FlipError(getattr(reply, "message", "The server gave no seat."))
        if reply.kind != "flip" or self._link.seat(reply) is None:
            raise FlipError(f"Room {reply.room} has no seat in a match of Flip.")
        return await _Match(self._link, reply.room, entry, choose).play()

    def _unfinished_room(self) -> str | None:
        rooms = self._link.rooms.values()
        return next((one.room for one in rooms if one.kind == "flip" and one.status == "playing"), None)


def _entry(room: str | None, **options: object) -> Request:
    given = {name: value for name, value in options.items() if value is not None}
    try:
        if room:
            return Join(room=room)
        chosen = FlipOptions.model_validate(given)
    except ValidationError as error:
        raise FlipError(describe(error.errors()[0])) from None
    return Create(game="flip", private=True, options=chosen) if chosen.bot else QuickMatch(options=chosen)


class _Match:
    def __init__(self, link: Link, room: str, entry: Request, choose: Choose) -> None:
        self._link, self._room, self._entry, self._choose = link, room, entry, choose
        self._unanswered: Request | None = None
        self._claim: asyncio.TimerHandle | None = None
        self._seen: State | None = None

    async def play(self) -> Result:
        try:
            async for event in self._link.events():
                await self._note(event)
                state = self._link.rooms.get(self._room)
                seat = self._link.seat(state) if state else None
                if state is None or seat is None:
                    raise FlipError(f"The seat in room {self._room} is gone.")
                if state.status == "finished":
                    return _result(state, seat)
                if state is not self._seen:
                    self._plan_claim(state, seat)
                if self._unanswered is None and self._link.online:
                    await self._act(state, seat)
        finally:
            self._cancel_claim()
        raise FlipError("The connection has ended.")

    async def _note(self, event: Event) -> None:
        if isinstance(event, Fatal):
            raise FlipError(event.reason)
        if isinstance(event, Online) and isinstance(self._entry, QuickMatch) and self._status() == "waiting":
            await self._queue_again()
        if isinstance(event, Answered) and event.request is self._unanswered:
            self._unanswered = None
            if isinstance(event.reply, Error):
                await _recover(event.reply)

    def _status(self) -> str | None:
        state = self._link.rooms.get(self._room)
        return state.status if state else None

    async def _queue_again(self) -> None:
        """Someone else may have begun to wait while we were away."""
        reply = await self._link.ask(self._entry)
        if not isinstance(reply, State) or reply.room == self._room:
            return
        if self._status() == "playing":  # An opponent came while we were asking.
            self._link.send(Leave(room=reply.room))
        else:
            self._room = reply.room

    async def _act(self, state: State, seat: int) -> None:
        game = state.game
        if not isinstance(game, FlipGame):
            return
        if game.phase == "game_over" and not game.ready[seat]:
            self._unanswered = self._link.move(state, ReadyMove())
        elif game.to_act == seat:
            # In a thread, so that a long search does not miss the server's pings.
            chosen = await asyncio.to_thread(self._choose, game)
            move = await chosen if inspect.isawaitable(chosen) else chosen
            if move not in game.legal:
                raise FlipError(f"choose returned {move!r}, which is not one of game.legal")
            self._unanswered = self._link.move(state, move)

    def _plan_claim(self, state: State, seat: int) -> None:
        """Nobody is at the keyboard to tire of an opponent who has gone."""
        self._seen = state
        self._cancel_claim()
        if state.claim and state.claim.against != seat:
            wait, claim = state.claim.left + _RETRY_SECONDS, Claim(room=state.room)
            self._claim = asyncio.get_running_loop().call_later(wait, self._link.send, claim)

    def _cancel_claim(self) -> None:
        if self._claim:
            self._claim.cancel()


async def _recover(refusal: Error) -> None:
    if refusal.code in _WORTH_RETRYING:
        await asyncio.sleep(_RETRY_SECONDS)
    elif refusal.code not in _OVERTAKEN:
        raise FlipError(refusal.message)


def _result(state: State, seat: int) -> Result:
    game = state.game
    if not isinstance(game, FlipGame):
        return Result(state.room, False, 0, 0, "abandoned")
    return Result(
        state.room, game.winner == seat, game.scores[seat], game.scores[1 - seat], game.reason or ""
    )


@asynccontextmanager
async def connect(
    host: str,
    name: str,
    *,
    token: str | None = None,
    password: str | None = None,
    ca: str | Path | None = None,
) -> AsyncIterator[Bot]:
    """Enter a server, and reconnect whenever the connection breaks. Raises FlipError if it cannot enter."""
    address = parse_address(host)
    tls = tls_context(address, Path(ca) if ca else None)
    connection = Connection(partial(dial, address, tls), Conversation(greeting(name, token, password)))
    connection.address = address
    async with connection.open():
        yield Bot(connection)
