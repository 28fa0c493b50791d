"""A room that holds a drop-in table: players come and go, and a leaver's seat waits for their stakes."""

from collections.abc import Iterable
from typing import Any

from server.games.base import DropInGame
from server.rooms import events, timing
from server.rooms.change import Change
from server.rooms.room import AnyRoom, Seat
from server.rooms.timing import Moment


def seat(change: Change, index: int, sitter: Seat) -> Change:
    if change.seat(index, sitter).room.status == "waiting":
        change.add(events.Started(rated=False))
    return conclude(change.add(*_game(change.room).sit(change.room.state, index)))


def conclude(change: Change, hurry: bool = False) -> Change:
    room = change.advance(hurry).room
    for index, sitter in enumerate(room.seats):
        if sitter and sitter.departed and not _game(room).has_stakes(room.state, index):
            change.add(events.Vacated(index))
    return change if any(change.room.seats) else change.add(events.Finished())


def depart(room: AnyRoom, moment: Moment, seats: Iterable[int], reason: str) -> Change:
    change = Change(room, moment)
    for index in seats:
        change.add(*room.game.depart(change.room.state, index, reason), events.Departed(index))
    return conclude(change)


def tick(room: AnyRoom, moment: Moment) -> Change | None:
    if room.status != "playing":
        return None
    long_ago = moment.now - moment.patience.idle_after
    ghosts = [index for index, since in moment.away_since.items() if since < long_ago]
    if ghosts and moment.present and len(room.sitters()) == room.game.most_seats:
        return depart(room, moment, ghosts[:1], "absence")
    return conclude(Change(room, moment), hurry=moment.now >= timing.deadline(room)).unless_empty()


def _game(room: AnyRoom) -> DropInGame[Any]:
    assert isinstance(room.game, DropInGame)
    return room.game
