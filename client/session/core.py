"""The session: a model, at most one channel, and the ways to change the one and to ask the other."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import AsyncExitStack, contextmanager
from typing import Any

from client.launch import Launch
from client.net.channel import Channel, Reply
from client.state.action import Action
from client.state.model import Line, Model, Question, Tone
from client.state.screens import Screen, Sheet
from client.state.selection import Selection
from client.terminal import Ending
from protocol.errors import CommandError
from protocol.requests import Request


class Interface:
    """How a session reaches the player."""

    is_piped: bool  # a program is typing, not a person
    is_linear: bool  # what was shown scrolls away, so nothing needs closing

    def say(self, line: Line) -> None:
        """The model has it too."""

    def show(self) -> None:
        """There is a new screen, or a new turn on this one."""

    def refresh(self) -> None:
        """Something in the model may have changed."""

    def ring(self) -> None: ...

    def suggest(self, name: str) -> None: ...


class Session:
    def __init__(self, launch: Launch, interface: Interface) -> None:
        self.launch, self.interface = launch, interface
        self.model = Model(now=time.monotonic(), muted=launch.muted, tutor=launch.tutor, bell=launch.bell)
        self.channel: Channel | None = None
        self.holding_channel = AsyncExitStack()
        self.resources = AsyncExitStack()  # closed at the end
        self.choices: list[Action] = []  # what the numbers stand for, as the player last saw them
        self.unanswered: list[Request] = []
        self.secret: asyncio.Future[str] | None = None
        self.ended: asyncio.Future[Ending] = asyncio.get_running_loop().create_future()
        self._changed = asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()

    def say(self, text: str, tone: Tone = "plain") -> None:
        line = Line(text, tone)
        if tone != "aside":
            self.model.messages.append(line)
            self.model.fresh.append(line)
        self.interface.say(line)
        self.changed()

    def ring(self) -> None:
        if self.model.bell:
            self.interface.ring()

    def show(self, screen: Screen | None = None) -> None:
        """Open a screen, or start afresh on the one on top."""
        model = self.model
        if screen:
            model.open(screen)
        model.selection = Selection()
        self.choices = model.screen.choices if isinstance(model.screen, Sheet) else []
        self.interface.show()
        if self.interface.is_linear and model.is_reading:
            model.close_page()
        self.changed()

    def pose(self, question: Question) -> None:
        self.model.question = question
        self.say(question.text, "aside")

    async def ask_secret(self, text: str) -> str:
        self.secret = asyncio.get_running_loop().create_future()
        self.pose(Question(text))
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
        self.model.now = time.monotonic()
        self._changed.set()
        self.interface.refresh()

    async def until(self, holds: Callable[[], object]) -> None:
        while not holds():
            self._changed.clear()
            await self._changed.wait()

    async def ask(self, request: Request, kind: type[Reply]) -> Reply:
        """The answer, once the model has taken it in. A refusal is raised in the server's words."""
        if self.channel is None:
            raise CommandError("You are not connected to a server.")
        if self.model.outage:
            self.say("Offline: that is held until the connection is back.", "notice")
        self.unanswered.append(request)
        try:
            return await self.channel.ask(request, kind)
        finally:
            self.unanswered.remove(request)

    def send(self, request: Request) -> None:
        """Nobody waits for the answer."""
        if self.channel:
            self.channel.send(request)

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
        async with self.resources:
            await self.holding_channel.aclose()
