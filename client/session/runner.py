"""Takes the player's lines in order, and runs a session from start to end."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from pydantic import ValidationError

from client.commands import table
from client.launch import Launch
from client.session import lobby, places, reactions
from client.session.core import Interface, Session
from client.session.start import start
from client.state.model import Sheet
from client.state.room import Room
from client.terminal import Ending
from client.views import room_words
from protocol.codec import describe
from protocol.errors import CommandError
from protocol.text import clean

_TICK = 0.25
_LONGEST_OUTAGE = 30
LONGEST_HOLD = 10
_PATIENCE = 1.0  # how long a person's line stays behind one that is slow


class Runner:
    def __init__(self, launch: Launch, interface: Interface) -> None:
        self.session = Session(launch, interface, reactions.react)
        self._jobs: asyncio.Queue[Callable[[], Coroutine[Any, Any, None]]] = asyncio.Queue()
        self._last_line_at = 0.0
        self._jobs.put_nowait(self._start)

    async def run(self) -> Ending:
        session = self.session
        session.spawn(self._work())
        session.spawn(self._keep_time())
        try:
            return await session.ended
        finally:
            await session.close()

    @property
    def backlog(self) -> int:
        return self._jobs.qsize()

    @property
    def is_behind(self) -> bool:
        """Whether the table on show is about to be changed by something that was already chosen."""
        return self.session.is_moving or self.backlog > 0

    def stop(self, status: int = 0) -> None:
        places.depart(self.session, status)

    def submit(self, line: str) -> None:
        """A script keeps its order. What comes once a move is stuck goes first, unless it is a move too."""
        session = self.session
        self._last_line_at = time.monotonic()
        if session.secret and not session.secret.done():
            session.secret.set_result(line)
        elif not (line := clean(line)):
            return
        elif self._goes_first(line):
            session.spawn(self._execute(line))
        else:
            self._jobs.put_nowait(partial(self._take_up, line, session.model.room, is_first=not self.backlog))

    def end_of_input(self) -> None:
        """The end of a script takes its turn. An input that is closed later on does not."""
        late = self._is_stuck() and time.monotonic() - self._last_line_at > _PATIENCE
        if late or self._is_person_waiting():
            self.stop()
        else:
            self.session.script.has_ended = True
            self._jobs.put_nowait(self._finish)

    def _goes_first(self, line: str) -> bool:
        if table.is_bare_quit(line) and self._is_person_waiting():
            return True
        return self._is_stuck() and not table.is_move(line)

    def _is_person_waiting(self) -> bool:
        model = self.session.model
        return not self.session.interface.is_piped and bool(
            model.working or model.outage or self.session.secret
        )

    def _is_stuck(self) -> bool:
        return self.session.script.held_since is not None or self.session.model.outage is not None

    async def _finish(self) -> None:
        self.stop()

    async def _start(self) -> None:
        await start(self.session)
        if self.session.launch.review:
            await table.find("review", self.session.model)[0].run(self.session, "")

    async def _work(self) -> None:
        session = self.session
        while not session.ended.done():
            job = await self._jobs.get()
            running = session.spawn(job())
            await asyncio.wait([running], timeout=None if session.interface.is_piped else _PATIENCE)
            if session.model.room is None and session.model.study is None:
                await asyncio.wait([running])  # What is typed ahead is meant for the table that is being set.

    async def _take_up(self, line: str, seen: Room | None, *, is_first: bool) -> None:
        """`seen` was on show as the line arrived."""
        came_alone = is_first and not self.backlog
        self.session.script.is_ahead = not came_alone or self.session.model.room is not seen
        await self._execute(line)

    async def _execute(self, line: str) -> None:
        session, model = self.session, self.session.model
        model.fresh.clear()
        try:
            line = self._resolve(line)
            if line.endswith(" "):
                session.interface.suggest(line)
            elif line:
                command, arguments = table.find(line, model)
                if model.is_reading and command.name != "back":
                    model.overlay = None
                if obstacle := command.obstacle(model):
                    raise CommandError(obstacle)
                if command.is_move:
                    lobby.unfollow(session)
                    model.overlay = model.study = None
                await command.run(session, arguments)
        except CommandError as mistake:
            session.say(clean(str(mistake)), "error")
        except ValidationError as error:
            session.say(f"That cannot be sent. {describe(error.errors()[0])}", "error")
        session.changed()

    def _resolve(self, line: str) -> str:
        """The command that an answer to a question, or the number of a choice, stands for."""
        session, model = self.session, self.session.model
        question, model.question = model.question, None
        if question:
            meant = [command for word, command in question.answers.items() if word.startswith(line.lower())]
            if meant or table.is_bare_quit(line):
                return meant[0] if meant else "quit later"
        if line.isascii() and line.isdigit() and len(line) < 4 and isinstance(screen := model.screen, Sheet):
            # A printed list keeps its numbers, however the lobby has moved on.
            choices = session.choices if session.interface.is_linear else screen.choices
            if not 1 <= int(line) <= len(choices):
                raise CommandError(f"There is no choice {line} here.")
            return choices[int(line) - 1]
        return line

    def _limit_waiting(self) -> None:
        """The end of input quits, so what is left of it waits for nobody for long."""
        script, model, now = self.session.script, self.session.model, time.monotonic()
        if model.outage:
            if now - model.now > _LONGEST_OUTAGE:
                raise CommandError(f"The input has ended and the server is still away: {model.outage.reason}")
        elif script.held_since and model.room and not model.room.goes_on_by_itself:
            script.is_given_up = now - script.held_since > LONGEST_HOLD
            self.session.changed()

    async def _keep_time(self) -> None:
        session, model, sounded = self.session, self.session.model, None
        while True:
            await asyncio.sleep(_TICK)
            if session.script.has_ended:
                self._limit_waiting()
            state = model.room and model.room.state
            if model.outage or (state and (state.clock or state.claim or state.countdown is not None)):
                session.changed()
            alarm = model.room and room_words.alarm(model.room, model.now)
            if alarm and alarm != sounded:
                session.say(alarm, "aside")
            sounded = alarm
