"""Going into rooms, and giving up those that we came from."""

import asyncio
from contextlib import suppress

from client.games import GAMES, game_in, is_mid_match
from client.session import chat, club, devices, tournaments
from client.session.core import Session
from client.state.actions import Back, Consider, GoTo, ShowLobby, ShowTable, Visit, Wish
from client.state.command import Need, room_of
from client.state.diary import Diary
from client.state.model import Model, Question
from client.state.room import SeenRoom
from client.state.screens import Banner, InRoom
from client.views import room as room_view
from client.views import room_words
from protocol.errors import CommandError
from protocol.replies import Done, Preview
from protocol.requests import Create, GetGuide, GetPreview, Join, Leave, QuickMatch, Request, SetAway, Watch
from protocol.state import State
from protocol.tournaments import is_tournament_code

_PARTING_SECONDS = 3
_MOST_UNSEEN_RESULTS = 8
FREE = Need(
    lambda model: not is_mid_match(model.room) or model.lesson is not None,
    "You are in a match. Finish it, or type leave to resign it.",
)
MAY_START = Need(lambda model: model.is_networked or FREE.holds(model), FREE.otherwise)  # a server holds many


def enter(session: Session, code: str) -> None:
    """Put one of our rooms on show. A server lets go of finished ones as we enter another, so we do too."""
    model = session.model
    if code not in model.rooms:
        raise CommandError(f"You are no longer in room {code}.")
    before, is_new = model.room, model.screens[0] != InRoom(code)
    model.screens, model.notes[code].has_ended_unseen = [InRoom(code)], False
    if is_new:
        _swap_messages(model, before)
        tell_news(session, None, room_of(model))
    drop_finished(model)
    write_diary(session, model.rooms[code])
    if lacks_guide(session):
        session.send(GetGuide(room=code))
    session.show()
    chat.hear(session, code)
    report_attention(session)


def _swap_messages(model: Model, before: SeenRoom | None) -> None:
    """Two matches that go on at once keep apart all that was said in them. Fresh notices come along."""
    room = room_of(model)
    kept, model.notes[room.code].told = model.notes[room.code].told, []
    if not (kept or is_mid_match(before)):
        return
    notices = [line for line in model.fresh if line.tone == "notice"]
    if before:
        model.notes[before.code].told = [line for line in model.messages if line not in notices]
    for again in room_words.news(None, room):  # These are about to be said again.
        if again == next((line for line in reversed(kept) if line.tone == again.tone), None):
            del kept[-1 - kept[::-1].index(again)]
    model.messages.clear()
    model.messages.extend([*kept, *notices])


def drop_finished(model: Model) -> None:
    """All but the one on show, and the latest whose results have yet to be seen."""
    hidden = [code for code in model.rooms if InRoom(code) != model.screens[0]]
    over = [code for code in hidden if model.rooms[code].status == "finished"]
    unseen = [code for code in over if model.notes[code].has_ended_unseen][-_MOST_UNSEEN_RESULTS:]
    for code in set(over).difference(unseen):
        del model.rooms[code]
        model.notes.pop(code, None)


def report_attention(session: Session) -> None:
    """An invitation of ours that is not on show has not been seen, so its clock must not start."""
    model = session.model
    invitations = [
        InRoom(room.code)
        for room in model.our_rooms
        if (room.state.private and room.state.status == "waiting") or room.is_you(room.state.awaiting)
    ]
    is_away = bool(invitations) and model.screens[0] not in invitations
    if is_away != model.is_away and model.server and model.server.is_shared:
        model.is_away = is_away
        session.send(SetAway(away=is_away))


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


async def go(session: Session, request: Request) -> None:
    """The room that we came from is kept until the next one is certain."""
    known = set(session.model.rooms)
    state = await session.ask(request, State)
    if state.room not in known and is_mid_match(room := session.model.seen(state)) and not room.has_bot:
        session.say(f"The terms: {room_words.terms(state.kind, state.options, state.rated)}.", "notice")
    session.model.notes[state.room].quick_match = request if isinstance(request, QuickMatch) else None
    await _move_to(session, state.room)


async def match_again(session: Session, request: QuickMatch) -> None:
    state = await session.ask(request, State)
    if state.status == "waiting" and is_mid_match(session.model.room):
        session.send(Leave(room=state.room))  # An opponent came while we were asking.
    else:
        session.model.notes[state.room].quick_match = request
        await _move_to(session, state.room)


async def _move_to(session: Session, code: str) -> None:
    model, before = session.model, session.model.room
    enter(session, code)
    if before and before.code != code and before.code in model.rooms and not _is_kept(model, before):
        # We may be sitting down there on another device just now, and must not resign.
        only_watching = before.seat is None and model.server is not None and model.server.is_shared
        with suppress(CommandError):
            await session.ask(Leave(room=before.code, only_watching=only_watching or None), Done)
    await leave_other_tables(session)


def _is_kept(model: Model, room: SeenRoom) -> bool:
    """A match goes on while we are elsewhere. So does an invitation, where the table can wait for us."""
    can_wait = model.server is not None and model.server.is_shared
    return is_mid_match(room) or (can_wait and room.state.private and room.seated_while("waiting"))


async def leave_other_tables(session: Session) -> None:
    """A server counts us as online wherever we sit, so a seat that we do not see would slow every round."""
    model = session.model
    tables = {
        room.code: game.title
        for room in model.our_rooms
        if InRoom(room.code) != model.screens[0] and room.state.status == "playing"
        if (game := game_in(room)) and not game.is_duel
    }
    if tables and not await devices.has_others(session):
        for code, title in tables.items():
            with suppress(CommandError):
                await session.ask(Leave(room=code), Done)
                session.say(f"You gave up your seat at the {title} table {code}.", "notice")


async def visit(session: Session, action: Visit) -> None:
    room = await tournaments.visit(session, action) if is_tournament_code(action.room) else action.room
    if room:
        await go(session, (Watch if action.to_watch else Join)(room=room))


async def consider(session: Session, action: Consider) -> None:
    """A person is asked before they take a new seat. A script has said what it wants."""
    model, sit = session.model, Visit(action.room)
    is_ours = any(room.code == action.room for room in model.our_rooms)
    if (
        not (is_ours or is_tournament_code(action.room) or session.interface.is_piped)
        and model.server
        and model.server.is_shared
    ):
        preview = await session.ask(GetPreview(room=action.room), Preview)
        if preview.joinable:
            no = Back() if isinstance(model.screen, Banner) else ShowTable()
            answers = {"yes": sit, "no": no, "watch": Visit(action.room, to_watch=True)}
            session.pose(Question(f"{room_words.invited_by(preview)} Sit down? Type yes or no.", answers))
            return
    await visit(session, sit)


async def go_to(session: Session, action: GoTo) -> None:
    """The server lets go of a finished room as we enter another, so only then need it hear of this."""
    model = session.model
    rooms = model.room and model.room.state, model.rooms.get(action.room)
    if not model.outage and any(state and state.status == "finished" for state in rooms):
        await visit(session, Visit(action.room))
    else:
        await _move_to(session, action.room)


async def create(session: Session, wish: Wish) -> None:
    fields = {"game": wish.kind, "options": wish.options or None, "private": wish.private}
    await go(session, Create.model_validate(fields))
    if not GAMES[wish.kind].is_duel:  # It has begun already, so no waiting room shows the invitation.
        for line in room_view.invitation(session.model, room_of(session.model))[:1]:
            session.say(line, "notice")


def quick_match(wish: Wish) -> QuickMatch:
    return QuickMatch.model_validate({"game": wish.kind, "options": wish.options or None})


async def find_match(session: Session, wish: Wish) -> None:
    """A quick match, unless the wish needs a room of its own."""
    await (create(session, wish) if wish.private else go(session, quick_match(wish)))


async def carry_on(session: Session) -> None:
    """After a reconnect, someone else may have begun to wait. Or our room may be gone."""
    room = session.model.room
    with suppress(CommandError):
        if room and room.seated_while("waiting") and (again := session.model.notes[room.code].quick_match):
            await match_again(session, again)
        elif isinstance(session.model.screen, Banner) and not session.model.working:
            await club.show_lobby(session, ShowLobby())
        elif room and not session.model.is_covered:
            session.interface.show()


def _is_wished_for(state: State, wish: Wish, is_host: bool) -> bool:
    """A match in play comes before any wish. A seat at a table gives way to a wish for another table."""
    agrees = state.private == wish.private and wish.options.items() <= state.options.items()
    if state.status == "waiting":
        return state.kind == wish.kind and (wish.private or is_host) and agrees and not state.challenged
    return state.kind == wish.kind and (agrees or GAMES[wish.kind].is_duel or wish == Wish(wish.kind))


def resume(session: Session, wish: Wish | None) -> bool:
    """Go back to a seat that is still ours: one in play, or else a waiting room like the one wished for."""
    model = session.model
    ours = [room.state for room in model.our_rooms if room.state.status != "finished"]
    is_host = model.server is not None and model.server.is_ours
    fitting = [state for state in ours if wish is None or _is_wished_for(state, wish, is_host)]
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
            async with asyncio.timeout(_PARTING_SECONDS):
                if not await devices.has_others(session):
                    await session.ask(Leave(room=room.code), Done)
