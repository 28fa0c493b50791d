"""A connection that never waits for ever, and comes back by itself."""

import socket
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from math import inf
from typing import Any

import psycopg
from psycopg.types.numeric import Int8BinaryDumper

from server.store.database import Row, StoreError
from server.store.postgres.url import Url

# Each outlasts the one before: a frozen server loses its locks before those who wait for them give up,
# and a database that can still say "too slow" does so before it is taken for hung.
IDLE_TRANSACTION_SECONDS = 3.0
STATEMENT_SECONDS = 6.0
ANSWER_SECONDS = 8.0
RETRY_SECONDS = 0.2

_DEFAULTS = {"application_name": "flip-server", "connect_timeout": 5, "target_session_attrs": "read-write"}
# Each query is planned once, perhaps while its tables are still small. All are made for an index.
_WHOLE_TABLE_PLANS = [
    f"enable_{plan}" for plan in ("seqscan", "bitmapscan", "hashjoin", "mergejoin", "material")
]


class Disconnected(StoreError):
    """Whether the database ran the statement is unknown."""


class Deadlock(StoreError):
    """The transaction was rolled back so that another could go on."""


class TooSlow(StoreError):
    """The database gave the statement up, most likely as it waited for a lock."""


_KINDS: dict[type, type[StoreError]] = {
    psycopg.errors.DeadlockDetected: Deadlock,
    psycopg.errors.QueryCanceled: TooSlow,
}


class PostgresConnection:
    """For one thread. A thread of its own cuts it if it hangs, and redials while statements are refused."""

    def __init__(self, url: Url) -> None:
        self._url = url
        self._patience = ANSWER_SECONDS
        self._answer_due = inf
        self._closed = threading.Event()
        self._cursor: psycopg.RawCursor[Row] | None = None
        self._why_not = ""
        self._dial()
        threading.Thread(target=self._keep, name="postgres", daemon=True).start()

    def execute(self, sql: str, *values: object) -> list[Row]:
        """With a ? for each value; or several statements, without values, in one round trip."""
        with self._in_time() as cursor:
            cursor.execute(_numbered(sql) if values else sql, values, prepare=None if values else False)
            return cursor.fetchall() if cursor.rownumber is not None else []

    def copy_into(self, table: str, rows: Iterable[Row]) -> int:
        with self._in_time() as cursor:
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
            return cursor.rowcount

    def notifications(self, seconds: float) -> Iterator[str]:
        with self._in_time() as cursor:
            for notification in cursor.connection.notifies(timeout=seconds):
                yield notification.payload

    @contextmanager
    def unhurried(self) -> Iterator[None]:
        """Within a transaction, for work that grows with the store."""
        settings = ["statement_timeout = 0", *(f"{plan} = on" for plan in _WHOLE_TABLE_PLANS)]
        self.execute(";".join(f"SET LOCAL {setting}" for setting in settings))
        usual, self._patience = self._patience, inf
        try:
            yield
        finally:
            self._patience = usual

    def interrupt(self) -> None:
        """From any thread: make whatever waits for the database fail now."""
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._closed.set()
        self._hang_up(f"{self._url.name} has been closed")

    @contextmanager
    def _in_time(self) -> Iterator[psycopg.RawCursor[Row]]:
        if (cursor := self._cursor) is None:
            raise Disconnected(self._why_not)
        self._answer_due = time.monotonic() + self._patience
        try:
            yield cursor
        except psycopg.Error as error:
            if not cursor.connection.closed:
                raise _KINDS.get(type(error), StoreError)(f"{self._url.name}: {_cause(error)}") from None
            cause = "it does not answer" if time.monotonic() > self._answer_due else _cause(error)
            self._hang_up(why := f"lost the connection to {self._url.name}: {cause}")
            raise Disconnected(why) from None
        finally:
            self._answer_due = inf

    def _dial(self) -> None:
        parameters: dict[str, Any] = _DEFAULTS | self._url.parameters | {"client_encoding": "UTF8"}
        parameters["options"] = f"{parameters.get('options', '')} {_options()}"
        try:
            connection = psycopg.connect(autocommit=True, **parameters)
        except (psycopg.Error, UnicodeError) as error:
            raise Disconnected(f"cannot connect to {self._url.name}: {_cause(error)}") from None
        # Otherwise an integer's type depends on its size, and each mix of sizes is prepared anew.
        connection.adapters.register_dumper(int, Int8BinaryDumper)
        self._socket = socket.socket(fileno=socket.dup(connection.fileno()))
        self._cursor = psycopg.RawCursor(connection)

    def _hang_up(self, why: str) -> None:
        if cursor := self._cursor:
            self._socket.close()
            cursor.connection.close()
            self._why_not, self._cursor = why, None

    def _keep(self) -> None:
        while not self._closed.wait(RETRY_SECONDS):
            if self._cursor is None:
                self._redial()
            elif time.monotonic() > self._answer_due:
                self.interrupt()

    def _redial(self) -> None:
        try:
            self._dial()
        except (Disconnected, OSError) as error:
            self._why_not = str(error)
        if self._closed.is_set():
            self.close()


def _options() -> str:
    settings = {
        "idle_in_transaction_session_timeout": f"{IDLE_TRANSACTION_SECONDS}s",
        "statement_timeout": f"{STATEMENT_SECONDS}s",
        "default_transaction_isolation": r"read\ committed",
        "synchronous_commit": "on",
        "plan_cache_mode": "force_generic_plan",
        "jit": "off",
        **dict.fromkeys(_WHOLE_TABLE_PLANS, "off"),
    }
    return " ".join(f"-c {name}={value}" for name, value in settings.items())


@lru_cache(maxsize=512)
def _numbered(sql: str) -> str:
    first, *rest = sql.split("?")
    return first + "".join(f"${number}{part}" for number, part in enumerate(rest, 1))


def _cause(error: Exception) -> str:
    """The first line, without libpq's preamble, which names the host again."""
    line = str(error).partition("\n")[0].rpartition("failed: ")[2]
    return line.removeprefix("FATAL:").strip()
