"""What each event from a channel does to the model."""

import time
from contextlib import suppress
from dataclasses import replace

from client.games import game_in, is_mid_match
from client.games.base import Game
from client.net.address import parse_address
from client.net.events import Event, Fatal, Instruction, Notice, Offline, Online, Snapshot
from client.session import chat, club, people, rooms, tournaments, usher
from client.session.core import Session
from client.state.model import Notes, Outage
from client.state.room import SeenRoom
from client.state.screens import Banner, InRoom
from client.views import other_matches
from protocol.errors import CommandError
from protocol.replies import (
    Challenges,
    Chat,
    Error,
    Guide,
    Left,
    Lobby,
    Players,
    RecentChat,
    Renamed,
    Welcome,
)
from protocol.state import State
from protocol.tournaments import Tournament


def fold(session: Session, event: Event) -> None:
    model = session.model
    match event:
        case Snapshot(before, after):
            _on_snapshot(session, before, after)
        case Chat():
            chat.hear(session, event.room, [event])
        case RecentChat():
            chat.hear(session, event.room, event.lines)
        case Guide() if event.room in model.rooms:
            model.notes[event.room].guide = event.game
        case Left():
            _on_left(session, event.room, event.removed)
        case Renamed(name=name):
            session.say(f"You are now called {name}.", "notice")
        case Lobby():
            club.update_lobby(session, event)
        case Players():
            people.hear_of_players(session, event)
        case Challenges():
            people.hear_of_challenges(session, event)
        case Tournament():
            tournaments.hear(session, event)
        case Instruction(text, step, steps):
            model.lesson = f"Lesson {step}/{steps}: {text}"
            model.fresh.clear()
            session.say(model.lesson, "aside")
        case _:
            _on_connection(session, event)
    session.changed()


def _on_left(session: Session, code: str, is_removed: bool) -> None:
    model = session.model
    if is_removed:
        session.say(f"The host has removed you from room {code}.", "error")
    rooms.close_diary(session, model.notes.pop(code, Notes()).diary)
    if model.screens[0] == InRoom(code):
        model.screens[0] = Banner()
        if not (session.unanswered or model.outage):
            if not is_removed:
                session.say(f"You left room {code} on another device.", "notice")
            session.spawn(rooms.carry_on(session))


def _on_connection(session: Session, event: Event) -> None:
    model = session.model
    match event:
        case Welcome():
            _on_welcome(session, event)
        case Offline(reason, retry_in):
            was, now = model.outage, time.monotonic()
            model.outage = Outage(reason, now + retry_in, was.since if was else now)
            if was is None:
                session.say(f"Offline: {reason.rstrip('.')}. Reconnecting.", "error")
        case Online():
            model.outage = None
            session.say("Back online.", "notice")
            session.spawn(rooms.carry_on(session))
        case Notice(text) | Error(message=text):
            session.say(text, "notice")
        case Fatal(reason):
            session.fail(CommandError(reason))


def _on_welcome(session: Session, welcome: Welcome) -> None:
    server, channel = session.model.server, session.channel
    if server is None or channel is None or channel.address is None:
        return
    address, is_nearby = channel.address, False
    for offered in reversed(welcome.addresses):  # The best for invitations comes first.
        with suppress(CommandError):
            address, is_nearby = parse_address(offered.url), offered.same_network_only
    session.model.server = replace(
        server,
        players=channel.players,
        invite_url=address.http_url,
        has_page=welcome.web,
        same_network_only=is_nearby,
        has_admin="admin" in welcome.features,
        can_erase="erase" in welcome.features,
        is_shared="shared" in welcome.features,
        has_people="people" in welcome.features,
    )
    session.model.challenges = ()  # any that are still open follow


def _on_snapshot(session: Session, before: State | None, after: State) -> None:
    model = session.model
    model.notes[after.room].received = time.monotonic()
    model.people.update({seat.player: seat.name for seat in after.seats if seat.player})
    rooms.write_diary(session, after)
    if before and after.challenge_declined and not before.challenge_declined:
        people.hear_of_refusal(session, after)
    usher.on_snapshot(session, before, after)
    if before and model.screens[0] == InRoom(after.room):
        _advance(session, model.seen(before), model.seen(after))
    elif before and before.status == "playing" and after.status == "finished":
        model.notes[after.room].has_ended_unseen = is_mid_match(model.seen(before))
        rooms.drop_finished(model)
    offer = room.state.rematch if (room := model.room) and room.seats else None
    if offer and offer.room in model.rooms and model.screens[0] != InRoom(offer.room):
        session.say("The rematch is on.", "notice")
        rooms.enter(session, offer.room)
        session.ring()
    elif before and model.screens[0] != InRoom(after.room):
        _announce(session, model.seen(before), model.seen(after))
    if before or not session.unanswered:  # A room that we asked for is about to be on show.
        rooms.report_attention(session)


def _announce(session: Session, before: SeenRoom, after: SeenRoom) -> None:
    """What is new in a match that is not on show. The sign that stays is drawn with the screen."""
    model, has_turned = session.model, before.state.status != after.state.status
    call = other_matches.call_from(model, after)
    if has_turned and is_mid_match(after):
        session.say(f"Your match in room {after.code} has begun. Type go {after.code}.", "aside")
    elif call and (has_turned or call != other_matches.call_from(model, before)):
        session.say(f"{call.text} in room {after.code}. Type go.", "aside")
    else:
        return
    if not after.has_bot:
        session.ring()


def _advance(session: Session, before: SeenRoom, after: SeenRoom) -> None:
    model, game = session.model, game_in(after)
    if (
        before.state.kind != after.state.kind
    ):  # Only a broken server does this, and nothing of the past applies.
        del model.notes[after.code]
        rooms.enter(session, after.code)
        return
    rooms.tell_news(session, before, after)
    if before.state.status != after.state.status and not session.secret:
        model.question = None
    if game is None or game_in(before) is None:
        if before.state.status != after.state.status:
            rooms.enter(session, after.code)
            if game:
                session.ring()
    elif game.is_new_turn(before, after):
        _on_new_turn(session, game, before, after)


def _on_new_turn(session: Session, game: Game, before: SeenRoom, after: SeenRoom) -> None:
    model = session.model
    is_from_a_person = game.is_duel and model.is_networked and not after.has_bot
    if is_from_a_person and game.awaits_us(after) and not game.awaits_us(before):
        session.ring()
    if session.interface.is_linear and model.study is None:
        model.close_page()
    if not model.is_covered:
        model.selection = model.selection.for_new_turn(stays=game.keeps_focus)
        session.interface.show()
