"""Hints as they travel between servers, by NOTIFY and LISTEN."""

import threading
from collections.abc import Callable
from contextlib import closing, suppress

import msgspec

from server.store.database import StoreError
from server.store.postgres.connection import PostgresConnection
from server.store.records import Hint

EVERYTHING = Hint(everything=True)

_CHANNEL = "flip"
_LARGEST_PAYLOAD = 7999
_QUIET_SECONDS = 1.0
_decode = msgspec.json.Decoder(tuple[str, Hint]).decode


def notify(hint: Hint, sender: str = "") -> str:
    """The statement that sends a hint to every server but `sender`."""
    payload = msgspec.json.encode((sender, hint))
    if len(payload) > _LARGEST_PAYLOAD:
        return notify(EVERYTHING, sender)
    literal = payload.decode().replace("\\", "\\\\").replace("'", "''")
    return f"NOTIFY {_CHANNEL}, E'{literal}'"


class Listener:
    """Owns its connection, and passes hints on from a thread of its own."""

    def __init__(self, connection: PostgresConnection, server: str, on_hint: Callable[[Hint], None]) -> None:
        self._connection = connection
        self._server = server
        self._on_hint = on_hint
        self._closed = threading.Event()
        threading.Thread(target=self._run, name="hints", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._connection.interrupt()

    def _run(self) -> None:
        with closing(self._connection):
            while True:
                with suppress(StoreError):
                    self._listen()
                if self._closed.wait(_QUIET_SECONDS):
                    return
                # For as long as it cannot listen, the server polls.
                self._on_hint(EVERYTHING)

    def _listen(self) -> None:
        self._connection.execute(f"LISTEN {_CHANNEL}")
        self._on_hint(EVERYTHING)
        while not self._closed.is_set():
            for payload in self._connection.notifications(_QUIET_SECONDS):
                self._pass_on(payload)
            # A connection that has died without a word is as quiet as one with no news.
            self._connection.execute("SELECT 1")

    def _pass_on(self, payload: str) -> None:
        try:
            sender, hint = _decode(payload)
        except msgspec.DecodeError:
            sender, hint = "", EVERYTHING
        if sender != self._server:
            self._on_hint(hint)
