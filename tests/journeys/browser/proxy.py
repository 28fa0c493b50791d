"""A reverse proxy on loopback that serves under a path, and can hold up or lose what passes through it."""

import asyncio
import contextlib
from dataclasses import dataclass, field


@dataclass
class Tunnel:
    ends: tuple[asyncio.StreamWriter, asyncio.StreamWriter]
    losing: set[str] = field(default_factory=set)
    lost_something: asyncio.Event = field(default_factory=asyncio.Event)
    flowing: asyncio.Event = field(default_factory=asyncio.Event)

    def __post_init__(self):
        self.flowing.set()

    def cut(self):
        self.flowing.set()
        for end in self.ends:
            end.transport.abort()


class Proxy:
    def __init__(self, routes, tls=None):
        """`routes` gives the server's port for each path prefix."""
        self.routes = routes
        self.tls = tls
        self.paths = []
        self.websockets = []
        self._tunnels = []

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._serve, "127.0.0.1", 0, ssl=self.tls)
        self.port = self._listener.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        for tunnel in self._tunnels:
            tunnel.cut()

    async def _serve(self, reader, writer):
        with contextlib.closing(writer), contextlib.suppress(OSError, asyncio.IncompleteReadError):
            head = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1")
            method, path, rest = head.split(" ", 2)
            self.paths.append(path)
            prefix = next((prefix for prefix in self.routes if path.startswith(prefix)), None)
            if prefix is None:
                return
            answers, server = await asyncio.open_connection("127.0.0.1", self.routes[prefix])
            server.write(f"{method} /{path.removeprefix(prefix)} {rest}".encode("latin-1"))
            tunnel = Tunnel((writer, server))
            self._tunnels.append(tunnel)
            if "upgrade: websocket" in head.lower():
                self.websockets.append(tunnel)
            await asyncio.gather(
                _carry("requests", reader, server, tunnel), _carry("answers", answers, writer, tunnel)
            )


async def _carry(direction, reader, writer, tunnel):
    with contextlib.closing(writer), contextlib.suppress(OSError):
        while data := await reader.read(65536):
            await tunnel.flowing.wait()
            if direction in tunnel.losing:
                tunnel.lost_something.set()
            else:
                writer.write(data)
