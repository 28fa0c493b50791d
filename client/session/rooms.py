"""Going into rooms, and giving up those that we came from."""

import asyncio
from contextlib import suppress

from client.games import GAMES, game_in, is_mid_match
from client.session import chat, club
from client.session.core import Session
from client.state.actions import ShowLobby, Visit, Wish
from client.state.command import Need, room_of
from client.state.diary import Diary
from client.state.room import SeenRoom
from client.state.screens import Banner, InRoom
from client.views import room as room_view
from client.views import room_words
from protocol.errors import CommandError
from protocol.replies import Done
from protocol.requests import Create, GetGuide, Join, Leave, QuickMatch, Request, Watch
from protocol.state import State

_PARTING_SECONDS = 3
FREE = Need(
    lambda model: not is_mid_match(model.room) or model.lesson is not None,
    "You are in a match. Finish it, or type leave to resign it.",
)


def enter(session: Session, code: str) -> None:
    """Put one of our rooms on show. A server lets go of finished ones as we enter another, so we do too."""
    model = session.model
    if code not in model.rooms:
        raise CommandError(f"You are no longer in room {code}.")
    is_new, model.screens = model.screens[0] != InRoom(code), [InRoom(code)]
    for other in [other for other, state in model.rooms.items() if state.status == "finished"]:
        if other != code:
            del model.rooms[other]
            model.notes.pop(other, None)
    if is_new:
        tell_news(session, None, room_of(model))
    write_diary(session, model.rooms[code])
    if lacks_guide(session):
        session.send(GetGuide(room=code))
    session.show()
    chat.hear(session, code)


def write_diary(session: Session, state: State) -> None:
    room, notes = session.model.seen(state), session.model.notes[state.room]
    if notes.diary is None and room.seats and (game := game_in(room)):
        notes.diary = game.open_diary(room)
    if notes.diary:
        notes.diary.note(room)


def close_diary(session: Session, diary: Diary | None) -> None:
    if diary and (summary := diary.summary()):
        session.model.last_diary = diary
        session.say(summary, "notice")
        session.say("Type export to save that as a script.", "notice")


def tell_news(session: Session, before: SeenRoom | None, after: SeenRoom) -> None:
    if game := game_in(after):
        kept = game.remember(before if game_in(before) else None, after, session.model.selection)
        session.model.notes[after.code].memo.update(kept)
    for line in room_words.news(before, after):
        session.say(*line)


def lacks_guide(session: Session) -> bool:
    room = session.model.room
    return (
        room is not None
        and room.guide is None
        and room.state.kind in GAMES
        and GAMES[room.state.kind].has_guide
    )


async def _go(session: Session, request: Request) -> None:
    """The room that we came from is kept until the next one is certain."""
    model, state = session.model, await session.ask(request, State)
    before = model.room
    if isinstance(request, QuickMatch) and before and state.status == "waiting" and not FREE.holds(model):
        session.send(Leave(room=state.room))  # An opponent came while we were asking again.
        return
    enter(session, state.room)
    model.notes[state.room].quick_match = request if isinstance(request, QuickMatch) else None
    if before and before.code != state.room and before.code in model.rooms and not is_mid_match(before):
        with suppress(CommandError):
            await session.ask(Leave(room=before.code), Done)
    await leave_other_tables(session)


async def leave_other_tables(session: Session) -> None:
    """A server counts us as online wherever we sit, so a seat that we do not see would slow every round."""
    model = session.model
    for room in [
        model.seen(state) for code, state in model.rooms.items() if InRoom(code) != model.screens[0]
    ]:
        if (game := game_in(room)) and not game.is_duel and room.seated_while("playing"):
            with suppress(CommandError):
                await session.ask(Leave(room=room.code), Done)
                session.say(f"You gave up your seat at the {game.title} table {room.code}.", "notice")


async def visit(session: Session, action: Visit) -> None:
    FREE.check(session.model)
    await _go(session, (Watch if action.to_watch else Join)(room=action.room))


async def create(session: Session, wish: Wish) -> None:
    fields = {"game": wish.kind, "options": wish.options or None, "private": wish.private}
    await _go(session, Create.model_validate(fields))
    if not GAMES[wish.kind].is_duel:  # It has begun already, so no waiting room shows the invitation.
        for line in room_view.invitation(session.model, room_of(session.model))[:1]:
            session.say(line, "notice")


def quick_match(wish: Wish) -> QuickMatch:
    return QuickMatch.model_validate({"game": wish.kind, "options": wish.options or None})


async def find_match(session: Session, wish: Wish) -> None:
    """A quick match, unless the wish needs a room of its own."""
    await (create(session, wish) if wish.private else _go(session, quick_match(wish)))


async def carry_on(session: Session) -> None:
    """After a reconnect. Someone else may have begun to wait meanwhile, or our room may be gone."""
    room = session.model.room
    with suppress(CommandError):
        if room and room.seated_while("waiting") and (again := session.model.notes[room.code].quick_match):
            await _go(session, again)
        elif isinstance(session.model.screen, Banner) and not session.model.working:
            await club.show_lobby(session, ShowLobby())
        elif room and not session.model.is_covered:
            session.interface.show()


def _is_wished_for(state: State, wish: Wish) -> bool:
    """A match in play comes before any wish. A seat at a table gives way to a wish for another table."""
    agrees = state.private == wish.private and wish.options.items() <= state.options.items()
    if state.status == "waiting":
        return state.kind == wish.kind and wish.private and agrees
    return state.kind == wish.kind and (agrees or GAMES[wish.kind].is_duel or wish == Wish(wish.kind))


def resume(session: Session, wish: Wish | None) -> bool:
    """Go back to a seat that is still ours: one in play, or else a private room like the one wished for."""
    model = session.model
    ours = [state for state in model.rooms.values() if model.seen(state).seats and state.status != "finished"]
    fitting = [state for state in ours if wish is None or _is_wished_for(state, wish)]
    if fitting:
        code = max(reversed(fitting), key=lambda state: state.status == "playing").room
        session.say(f"You are back in your seat in room {code}.", "notice")
        enter(session, code)
    return bool(fitting)


async def give_up_waiting(session: Session) -> None:
    """So that nobody sits down opposite an empty seat."""
    room = session.model.room
    if room and room.seated_while("waiting") and not session.model.outage:
        with suppress(TimeoutError, CommandError):
            await asyncio.wait_for(session.ask(Leave(room=room.code), Done), _PARTING_SECONDS)
