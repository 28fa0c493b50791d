"""A server inside the client, for offline play: no port, no throttles, nothing on disk."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from random import Random
from socket import socket

from websockets.asyncio.client import ClientConnection

from client.net.channel import Channel
from client.net.conversation import Conversation
from client.net.dial import open_websocket
from client.net.socket_channel import SocketChannel, greeting
from server.app import running_server
from server.settings import Settings

WayIn = Callable[[], Awaitable[socket]]

# A logger with no handler falls back on standard error, which is the player's screen.
for _logger in ("flip", "websockets"):
    logging.getLogger(_logger).addHandler(logging.NullHandler())


@asynccontextmanager
async def private_server(*, bot_pause: float = 0, rng: Random | None = None) -> AsyncIterator[WayIn]:
    settings = Settings(port=None, store=":memory:", throttle=False, bot_pause=bot_pause)
    async with running_server(settings, rng=rng) as server:
        yield server.connect


def enter(way_in: WayIn, name: str, password: str | None = None) -> AbstractAsyncContextManager[Channel]:
    """A new player on a server in this process."""

    async def dial() -> ClientConnection:
        return await open_websocket("ws://local/", sock=await way_in())

    return SocketChannel(None, dial, Conversation(greeting(name, password=password))).open()


@asynccontextmanager
async def open_private(name: str, *, bot_pause: float, rng: Random | None = None) -> AsyncIterator[Channel]:
    async with private_server(bot_pause=bot_pause, rng=rng) as way_in, enter(way_in, name) as channel:
        yield channel
