"""Runs a session from start to end. Both interfaces hand it typed lines and chosen actions."""

import asyncio
import time
from functools import partial

from pydantic import ValidationError

from client.commands import catalogue
from client.commands.general import BACK
from client.commands.study import HINT
from client.launch import Launch
from client.net.channel import Refused
from client.session import rooms, servers
from client.session.core import Interface, Session
from client.session.dispatch import carry_out
from client.session.pacing import PATIENCE, Pacing
from client.session.start import begin
from client.state.action import Action
from client.state.actions import Back, Play, Quit, Suggest
from client.state.command import Command, room_of
from client.state.screens import Sheet
from client.terminal import Ending
from client.views import room_words
from protocol.codec import describe
from protocol.errors import Code, CommandError
from protocol.replies import Guide
from protocol.requests import GetGuide
from protocol.text import as_typed_plainly, clean

_TICK = 0.25


class Runner:
    def __init__(self, launch: Launch, interface: Interface) -> None:
        self.session = Session(launch, interface)
        self.pacing = Pacing(self.session)
        self.pacing.put(partial(begin, self.session))
        self._last_input_at = 0.0

    async def run(self) -> Ending:
        session = self.session
        session.spawn(self.pacing.work())
        session.spawn(self._keep_time())
        try:
            return await session.ended
        finally:
            await session.close()

    def stop(self, status: int = 0) -> None:
        servers.depart(self.session, status)

    def submit(self, line: str) -> None:
        """A typed line is read when its turn comes, as its meaning depends on what is then on show."""
        if (secret := self.session.secret) and not secret.done():
            secret.set_result(line)
        elif line := clean(line):
            self._take(line, is_move=catalogue.is_move(line), is_quit=catalogue.is_bare_quit(line))

    def choose(self, action: Action, *, once: bool = False) -> None:
        """From a key, a click or a menu. With `once`, a double click is one move."""
        if isinstance(action, Suggest):
            self.session.interface.suggest(action.command)  # now, as the next keys finish the line
        elif not (once and _is_move(action) and self.pacing.is_behind):
            self._take(action, is_move=_is_move(action), is_quit=action is catalogue.QUIT)

    def end_of_input(self) -> None:
        """The end of a script takes its turn. An input that is closed later on does not."""
        late = self.pacing.is_stuck and time.monotonic() - self._last_input_at > PATIENCE
        if late or self._is_person_waiting():
            self.stop()
        else:
            self.pacing.has_ended = True
            self.pacing.put(self._finish)

    def _take(self, given: str | Action, *, is_move: bool, is_quit: bool) -> None:
        """A script keeps its order. What comes once a move is stuck goes first, unless it is a move too."""
        self._last_input_at = time.monotonic()
        if (is_quit and self._is_person_waiting()) or (self.pacing.is_stuck and not is_move):
            self.session.spawn(self._execute(given))
        else:
            self.pacing.put(partial(self._execute, given))

    def _is_person_waiting(self) -> bool:
        session, model = self.session, self.session.model
        return not session.interface.is_piped and bool(model.working or model.outage or session.secret)

    async def _finish(self) -> None:
        self.stop()

    async def _execute(self, given: str | Action) -> None:
        session, model = self.session, self.session.model
        model.fresh.clear()
        try:
            action, rest = self._resolve(given)
            if model.is_reading and action not in (Back(), BACK):
                model.close_page()
            for need in action.needs if isinstance(action, Command) else ():
                need.check(model)
            if _is_move(action) and not (model.board or (model.study and action is HINT)):
                del model.screens[1:]
                async with self.pacing.turn(str(given)):
                    await self._carry_out(action, rest)
            else:
                await self._carry_out(action, rest)
        except CommandError as mistake:
            is_early = isinstance(mistake, Refused) and mistake.code == Code.NOT_YOUR_TURN
            session.say(clean(str(mistake)), "early" if is_early else "error")
        except ValidationError as error:
            session.say(f"That cannot be sent. {describe(error.errors()[0])}", "error")
        session.changed()

    def _resolve(self, given: str | Action) -> tuple[Action, str]:
        """An answer to the open question, the number of a choice, or a command and the rest of its line."""
        session, model = self.session, self.session.model
        question, model.question = model.question, None
        if isinstance(given, Action):
            return given, ""
        word = as_typed_plainly(given).lower()
        answers = (
            [action for name, action in question.answers.items() if name.startswith(word)] if question else []
        )
        if question and catalogue.is_bare_quit(word):
            answers += [action for action in question.answers.values() if action == Quit("later")]
        if answers:
            return answers[0], ""
        if word.isdecimal() and len(word) < 4 and isinstance(screen := model.screen, Sheet):
            # A printed list keeps its numbers, however the lobby has moved on.
            choices = session.choices if session.interface.is_linear else screen.choices
            if not 1 <= int(word) <= len(choices):
                raise CommandError(f"There is no choice {word} here.")
            return choices[int(word) - 1], ""
        return catalogue.find(given, model)

    async def _carry_out(self, action: Action, rest: str) -> None:
        session, model = self.session, self.session.model
        if isinstance(action, Command):
            if action in catalogue.of_games() and rooms.lacks_guide(session):
                await session.ask(GetGuide(room=room_of(model).code), Guide)
            action = action.read(model, rest)
        await carry_out(session, action)

    async def _keep_time(self) -> None:
        session, model, sounded = self.session, self.session.model, None
        while True:
            await asyncio.sleep(_TICK)
            self.pacing.limit_waiting()
            state = model.room and model.room.state
            if model.outage or (
                state and (state.clock or state.claim or state.forfeit or state.countdown is not None)
            ):
                session.changed()
            alarm = model.room and room_words.alarm(model.room, model.now)
            if alarm and alarm != sounded:
                session.say(alarm, "aside")
            sounded = alarm


def _is_move(action: Action) -> bool:
    return action.is_move if isinstance(action, Command) else isinstance(action, Play)
