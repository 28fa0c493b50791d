"""Stands between a server and PostgreSQL on loopback, and fails in the ways that a network does."""

import selectors
import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Proxy:
    def __init__(self, url):
        self._upstream = "127.0.0.1", urlsplit(url).port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self._listening = set()
        self._at_commit = None
        self._late = None
        self.url = url.replace(f":{self._upstream[1]}/", f":{self._listener.getsockname()[1]}/")
        self.down = False  # new connections are closed at once
        self.silent = False  # whatever is sent is lost, and connections stay open
        self.deaf = False  # a connection that says LISTEN is closed
        self.commits_cut = 0

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        _close(self._listener, *self._sockets)
        for sock in (self._listener, *self._sockets):
            sock.close()

    def go_down(self):
        self.down = True
        _close(*self._sockets)

    def go_deaf(self):
        self.deaf = True
        _close(*self._listening)

    def cut_next_commit(self, arrives, stay_down=False):
        """The server hears no answer. A commit that does not arrive is kept for `deliver_late`."""
        self._at_commit = arrives, stay_down

    def deliver_late(self):
        """Returns the database's answer."""
        database, commit = self._late
        database.sendall(commit)
        return database.recv(1 << 16)

    def _accept(self):
        with suppress(OSError):
            while True:
                server, _ = self._listener.accept()
                if self.down:
                    server.close()
                    continue
                database = socket.create_connection(self._upstream)
                self._sockets += server, database
                threading.Thread(target=self._carry, args=(server, database), daemon=True).start()

    def _carry(self, server, database):
        with suppress(OSError, ValueError), selectors.DefaultSelector() as selector:
            selector.register(server, selectors.EVENT_READ, database)
            selector.register(database, selectors.EVENT_READ, server)
            while True:
                for key, _ in selector.select():
                    data = key.fileobj.recv(1 << 16)
                    if b"COMMIT\0" in data and key.data is database and self._at_commit:
                        return self._cut_commit(server, database, data)
                    if b"LISTEN " in data:
                        self._listening.add(server)
                    if not data or (self.deaf and server in self._listening):
                        return _close(server, database)
                    if not self.silent:
                        key.data.sendall(data)
        return _close(server, database)

    def _cut_commit(self, server, database, commit):
        (arrives, self.down), self._at_commit = self._at_commit, None
        self._late = database, commit
        if arrives:
            self.deliver_late()
        self.commits_cut += 1
        _close(server)


def _close(*sockets):
    for sock in sockets:
        with suppress(OSError):
            sock.shutdown(socket.SHUT_RDWR)
