"""Who attends which room, and the public rooms that have one of their players in attendance."""

from collections.abc import Mapping
from itertools import chain

import msgspec

from server.store import accounts
from server.store.database import Database, Row, marks
from server.store.records import Hint, Listing

Attendance = tuple[str, str]  # room, player

EXACTLY_COUNTED = 200
_ROWS_A_STATEMENT = 200
_MOST_OPEN_ROOMS = 1000
_ATTENDED = """FROM rooms r WHERE listed = 1 AND EXISTS (
    SELECT 1 FROM presence p JOIN seats s ON s.room = p.room AND s.player = p.player WHERE p.room = r.code
)"""


def record(database: Database, changes: Mapping[Attendance, bool]) -> None:
    arrivals = [(*key, database.server) for key, present in changes.items() if present]
    with database.transaction():
        for start in range(0, len(arrivals), _ROWS_A_STATEMENT):
            rows = arrivals[start : start + _ROWS_A_STATEMENT]
            sql = f"INSERT INTO presence VALUES {marks(len(rows), 3)} ON CONFLICT DO NOTHING"
            database.execute(sql, *chain.from_iterable(rows))
        for key, present in changes.items():
            if not present:
                sql = "DELETE FROM presence WHERE room = ? AND player = ? AND server = ?"
                database.execute(sql, *key, database.server)
        database.announce(Hint(rooms=tuple({room for room, _ in changes}), lobby=True))


def arrive(database: Database, room: str, player: str) -> None:
    """Within the transaction that seats the player, so that no server sees them sit there offline."""
    database.execute(
        "INSERT INTO presence VALUES (?, ?, ?) ON CONFLICT DO NOTHING", room, player, database.server
    )


def lobby(database: Database, skip: int, most: int) -> tuple[int, list[tuple[str, Listing]]]:
    """How many rooms there are, and some: those with a free seat first, then the newest."""
    in_order = f"{_ATTENDED} ORDER BY joinable DESC, opened DESC LIMIT ?"
    ((total,),) = database.execute(f"SELECT count(*) FROM (SELECT 1 {in_order}) found", EXACTLY_COUNTED + 1)
    if total > EXACTLY_COUNTED:
        # Looking for the players of thousands of rooms would keep every move waiting.
        ((total,),) = database.execute("SELECT count(*) FROM rooms WHERE listed = 1")
    sql = f"SELECT code, listing {in_order} OFFSET ?"
    found = _listings(database.execute(sql, most, skip))
    names = accounts.names(database, [sitter.player for _, listing in found for sitter in listing.sitters])
    return total, [(code, listing.renamed(names)) for code, listing in found]


def open_rooms(database: Database, kind: str) -> tuple[int, list[tuple[str, Listing]]]:
    """A ticket for opening a room instead, and the rooms with a free seat, longest-waiting first."""
    ((ticket,),) = database.execute("SELECT value FROM counters WHERE name = 'quick_rooms'")
    sql = f"SELECT code, listing {_ATTENDED} AND joinable = 1 AND kind = ? ORDER BY opened LIMIT ?"
    return int(ticket), _listings(database.execute(sql, kind, _MOST_OPEN_ROOMS))


def _listings(rows: list[Row]) -> list[tuple[str, Listing]]:
    return [(code, msgspec.json.decode(listing, type=Listing)) for code, listing in rows]
