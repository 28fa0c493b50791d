"""The session: what commands and events act on. It has one link at a time, and is in one room at a time."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    asynccontextmanager,
    contextmanager,
    suppress,
)
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from pydantic import BaseModel

from client.games import game_in
from client.launch import Launch
from client.net.events import Event
from client.net.link import Link, move_request
from client.state.model import Line, Model, QrCode, Question, Sheet, Tone
from client.state.room import Room
from client.state.selection import Selection
from client.terminal import Ending
from protocol.errors import CommandError
from protocol.replies import ChatLine, Error, KnownReply
from protocol.requests import QuickMatch, Request
from protocol.state import State

if TYPE_CHECKING:
    from client.local.coach import Coach

Answer = TypeVar("Answer", bound=KnownReply)
_IN_TRANSIT_SECONDS = 0.3


class Interface(Protocol):
    """How a session reaches the player."""

    is_piped: bool  # a program is typing, not a person
    is_linear: bool  # what was shown scrolls away, so nothing needs closing

    def say(self, line: Line) -> None: ...

    def show(self) -> None:
        """There is a new screen, or a new turn on this one."""

    def refresh(self) -> None:
        """Something in the model may have changed."""

    def ring(self) -> None: ...

    def suggest(self, start: str) -> None:
        """Offer the start of a command, for the player to finish."""


@dataclass
class Script:
    """How piped input stands."""

    is_ahead: bool = False  # the line in hand came with others, or before the table that is on show
    held_since: float | None = None  # while a move waits for its turn
    has_ended: bool = False  # only queued lines keep us here
    is_given_up: bool = False


class Session:
    def __init__(
        self, launch: Launch, interface: Interface, react: Callable[["Session", Event], None]
    ) -> None:
        self.launch, self.interface, self._react = launch, interface, react
        self.model = Model(now=time.monotonic(), muted=launch.muted, tutor=launch.tutor)
        self.link: Link | None = None
        self.rooms: dict[str, State] = {}  # the link's, as far as we have read its events
        self.heard: deque[object] = deque(maxlen=200)  # chat, which a server repeats after a reconnect
        self.unheard: dict[str, list[ChatLine]] = {}  # chat of rooms that are not on show yet
        self.choices: list[str] = []  # what the numbers stand for, as the player last saw them
        self.lobby_page: int | None = None  # while we follow the lobby
        self.queued: QuickMatch | None = None  # if that is how we came to this room
        self.script = Script()
        self.secret: asyncio.Future[str] | None = None
        self.ended: asyncio.Future[Ending] = asyncio.get_running_loop().create_future()
        self._answers: dict[int, asyncio.Future[KnownReply]] = {}
        self._changed = asyncio.Event()
        self._moving = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()
        self._listener: asyncio.Task[None] | None = None
        self._coach: Coach | None = None
        self._resources = AsyncExitStack()

    @property
    def room(self) -> Room:
        if self.model.room is None:
            raise CommandError("You are not at a table.")
        return self.model.room

    # Telling the player

    def say(self, text: str, tone: Tone = "plain") -> None:
        line = Line(text, tone)
        if tone != "aside":
            self.model.log.append(line)
            self.model.fresh.append(line)
        self.interface.say(line)
        self.changed()

    def show(self, overlay: Sheet | QrCode | None = None) -> None:
        """Start afresh on whatever is now on top."""
        self.model.overlay, self.model.selection = overlay, Selection()
        screen = self.model.screen
        self.choices = screen.choices if isinstance(screen, Sheet) else []
        self.interface.show()
        if self.interface.is_linear and self.model.is_reading:
            self.model.overlay = None
        self.changed()

    def pose(self, question: Question) -> None:
        self.model.question = question
        self.say(question.text, "aside")

    async def ask_secret(self, text: str) -> str:
        self.secret = asyncio.get_running_loop().create_future()
        self.pose(Question(text, secret=True))
        try:
            return await self.secret
        finally:
            self.secret = self.model.question = None
            self.changed()

    @contextmanager
    def working(self, doing: str) -> Iterator[None]:
        self.model.working = doing
        self.changed()
        try:
            yield
        finally:
            self.model.working = None
            self.changed()

    def changed(self) -> None:
        if self.model.outage is None:
            self.model.now = time.monotonic()
        self._changed.set()
        self.interface.refresh()

    async def until(self, holds: Callable[[], object]) -> None:
        while not holds():
            self._changed.clear()
            await self._changed.wait()

    # Talking to the server

    async def connect(self, opening: AbstractAsyncContextManager[Link]) -> Link:
        """Replace the link, once the new one is open."""
        held = AsyncExitStack()
        link = await held.enter_async_context(opening)
        await self.disconnect()
        self.link, self.rooms = link, dict(link.rooms)
        self._listener = self.spawn(self._listen(link, held))
        await asyncio.sleep(0)  # From here on, cancelling the listener closes the link.
        return link

    async def _listen(self, link: Link, held: AsyncExitStack) -> None:
        try:
            async for event in link.events():
                self._react(self, event)
                self.changed()
        finally:
            await held.aclose()

    async def disconnect(self) -> None:
        listener, self._listener, self.link = self._listener, None, None
        model = self.model
        model.server = model.outage = model.lobby = model.room = model.lesson = self.lobby_page = None
        self.unheard.clear()
        model.log.clear()
        for answer in self._answers.values():
            answer.cancel()
        if listener:
            listener.cancel()
            await asyncio.wait([listener])

    async def ask(self, request: Request, kind: type[Answer]) -> Answer:
        """The answer, once the model has taken it in. A refusal is raised in the server's words."""
        if self.link is None:
            raise CommandError("You are not connected to a server.")
        if self.model.outage:
            self.say("Offline: that is held until the connection is back.", "notice")
        answer = self._answers[id(request)] = asyncio.get_running_loop().create_future()
        self.link.send(request)
        try:
            reply = await answer
        finally:
            del self._answers[id(request)]
        if not isinstance(reply, kind):
            raise CommandError(
                reply.message if isinstance(reply, Error) else "The server's answer made no sense."
            )
        return reply

    def settle(self, request: Request, reply: KnownReply) -> None:
        if (answer := self._answers.get(id(request))) and not answer.done():
            answer.set_result(reply)

    @property
    def is_moving(self) -> bool:
        return self._moving.locked()

    def _is_early(self) -> bool:
        room = self.model.room
        if room is None or not room.seats or room.state.status == "finished":
            return False
        game = game_in(room)
        return game is None or not game.awaits_us(room)

    @asynccontextmanager
    async def turn(self, move: str) -> AsyncIterator[None]:
        """Moves go one at a time. One that comes early from a pipe may wait; a person's is refused."""
        if self.model.outage and self.is_moving:
            raise CommandError("Offline: one move is held already.")
        async with self._moving:
            if self.interface.is_piped and self._is_early():
                await self._wait_for_turn(move)
            yield

    async def _wait_for_turn(self, move: str) -> None:
        if not (self.script.is_ahead or self.room.goes_on_by_itself):
            with suppress(TimeoutError):  # The turn may be on its way. If not, the server will refuse.
                await asyncio.wait_for(self.until(lambda: not self._is_early()), _IN_TRANSIT_SECONDS)
            return
        if not self.script.is_given_up:
            self.say(f"It is not your turn yet, so {move} waits until it is.", "notice")
            self.script.held_since = time.monotonic()
            try:
                await self.until(lambda: not self._is_early() or self.script.is_given_up)
            finally:
                self.script.held_since = None
        if self.script.is_given_up:
            raise CommandError(f"The input has ended and your turn has not come, so {move} was not made.")

    async def move(self, move: BaseModel) -> None:
        await self.ask(move_request(self.room.state, move), State)

    # Its own life

    async def coach(self) -> "Coach":
        from client.local.coach import Coach

        if self._coach is None:
            self._coach = await self._resources.enter_async_context(Coach())
        return self._coach

    def spawn(self, job: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """A job that fails ends the session with its error."""
        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.fail(error)

    def fail(self, error: BaseException) -> None:
        if not self.ended.done():
            self.ended.set_exception(error)

    def end(self, ending: Ending) -> None:
        if not self.ended.done():
            self.ended.set_result(ending)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._resources.aclose()
