"""One server's use of a PostgreSQL database that it shares with others."""

import secrets
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

import msgspec

from server.store import schema
from server.store.database import Answer, Beat, Database, Row, StoreError
from server.store.postgres import heartbeat, hints, receipts
from server.store.postgres.connection import (
    RETRY_SECONDS,
    Deadlock,
    Disconnected,
    PostgresConnection,
    TooSlow,
)
from server.store.postgres.url import read_url
from server.store.records import Hint

_LOCK_SPACE = int.from_bytes(b"Flip") << 32
_DEADLOCK_RETRIES = 3
_SIGNATURE = {"counters", "entries", "presence", "receipts", "servers"}
# The rows travel as one value, so that batches of every size share one prepared statement.
_INSERT_ENTRIES = """
INSERT INTO entries SELECT item->>0, (item->>1)::bigint, item->>2 FROM jsonb_array_elements(?) item
ON CONFLICT DO NOTHING RETURNING room
"""


def _give_up(error: StoreError) -> None:
    """Before a server is running, there is a person to tell instead."""
    raise StoreError(f"cannot tell whether the last commit happened, as {error}")


class PostgresDatabase(Database):
    shared = True

    def __init__(self, location: str) -> None:
        url = read_url(location)
        self.name = url.name
        self.server = secrets.token_hex(8)
        self._hints: list[Hint] = []
        self._while_in_doubt: Callable[[StoreError], None] = _give_up
        self._listener: hints.Listener | None = None
        with ExitStack() as cleanup:
            self.connection = PostgresConnection(url)
            cleanup.callback(self.connection.close)
            self._for_listening = PostgresConnection(url)
            cleanup.callback(self._for_listening.close)
            self._heartbeat = heartbeat.Heartbeat(self.connection, self.server)
            self._receipts = receipts.Receipts(self.connection, self.server)
            if self._inspect() < len(schema.MIGRATIONS):
                self._migrate()
            self._heartbeat.beat()
            cleanup.pop_all()

    def _inspect(self) -> int:
        """The database's format; 0 if it is empty."""
        ((encoding,),) = self.execute("SHOW server_encoding")
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise StoreError(f"{self.name} has the encoding {encoding}. Names and chat need UTF8")
        rows = self.execute("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
        if not rows:
            return 0
        if not _SIGNATURE.issubset(name for (name,) in rows):
            raise StoreError(f"{self.name} has tables of some other program. Give Flip a database of its own")
        return schema.stored_format(self)

    def _migrate(self) -> None:
        with self.transaction(), self.connection.unhurried():
            self.lock("migration")
            version = self._inspect()
            if 0 < version < len(schema.MIGRATIONS) and self._heartbeat.others_are_alive():
                raise StoreError(
                    f"{self.name} must be upgraded, but servers of an older release are using it. "
                    "Stop them all, then start this one again"
                )
            schema.migrate(self, version)
            if version == 0:
                for table in (heartbeat.TABLE, receipts.TABLE):
                    self.execute(f"CREATE TABLE {table}")
            if version < len(schema.MIGRATIONS):  # so no server is running, and nobody is present
                self.execute(f"DROP TABLE IF EXISTS presence; CREATE TABLE {schema.PRESENCE}")
                self.execute(f"CREATE INDEX {schema.PRESENCE_INDEX}")
                self.execute(
                    "ALTER TABLE presence ADD FOREIGN KEY (server) REFERENCES servers ON DELETE CASCADE"
                )

    def run(self, work: Callable[[Database], Answer], while_in_doubt: Callable[[StoreError], None]) -> Answer:
        self._while_in_doubt = while_in_doubt
        try:
            for _ in range(_DEADLOCK_RETRIES):
                with suppress(Deadlock):
                    return work(self)
            return work(self)
        except TooSlow:
            # The next beat is behind other work, each write of which would wait as long again.
            self._heartbeat.check_writable()
            raise

    def execute(self, sql: str, *values: object) -> list[Row]:
        return self.connection.execute(sql, *values)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._hints.clear()
        self.execute("BEGIN")
        try:
            yield
            self._commit()
        except BaseException:
            with suppress(StoreError):
                self.execute("ROLLBACK")
            raise

    def _commit(self) -> None:
        notices = [hints.notify(hint, self.server) for hint in self._hints]
        try:
            self.execute(";".join([self._receipts.issue(), *notices, "COMMIT"]))
        except Disconnected:
            if not self._was_committed():
                raise

    def _was_committed(self) -> bool:
        """Takes as long as the database is away: until then, neither yes nor no would be true."""
        while True:
            time.sleep(2 * RETRY_SECONDS)
            try:
                return self._receipts.last_was_kept()
            except StoreError as error:
                self._while_in_doubt(error)

    def insert_entries(self, rows: Sequence[tuple[str, int, str]]) -> set[str]:
        kept = self.execute(_INSERT_ENTRIES, msgspec.json.encode(rows).decode())
        return {room for room, _, _ in rows}.difference(room for (room,) in kept)

    def lock(self, name: str) -> None:
        self.execute("SELECT pg_advisory_xact_lock(?)", _LOCK_SPACE | zlib.crc32(name.encode()))

    def announce(self, hint: Hint) -> None:
        self._hints.append(hint)

    def listen(self, on_hint: Callable[[Hint], None]) -> None:
        self._listener = hints.Listener(self._for_listening, self.server, on_hint)

    def beat(self, attended: bool) -> Beat:
        self._heartbeat.check_writable()
        self._receipts.discard()
        return self._heartbeat.beat()

    def close(self) -> None:
        (self._listener or self._for_listening).close()
        with suppress(StoreError):
            self._receipts.discard()
            self._heartbeat.stop()
        self.connection.close()
