"""Which servers are alive, and the clock that runs while any is.

Each step is one round trip, so a server that freezes never holds a lock that the others' beats need.
"""

from contextlib import suppress

from server.store import schema
from server.store.database import LONGEST_BEAT, Beat, StoreError
from server.store.postgres import hints
from server.store.postgres.connection import PostgresConnection

# Of service, so that an outage of the database is not taken for the death of every server.
LAPSE_SECONDS = 5.0

TABLE = "servers (id TEXT PRIMARY KEY, served DOUBLE PRECISION NOT NULL, beat_at TIMESTAMPTZ NOT NULL)"

# Each server vouches for the time since its last beat, if that was lately. Only the database's clock is read.
_BEAT = f"""
WITH clock AS (
    UPDATE counters SET value = greatest(value, (
        SELECT max(served + gap) FROM servers, extract(epoch FROM clock_timestamp() - beat_at) gap
        WHERE gap <= {LONGEST_BEAT}
    )) WHERE name = 'served' RETURNING value
), me AS (
    INSERT INTO servers SELECT ?, value, clock_timestamp() FROM clock
    ON CONFLICT (id) DO UPDATE SET served = excluded.served, beat_at = excluded.beat_at
    RETURNING id, xmax = 0 AS inserted
)
SELECT value, inserted, (SELECT min(served) FROM servers WHERE id <> me.id) FROM clock, me
"""
_WRITTEN = ", ".join((*schema.TABLES, "presence", "receipts"))
_CAN_WRITE = f"LOCK {_WRITTEN} IN ROW EXCLUSIVE MODE"


class Heartbeat:
    def __init__(self, connection: PostgresConnection, server: str) -> None:
        self._connection = connection
        self._server = server
        self._missed = False
        self._locked_out = False

    def check_writable(self) -> None:
        """While a table is locked, as by CREATE INDEX, writes fail at once so that reads get through."""
        patience = "10ms" if self._locked_out else "500ms"
        try:
            self._connection.execute(f"SET LOCAL lock_timeout = '{patience}'; {_CAN_WRITE}")
        except StoreError:
            self._locked_out = True
            with suppress(StoreError):
                self._connection.execute("SET lock_timeout = '10ms'")
            raise
        if self._locked_out:
            self._connection.execute("RESET lock_timeout")
            self._locked_out = False

    def beat(self) -> Beat:
        # The beat whose answer was lost may be the one that found this server forgotten.
        missed, self._missed = self._missed, True
        ((served, inserted, stalest),) = self._connection.execute(_BEAT, self._server)
        if stalest is not None and stalest < served - LAPSE_SECONDS:
            self._remove(f"served < {served - LAPSE_SECONDS}")
        self._missed = False
        return Beat(served, forgotten=inserted or missed)

    def others_are_alive(self) -> bool:
        lately = f"clock_timestamp() - interval '{LAPSE_SECONDS} seconds'"
        return bool(self._connection.execute(f"SELECT 1 FROM servers WHERE beat_at > {lately}"))

    def stop(self) -> None:
        self.beat()
        self._remove(f"id = '{self._server}'")

    def _remove(self, condition: str) -> None:
        """Their rows of `presence` go with them, from any number of rooms."""
        gone = f"SELECT id FROM servers WHERE {condition} FOR UPDATE SKIP LOCKED"
        self._connection.execute(
            f"DELETE FROM servers WHERE id IN ({gone}); {hints.notify(hints.EVERYTHING)}"
        )
