"""Carries a conversation over sockets, and dials again when one breaks."""

import asyncio
import random
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from pydantic import ValidationError
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from client.net.conversation import Conversation, Dropped
from client.net.dial import Unreachable
from client.net.events import Fatal, Offline, Online
from client.net.link import Link
from protocol.codec import describe, encode_request
from protocol.errors import CommandError
from protocol.requests import Hello, Request
from protocol.version import PROTOCOL_VERSION

Dial = Callable[[], Awaitable[ClientConnection]]

FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 0.4, 6.0
# Longer than the pings take to expose a dead socket, so that a move is resent and not given up.
ANSWER_SECONDS = 30.0
GREETING_SECONDS = 15.0
_STEADY_SECONDS = 5.0


class Refused(CommandError):
    """The server would not let us in."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code


def greeting(name: str, token: str | None = None, password: str | None = None) -> Hello:
    try:
        return Hello(protocol=PROTOCOL_VERSION, name=name, token=token, password=password)
    except ValidationError as error:
        raise CommandError(describe(error.errors(include_url=False)[0])) from None


def retry_delay(failures: int) -> float:
    """Jittered, so that a restarted server is not met by all its players at once."""
    ceiling = min(FIRST_RETRY_SECONDS * 2.0 ** min(failures, 16), LONGEST_RETRY_SECONDS)
    return random.uniform(ceiling / 2, ceiling)


class Connection(Link):
    """`remember` is shown the conversation whenever it may have changed, before anything more is sent."""

    def __init__(
        self,
        dial: Dial,
        conversation: Conversation,
        remember: Callable[[Conversation], None] = lambda _: None,
    ) -> None:
        super().__init__()
        self.rooms, self.online = conversation.rooms, False
        self._dial, self._conversation, self._remember = dial, conversation, remember
        self._opened: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._has_outgoing = asyncio.Event()
        self._awaited: object = None
        self._patience: asyncio.TimerHandle | None = None

    @asynccontextmanager
    async def open(self) -> AsyncIterator["Connection"]:
        """The first attempt is not repeated: a wrong address should be heard of at once."""
        async with self.running(self._keep_connected()):
            await self._opened
            yield self

    def _submit(self, request: Request) -> None:
        self._conversation.request(request)
        self._flush()

    async def _keep_connected(self) -> None:
        failures, clock = 0, asyncio.get_running_loop().time
        while not self._closed:
            began = clock()
            try:
                await self._converse(await self._dial())
            except Unreachable as trouble:
                if trouble.is_final or not self._opened.done():
                    self._give_up(Fatal(str(trouble), "unreachable"), trouble)
                    return
                # A server that greets us and hangs up at once has not earned a quick return.
                failures = 0 if self.online and clock() - began > _STEADY_SECONDS else failures + 1
                delay = max(retry_delay(failures), trouble.retry_after)
                self.online = False
                await self._wait_for_reader()
                self._publish(Offline(str(trouble), delay))
                await asyncio.sleep(delay)

    def _report_failure(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()) and not self._opened.done():
            self._opened.set_exception(error)
        super()._report_failure(task)

    def _give_up(self, fatal: Fatal, error: CommandError) -> None:
        if not self._opened.done():
            self._opened.set_exception(error)
        self._publish(fatal)

    async def _converse(self, socket: ClientConnection) -> None:
        """Returns after a fatal event. Otherwise raises Unreachable, sooner or later."""
        writer = asyncio.create_task(self._write(socket))
        try:
            self._conversation.connected()
            self._flush()
            async with asyncio.timeout(GREETING_SECONDS):
                while not (self._closed or self._conversation.is_current):
                    await self._read(socket)
            while not self._closed:
                await self._read(socket)
        except Dropped as error:
            raise Unreachable(str(error)) from None
        except TimeoutError:
            raise Unreachable("The server did not answer our greeting. Is it a Flip server?") from None
        except ConnectionClosed:
            raise Unreachable("The connection to the server was lost.") from None
        finally:
            writer.cancel()
            self._conversation.disconnected()
            self._await_answer(None)
            await _hang_up(socket)

    async def _read(self, socket: ClientConnection) -> None:
        await self._wait_for_reader()
        self._conversation.receive(await socket.recv())
        self._flush()

    async def _write(self, socket: ClientConnection) -> None:
        with suppress(ConnectionClosed):
            while True:
                self._has_outgoing.clear()
                while self._conversation.outgoing:
                    await socket.send(encode_request(self._conversation.outgoing.popleft()))
                await self._has_outgoing.wait()

    def _flush(self) -> None:
        conversation = self._conversation
        if conversation.welcome:
            self.welcome, self.ended = conversation.welcome, conversation.ended
            self._remember(conversation)
        while conversation.events:
            event = conversation.events.popleft()
            if isinstance(event, Fatal):
                self._give_up(event, Refused(event.reason, event.code))
            else:
                self._publish(event)
        if conversation.is_current and not (self.online or self._closed):
            self.online = True
            if self._opened.done():
                self._publish(Online())
            else:
                self._opened.set_result(None)
        self._await_answer(conversation.awaited if conversation.is_greeted else None)
        if conversation.outgoing:
            self._has_outgoing.set()

    def _await_answer(self, awaited: object) -> None:
        if awaited is self._awaited:
            return
        if self._patience:
            self._patience.cancel()
        self._awaited = awaited
        if awaited is not None:
            self._patience = asyncio.get_running_loop().call_later(ANSWER_SECONDS, self._stop_waiting)

    def _stop_waiting(self) -> None:
        self._conversation.stop_waiting()
        self._flush()


async def _hang_up(socket: ClientConnection) -> None:
    """Closing politely would wait for ever on a peer that has stopped reading."""
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                await socket.close()
    finally:
        socket.transport.abort()
