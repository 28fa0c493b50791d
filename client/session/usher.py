"""Takes a player to their table in a tournament, and back to the standings."""

import asyncio
import time
from contextlib import suppress

from client.games import is_mid_match
from client.session import rooms, tournaments
from client.session.core import Session
from client.state.actions import GoTo, ShowTournament
from client.state.model import Model
from client.state.screens import InRoom
from protocol.errors import CommandError
from protocol.state import State

RESULT_SECONDS = 5.0  # for which the end of a match stays on show


def on_snapshot(session: Session, before: State | None, after: State) -> None:
    if after.tournament is None:
        return
    if before is None and after.status == "playing" and session.model.seen(after).seats:
        session.spawn(_to_table(session, after))
    elif before and before.status != after.status:
        session.spawn(_to_standings(session, after.room, after.tournament))


def _pause(session: Session) -> float:
    return 0 if session.interface.is_linear else RESULT_SECONDS


def _is_due_at_a_table(model: Model) -> bool:
    return any(room.state.tournament and room.state.status == "playing" for room in model.our_rooms)


async def _to_table(session: Session, state: State) -> None:
    model = session.model
    await session.until(lambda: not model.working)
    if (last := model.room) and last.state.status == "finished" and not model.is_covered:
        await asyncio.sleep(last.received + _pause(session) - time.monotonic())
    if state.room not in model.rooms or model.screens[0] == InRoom(state.room):
        return
    session.ring()
    if (busy := model.room) and is_mid_match(busy) and not busy.has_bot:
        session.say(f"Round {state.round} of your tournament has begun. Type go {state.room}.", "notice")
        return
    session.say(f"Round {state.round} begins.", "notice")
    with suppress(CommandError):
        await rooms.go_to(session, GoTo(state.room))


async def _to_standings(session: Session, room: str, tournament: str) -> None:
    await asyncio.sleep(_pause(session))
    if session.model.screens == [InRoom(room)] and not _is_due_at_a_table(session.model):
        with suppress(CommandError):
            await tournaments.show(session, ShowTournament(tournament))
