"""What each event from a link does to the session."""

import time
from contextlib import suppress
from dataclasses import replace

from client.games import GAMES, game_in, is_mid_match
from client.net.address import Address, parse_address
from client.net.events import Answered, Event, Fatal, Instruction, Notice, Offline, Online
from client.net.link import Link
from client.session import lobby
from client.session.core import Session
from client.state.model import Outage, Server
from client.state.room import Room, tag
from client.views import room_words
from protocol.errors import CommandError
from protocol.replies import Chat, ChatLine, Guide, Left, Lobby, RecentChat, Welcome
from protocol.requests import Create, GetGuide, GetLobby, Join, Leave, QuickMatch, Request, Watch
from protocol.state import State

_MOST_ROOMS = 256


def react(session: Session, event: Event) -> None:
    """An `error` needs no case: it is raised in the command that asked."""
    match event:
        case State():
            _on_state(session, event)
        case Answered(request, reply):
            if isinstance(request, Create | Join | QuickMatch | Watch) and isinstance(reply, State):
                _on_admitted(session, request, session.rooms.get(reply.room, reply))
            session.settle(request, reply)
        case Chat():
            _on_chat(session, event.room, [event])
        case RecentChat():
            _on_chat(session, event.room, event.lines)
        case Guide(room=code, game=guide) if (room := session.model.room) and room.code == code:
            session.model.room = replace(room, guide=guide)
        case Left():
            _on_left(session, event.room)
        case Lobby():
            lobby.update(session, event)
        case Instruction(text, step, steps):
            session.model.lesson = f"Lesson {step}/{steps}: {text}"
            session.model.fresh.clear()
            session.say(session.model.lesson, "aside")
        case _:
            _on_connection(session, event)


def _on_admitted(session: Session, request: Request, state: State) -> None:
    queued = request if isinstance(request, QuickMatch) else None
    if queued and session.link and state.status == "waiting" and is_mid_match(session.model.room):
        session.link.send(Leave(room=state.room))  # An opponent came while we were asking again.
        return
    session.queued = queued
    enter(session, state)


def _on_connection(session: Session, event: Event) -> None:
    model = session.model
    match event:
        case Welcome() if session.link:
            model.server = describe_server(session.link, model.server)
        case Offline(reason, retry_in):
            now, was = time.monotonic(), model.outage
            model.outage = Outage(reason, now + retry_in)
            if was is None:
                session.say(f"Offline: {reason.rstrip('.')}. Reconnecting.", "error")
        case Online():
            _on_return(session)
        case Notice(text):
            session.say(text, "notice")
        case Fatal(reason):
            raise CommandError(reason)


def _on_return(session: Session) -> None:
    model, link = session.model, session.link
    assert link is not None
    model.outage = None
    session.say("Back online.", "notice")
    if session.lobby_page:
        link.send(GetLobby(page=session.lobby_page, follow=True))
    if session.queued and model.room and model.room.seated_while("waiting"):
        link.send(session.queued)  # Someone else may have begun to wait meanwhile.
    elif model.screen is model.home and not link.busy:
        session.spawn(_fall_back_to_lobby(session))
    elif model.screen is model.room:
        session.interface.show()


async def _fall_back_to_lobby(session: Session) -> None:
    """The server has forgotten the room that was on show."""
    with suppress(CommandError):
        await lobby.follow(session)


def _best_address(link: Link, dialled: Address) -> tuple[Address, bool]:
    """The address for invitations, and whether it is for the same network only."""
    for offered in link.welcome.addresses:
        try:
            return parse_address(offered.url), offered.same_network_only
        except CommandError:
            continue
    return dialled, False


def describe_server(link: Link, known: Server | None) -> Server:
    if link.address is None:
        return Server("on this machine", link.player)
    address, nearby = _best_address(link, link.address)
    server = Server(link.address.label, link.player, address.http_url, link.welcome.web, nearby)
    return replace(server, has_password=known.has_password, is_ours=known.is_ours) if known else server


def room_of(session: Session, state: State) -> Room:
    assert session.link is not None
    session.model.people.update({seat.player: seat.name for seat in state.seats if seat.player})
    return Room(state, tuple(session.link.seats(state)), session.link.seat(state), time.monotonic())


def enter(session: Session, state: State) -> None:
    model = session.model
    if model.room is None or model.room.code != state.room:
        lobby.unfollow(session)
        model.room, model.study = room_of(session, state), None
        if session.link and (game := GAMES.get(state.kind)) and game.has_guide:
            session.link.send(GetGuide(room=state.room))
        for line in room_words.news(None, model.room):
            session.say(*line)
    session.show()
    _on_chat(session, state.room, session.unheard.pop(state.room, []))


def _on_state(session: Session, state: State) -> None:
    model, known = session.model, session.rooms.pop(state.room, None)
    session.rooms[state.room] = state
    if len(session.rooms) > _MOST_ROOMS:
        del session.rooms[next(iter(session.rooms))]
    before = model.room
    if before and before.code == state.room and before.state.kind != state.kind:
        model.room = None  # Only a broken server changes a room's game, and nothing of the last one applies.
        enter(session, state)
    elif before and before.code == state.room:
        _advance(session, before, room_of(session, state))
    elif known and (known.status, state.status) == ("waiting", "playing"):
        session.say(f"Your match in room {state.room} has begun. Type join {state.room}.", "notice")
        session.interface.ring()
    offer = model.room.state.rematch if model.room and model.room.seats else None
    if offer and offer.room in session.rooms and offer.room != session.room.code:
        session.say("The rematch is on.", "notice")
        enter(session, session.rooms[offer.room])
        session.interface.ring()


def _advance(session: Session, before: Room, after: Room) -> None:
    model, game = session.model, game_in(after)
    model.room = after = replace(after, guide=before.guide, memo=before.memo)
    for line in room_words.news(before, after):
        session.say(*line)
    if game is None or game_in(before) is None:
        if before.state.status != after.state.status:
            lobby.unfollow(session)
            model.study = None
            session.show()
            if game:
                session.interface.ring()
    elif game.is_new_turn(before, after) and model.study is None:
        if session.interface.is_linear:
            lobby.unfollow(session)
            model.overlay = None
        if model.overlay is None:
            model.selection = model.selection.for_new_turn(stays=game.keeps_focus)
            session.interface.show()


def _on_chat(session: Session, code: str, lines: list[ChatLine]) -> None:
    model, room = session.model, session.model.room
    if room is None or room.code != code:
        if code in session.rooms:
            session.unheard[code] = [*session.unheard.get(code, []), *lines][-50:]
        return
    for line in lines:
        said = (code, line.number, line.player, line.text)
        if line.number and said in session.heard:
            continue
        session.heard.append(said)
        if not model.muted or (model.server and line.player == model.server.player):
            seat = room.state.seat_of(line.player) if line.player else None
            name = f"{line.name}{tag(line.player)}, watching" if seat is None else room.names[seat]
            session.say(f"<{name}> {line.text}", "chat")


def _on_left(session: Session, code: str) -> None:
    session.rooms.pop(code, None)
    session.unheard.pop(code, None)
    if session.model.room and session.model.room.code == code:
        session.model.room = None
