"""Finds out whether a commit happened when its answer was lost.

Every commit writes a receipt. Asking after the transaction's id would be cheaper, but after a crash
PostgreSQL gives the ids of lost transactions to new ones, and would then report those as committed.
"""

from server.store.postgres.connection import PostgresConnection

TABLE = """receipts (
    server TEXT NOT NULL, number BIGINT NOT NULL, kept BOOLEAN NOT NULL, PRIMARY KEY (server, number)
)"""


class Receipts:
    def __init__(self, connection: PostgresConnection, server: str) -> None:
        self._connection = connection
        self._server = server
        self._number = 0
        self._discarded = 0

    def issue(self) -> str:
        """The statement that writes the next receipt."""
        self._number += 1
        return f"INSERT INTO receipts VALUES ('{self._server}', {self._number}, true)"

    def last_was_kept(self) -> bool:
        """Waits for a commit under way, and takes the number so that one still on its way must fail."""
        ((kept,),) = self._connection.execute(
            "INSERT INTO receipts VALUES (?, ?, false) "
            "ON CONFLICT (server, number) DO UPDATE SET kept = receipts.kept RETURNING kept",
            *(self._server, self._number),
        )
        return bool(kept)

    def discard(self) -> None:
        """Only their own server knows that it is done with them, so a killed one leaves a second's worth."""
        if self._number > self._discarded:
            sql = "DELETE FROM receipts WHERE server = ? AND number > ? AND kept"
            self._connection.execute(sql, self._server, self._discarded)
            self._discarded = self._number
