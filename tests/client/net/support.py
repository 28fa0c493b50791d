"""A server that does as a test tells it, a line that can be cut, and ways to wait for events."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from client.net.address import Address
from client.net.link import move_request
from protocol.flip import FlipOptions, ReadyMove
from protocol.requests import Create, Join
from server.app import running_server
from server.settings import Settings

WELCOME = {
    "type": "welcome",
    "protocol": 1,
    "player": "me",
    "name": "ann",
    "token": "T",
    "rooms": [],
    "finished": [],
}


def at(port):
    return Address("127.0.0.1", port)


def real_server(**settings):
    defaults = {
        "host": "127.0.0.1",
        "port": 0,
        "store": ":memory:",
        "throttle": False,
        "bot_pause": 0,
        "seed": 1,
    }
    return running_server(Settings(**defaults | settings))


@asynccontextmanager
async def fake_server(talk, **options):
    async def handler(socket):
        with suppress(ConnectionClosed):
            await talk(socket)

    async with serve(handler, "127.0.0.1", 0, **options) as server:
        yield server.sockets[0].getsockname()[1]


async def greet(socket):
    await socket.recv()
    await socket.send(json.dumps(WELCOME))


async def greet_and_listen(socket):
    await greet(socket)
    await socket.wait_closed()


async def events_until(link, kind, where=lambda event: True):
    """Every event up to and including the first such one."""
    seen = []
    async with asyncio.timeout(60):
        async for event in link.events():
            seen.append(event)
            if isinstance(event, kind) and where(event):
                return seen
    raise AssertionError(f"no {kind} in {seen}")


async def until(link, kind, where=lambda event: True):
    return (await events_until(link, kind, where))[-1]


async def seat_both(one, two, **options):
    """The first snapshot of a new match."""
    waiting = await one.ask(Create(game="flip", options=FlipOptions(**options)))
    state = await two.ask(Join(room=waiting.room))
    await until(one, type(state), lambda seen: seen.room == state.room and seen.game)
    return state


def next_move(state):
    return move_request(state, ReadyMove() if state.game.phase == "game_over" else state.game.legal[-1])


class Line:
    """A TCP relay on loopback that can lose the traffic of either direction, and be cut."""

    def __init__(self, target):
        self.target = target
        self.losing = None
        self.lost = asyncio.Event()
        self.is_down = False
        self._ends = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.address = at(self._server.sockets[0].getsockname()[1])
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()

    def cut(self):
        self.losing = None
        while self._ends:
            self._ends.pop().transport.abort()

    async def _relay(self, reader, writer):
        if self.is_down:
            writer.transport.abort()
            return
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target)
        self._ends += writer, far_writer
        await asyncio.gather(
            self._copy(reader, far_writer, "requests"), self._copy(far_reader, writer, "replies")
        )

    async def _copy(self, reader, writer, direction):
        with suppress(OSError):
            while data := await reader.read(65536):
                if self.losing == direction:
                    self.lost.set()
                else:
                    writer.write(data)
        writer.close()
