"""When things fall due in a room. All times are seconds of service."""

from collections.abc import Mapping
from math import inf
from random import Random

from msgspec import Struct

from server.games.catalog import MATCH_GAMES
from server.rooms.room import AnyRoom


class Patience(Struct, frozen=True):
    claim_after: float  # offline while owing a decision
    idle_after: float  # online, but silent while owing a decision, before that countdown starts
    expire_after: float  # nothing happening, and nobody there


class Moment(Struct, gc=False):
    """What a decision may know beyond the log."""

    now: float
    present: frozenset[int]
    away_since: Mapping[int, float]
    patience: Patience
    rng: Random


def running_clock(room: AnyRoom) -> int | None:
    """A bot's clock never runs: it would measure how busy the server is."""
    seat = MATCH_GAMES[room.kind].on_clock(room.state) if room.clocks and room.awaited is None else None
    if seat is None or (room.assigned and not room.has_moved(seat)):
        return None  # the round began without asking them
    sitter = room.seats[seat]
    return seat if sitter and not sitter.bot else None


def time_left(room: AnyRoom, seat: int, now: float) -> float:
    spent = max(0.0, now - room.decision_at) if seat == running_clock(room) else 0.0
    return round(max(0.0, room.clocks[seat] - spent), 3)


def deadline(room: AnyRoom) -> float:
    """When a flag falls or a countdown ends, unless someone acts first."""
    if room.countdown_end is not None:
        return room.countdown_end
    seat = running_clock(room) if room.clocks else None
    flag = inf if seat is None else room.decision_at + room.clocks[seat]
    return min(flag, forfeit_at(room)) if room.assigned else flag


def forfeit_at(room: AnyRoom) -> float:
    """When those who owe a decision at a tournament's table lose, so that no round can hang."""
    return room.changed_at + room.assigned.wait if room.assigned and room.status == "playing" else inf


def next_due(room: AnyRoom, moment: Moment) -> float:
    """When some server must look at the room again, though it be in nobody's memory."""
    if room.status == "finished":
        return inf
    quiet_since = moment.now if moment.present else room.changed_at
    return min(deadline(room), quiet_since + moment.patience.expire_after)


def idle_from(room: AnyRoom, patience: Patience) -> float:
    """When silence begins to count as absence. The other's `ready` starts it afresh."""
    return room.changed_at + patience.idle_after


def claim_countdown(room: AnyRoom, moment: Moment) -> tuple[int, float] | None:
    """The seat that keeps the other waiting, and the seconds until the match may be claimed from it."""
    idle_at = idle_from(room, moment.patience)
    if room.status != "playing" or (not moment.away_since and moment.now < idle_at):
        return None
    owing = room.owing() if room.awaited is None and not room.assigned else ()
    # Of two who are both silent, neither keeps the other waiting; and time on a clock is one's own to spend.
    if len(owing) > 1 or running_clock(room) is not None:
        idle_at = inf
    for seat in owing:
        since = min(moment.away_since.get(seat, inf), idle_at)
        sitter = room.seats[seat]
        if since <= moment.now and sitter and not sitter.bot:
            waited = max(0.0, moment.now - max(since, room.decision_at))
            return seat, round(max(0.0, moment.patience.claim_after - waited), 3)
    return None
