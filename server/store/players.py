"""What each player has played, and where they stand."""

import msgspec

from server.store.database import Database, Row
from server.store.records import Result, Seating, Standing

_STANDING = "SELECT id, name, rating, established, wins, losses FROM players"


def seating(database: Database, player: str) -> Seating:
    rows = database.execute(
        "SELECT p.name, p.rating, r.code FROM players p "
        "LEFT JOIN seats s ON s.player = p.id AND s.ended IS NULL "
        "LEFT JOIN rooms r ON r.code = s.room WHERE p.id = ? ORDER BY r.opened",
        player,
    )
    name, rating, _ = rows[0] if rows else ("", None, None)
    return Seating(name, rating, [code for _, _, code in rows if code])


def history(database: Database, player: str, skip: int, most: int) -> list[tuple[str, float, Result]]:
    """Each finished match as (room, when it ended, result), newest first."""
    rows = database.execute(
        "SELECT s.room, s.ended, r.result FROM ("
        "  SELECT room, ended FROM seats WHERE player = ? AND ended IS NOT NULL"
        "  ORDER BY ended DESC LIMIT ? OFFSET ?"
        ") s JOIN results r ON r.room = s.room ORDER BY s.ended DESC",
        *(player, most, skip),
    )
    return [(room, ended, msgspec.json.decode(result, type=Result)) for room, ended, result in rows]


def standing(database: Database, player: str) -> Standing | None:
    rows = database.execute(f"{_STANDING} WHERE id = ?", player)
    if not rows:
        return None
    rating, established = rows[0][2:4]
    if rating is None:
        return _standing(rows[0], None)
    ((ahead,),) = database.execute(
        "SELECT (SELECT count(*) FROM players WHERE established > ? AND rating IS NOT NULL)"
        " + (SELECT count(*) FROM players WHERE established = ? AND rating > ?)"
        " + (SELECT count(*) FROM players WHERE established = ? AND rating = ? AND id < ?)",
        *(established, established, rating, established, rating, player),
    )
    return _standing(rows[0], ahead + 1)


def leaderboard(database: Database, skip: int, most: int) -> list[Standing]:
    sql = f"{_STANDING} WHERE rating IS NOT NULL ORDER BY established DESC, rating DESC, id LIMIT ? OFFSET ?"
    return [_standing(row, rank) for rank, row in enumerate(database.execute(sql, most, skip), skip + 1)]


def _standing(row: Row, rank: int | None) -> Standing:
    player, name, rating, established, wins, losses = row
    return Standing(player, name, rating, not established, wins, losses, rank)
