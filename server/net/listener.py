"""Accepts connections, and closes them when the server stops."""

import asyncio
import os
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from protocol.replies import Address
from server.hub.hub import Hub
from server.logs import warn_now_and_then
from server.net.admission import Admission
from server.net.callers import IN_PROCESS
from server.net.connection import Connection
from server.net.tls import serve_tls

_BACKLOG = 2048
_WATCH_SECONDS = 0.5


class Listener:
    def __init__(self, hub: Hub, invitations: list[Address]) -> None:
        self._hub = hub
        self.admission = Admission(hub, invitations)
        self._stop_accepting: list[Callable[[], object]] = []

    async def listen(self, sockets: list[socket.socket], tls: ssl.SSLContext | None) -> None:
        protocol, tasks = partial(Connection, self.admission), self._hub.tasks
        if sockets:
            self._stop_accepting.append(tasks.spawn("watching open files", _watch_open_files()).cancel)
        for sock in sockets:
            if tls:
                sock.listen(_BACKLOG)
                patience = self._hub.settings.hello_timeout
                serving = serve_tls(sock, tls, patience, protocol, self.admission.admit_handshake)
                self._stop_accepting.append(tasks.spawn("accepting", serving).cancel)
            else:
                server = await tasks.loop.create_server(protocol, sock=sock, backlog=_BACKLOG)
                self._stop_accepting.append(server.close)

    async def connect(self) -> socket.socket:
        """A socket to this server that involves no port. On Windows it is TCP, so its peer says nothing."""
        ours, theirs = socket.socketpair()
        await self._hub.tasks.loop.connect_accepted_socket(
            partial(Connection, self.admission, IN_PROCESS), ours
        )
        return theirs

    def stop_listening(self) -> None:
        for stop in self._stop_accepting:
            stop()

    async def close(self, patience: float) -> None:
        """Give the clients so many seconds to hang up, then cut them off."""
        admission = self.admission
        for transport in admission.transports.keys() - admission.upgraded:
            transport.close()
        if admission.transports:
            with suppress(TimeoutError):
                await asyncio.wait_for(admission.all_closed.wait(), patience)
        for transport in list(admission.transports):
            transport.abort()
        await asyncio.sleep(0)


async def _watch_open_files() -> None:
    """With none to spare, the event loop turns callers away without a word."""
    while True:
        await asyncio.sleep(_WATCH_SECONDS)
        try:
            os.close(os.open(os.devnull, os.O_RDONLY))
        except OSError as error:
            warn_now_and_then("new connections are being turned away: %s; see ulimit -n", error.strerror)
