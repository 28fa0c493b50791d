"""Who attends which room, and the public rooms that have one of their players in attendance."""

from collections.abc import Mapping, Sequence
from itertools import chain

import msgspec

from server.store import accounts
from server.store.database import Database, Row, marks
from server.store.people import ONLINE
from server.store.records import Hint, Listing

Attendance = tuple[str, str]  # room, player

EXACTLY_COUNTED = 200
_ROWS_A_STATEMENT = 200
_MOST_OPEN_ROOMS = 200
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
        if rooms := {room for room, _ in changes if room != ONLINE}:
            database.announce(Hint(rooms=tuple(rooms), lobby=True))


def arrive(database: Database, room: str, player: str) -> None:
    """Within the transaction that seats the player, so that no server sees them sit there offline."""
    database.execute(
        "INSERT INTO presence VALUES (?, ?, ?) ON CONFLICT DO NOTHING", room, player, database.server
    )


def lobby(database: Database, most: int) -> tuple[int, list[str]]:
    """How many rooms there are, and the first so many: those with a free seat, then the newest."""
    sql = f"SELECT code {_ATTENDED} ORDER BY joinable DESC, opened DESC LIMIT ?"
    codes = [code for (code,) in database.execute(sql, max(most, EXACTLY_COUNTED + 1))]
    if len(codes) <= EXACTLY_COUNTED:
        return len(codes), codes
    # Looking for the players of thousands of rooms would keep every move waiting.
    return database.execute("SELECT count(*) FROM rooms WHERE listed = 1")[0][0], codes


def listings(database: Database, codes: Sequence[str]) -> list[tuple[str, Listing]]:
    """In the same order, and with the names that the players have now."""
    sql = f"SELECT code, listing FROM rooms WHERE code IN ({marks(len(codes))})"
    found = dict(_listings(database.execute(sql, *codes))) if codes else {}
    names = accounts.names(database, [sitter.player for it in found.values() for sitter in it.sitters])
    return [(code, found[code].renamed(names)) for code in codes if code in found]


def open_rooms(database: Database, kind: str, options: Mapping[str, object]) -> tuple[int, list[str]]:
    """A ticket for opening a room instead, and those with a free seat and these options, oldest first."""
    ((ticket,),) = database.execute("SELECT value FROM counters WHERE name = 'quick_rooms'")
    # In a listing's JSON a comma or a brace follows each option, and a quote in a name is escaped.
    pairs = [msgspec.json.encode({name: value}).decode()[1:-1] for name, value in options.items()]
    agrees = " AND (listing LIKE ? OR listing LIKE ?)" * len(pairs)
    patterns = [f"%{pair}{end}%" for pair in pairs for end in ",}"]
    sql = f"SELECT code {_ATTENDED} AND joinable = 1 AND kind = ?{agrees} ORDER BY opened LIMIT ?"
    return int(ticket), [code for (code,) in database.execute(sql, kind, *patterns, _MOST_OPEN_ROOMS)]


def _listings(rows: list[Row]) -> list[tuple[str, Listing]]:
    return [(code, msgspec.json.decode(listing, type=Listing)) for code, listing in rows]
