"""Going places: to a server, a room, or home."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from client.games import game_in, is_mid_match
from client.games.options import Wish
from client.net.address import LONGEST_CODE, Address
from client.session import reactions
from client.session.core import Session
from client.state.room import Room
from client.terminal import Ending
from client.views import pages
from client.views import room as room_view
from protocol.errors import CommandError
from protocol.replies import Left
from protocol.requests import Join, Leave, Watch
from protocol.room_codes import normal_code
from protocol.state import State

_PASSWORD_TRIES = 3
_PARTING_SECONDS = 3


async def dial(session: Session, address: Address, password: str | None) -> None:
    from client.net.connection import Refused
    from client.net.remote import open_remote

    for tries_left in reversed(range(_PASSWORD_TRIES + 1)):
        try:
            with session.working(f"Connecting to {address.label}"):
                await session.connect(
                    open_remote(address, session.launch.name, password=password, ca=session.launch.ca)
                )
            break
        except Refused as refusal:
            if refusal.code != "bad_password":
                raise
            if session.interface.is_piped or not tries_left:
                raise CommandError(f"{refusal} Give it with --password or FLIP_PASSWORD.") from None
        again = "That password is wrong. " if password else ""
        password = (await session.ask_secret(f"{again}Type the password of {address.label}."))[:256]
    greet(session, has_password=password is not None)


def greet(session: Session, *, has_password: bool = False, is_ours: bool = False) -> None:
    model, link = session.model, session.link
    assert link is not None
    model.server = replace(reactions.describe_server(link, None), has_password=has_password, is_ours=is_ours)
    model.study = model.overlay = None
    if link.address:
        session.say(f"Connected to {link.address.label} as {link.welcome.name}.", "aside")
    if link.ended:
        room = reactions.room_of(session, link.ended)
        outcome = (game := game_in(room)) and game.outcome(room)
        session.say(f"While you were away, room {room.code} ended. {outcome or ''}".strip(), "notice")


def resume(session: Session, wish: Wish | None) -> bool:
    """Go back to a seat that is still ours: one in play, or else a private room like the one wished for."""
    ours = [state for state in session.rooms.values() if session.link and session.link.seats(state)]
    playing = [one for one in ours if one.status == "playing" and (wish is None or wish.resumes(one))]
    waiting = [
        one
        for one in ours
        if one.status == "waiting" and (wish is None or (wish.private and wish.is_met_by(one)))
    ]
    if not playing and not waiting:
        return False
    state = (playing or waiting)[-1]
    session.say(f"You are back in your seat in room {state.room}.", "notice")
    reactions.enter(session, state)
    return True


async def _move_on(session: Session, before: Room | None) -> None:
    """Give up the room that we came from. It is kept until the next one is certain."""
    if before and before.code != session.room.code and before.code in session.rooms:
        still = reactions.room_of(session, session.rooms[before.code])
        if still.state.status != "finished" and not is_mid_match(still):
            with suppress(CommandError):  # A quick match may have closed it already.
                await session.ask(Leave(room=before.code), Left)
    await leave_other_tables(session)


async def leave_other_tables(session: Session) -> None:
    """A server counts us as online wherever we sit, so a seat that we do not see would slow every round."""
    for room in [reactions.room_of(session, state) for state in session.rooms.values()]:
        game = game_in(room)
        if game and not game.is_duel and room.seated_while("playing") and room.code != session.room.code:
            with suppress(CommandError):
                await session.ask(Leave(room=room.code), Left)
                session.say(f"You gave up your seat at the {game.title} table {room.code}.", "notice")


async def visit(session: Session, request: type[Join | Watch], code: str) -> None:
    before = session.model.room
    code = normal_code(code.rpartition("#")[2])
    if not 0 < len(code) <= LONGEST_CODE or not code.isprintable():
        raise CommandError("Give the room's code, such as K7QM2XRF.")
    await session.ask(request(room=code), State)
    await _move_on(session, before)


async def create(session: Session, wish: Wish) -> None:
    before = session.model.room
    await session.ask(wish.create(), State)
    await _move_on(session, before)
    if not wish.game.is_duel:  # It has begun already, so no waiting room shows the invitation.
        for line in room_view.invitation(session.model, session.room)[:1]:
            session.say(line, "notice")


async def find_match(session: Session, wish: Wish) -> None:
    """A quick match, unless the wish needs a room of its own."""
    if wish.private:
        await create(session, wish)
        return
    before = session.model.room
    await session.ask(wish.quick_match(), State)
    await _move_on(session, before)


async def give_up_waiting(session: Session) -> None:
    """So that nobody sits down opposite an empty seat."""
    room = session.model.room
    if room and room.seated_while("waiting") and not session.model.outage:
        with suppress(TimeoutError, CommandError):
            await asyncio.wait_for(session.ask(Leave(room=room.code), Left), _PARTING_SECONDS)


async def go_home(session: Session) -> None:
    from client.net.identity import recent_servers

    await give_up_waiting(session)
    await session.disconnect()
    session.model.home = pages.home([address.label for address in recent_servers()])
    session.model.study = None
    session.show()


def depart(session: Session, status: int = 0) -> None:
    """End the client. A seat on a server is kept."""
    model, words = session.model, []
    room, game = model.room, game_in(model.room)
    if room and room.seated_while("playing") and model.server and model.is_networked:
        again = "Host a game" if model.server.is_ours else f"Connect to {model.server.label}"
        words.append(f"Your seat in room {room.code} is kept. {again} again to go on.")
    elif room and game and room.state.status == "finished" and not session.interface.is_linear:
        words += filter(None, [game.outcome(room)])
    session.end(Ending(words, status))
