"""Connecting to a server, and going away again."""

import asyncio
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from functools import partial

from client.games import game_in, is_mid_match
from client.net.address import Address
from client.net.channel import Channel, Refused
from client.session import club, events, rooms, tournaments
from client.session.core import Session
from client.state.actions import (
    Connect,
    Consider,
    GiveUp,
    GoHome,
    Quit,
    ShowLobby,
    ShowTable,
    ShowTournament,
    Visit,
)
from client.state.command import room_of
from client.state.model import Model, Question, Server
from client.state.screens import Banner
from client.terminal import Ending
from client.views import listings, room_words
from protocol.errors import Code, CommandError
from protocol.replies import Done
from protocol.requests import Leave, Resign, Say

_PASSWORD_TRIES = 3
_RESIGNING_SECONDS = 10
_HOW_TO_QUIT = Question(
    "The match is not over. Type resign, later (to come back), or stay.",
    {"resign": Quit("resign"), "later": Quit("later"), "stay": ShowTable()},
)


async def open_channel(
    session: Session,
    opening: AbstractAsyncContextManager[Channel],
    *,
    has_password: bool = False,
    is_ours: bool = False,
) -> None:
    """The old channel is closed only once the new one is open."""
    async with AsyncExitStack() as held:
        channel = await held.enter_async_context(opening)
        await _close_channel(session)
        session.channel, session.holding_channel = channel, held.pop_all()
    model, label = session.model, channel.address.label if channel.address else "on this machine"
    model.rooms = channel.rooms
    model.server = Server(label, channel.players, has_password=has_password, is_ours=is_ours)
    if channel.address and channel.address.device_code:
        session.say(f"This terminal is linked: you are {channel.welcome.name} on {label}.", "notice")
    elif channel.address:
        session.say(f"Connected to {label} as {channel.welcome.name}.", "aside")
    if channel.ended:
        room = model.seen(channel.ended)
        outcome = game.outcome(room) if (game := game_in(room)) else None
        news = f"While you were away, room {room.code} ended.", outcome, room_words.ratings(room)
        session.say(" ".join(filter(None, news)), "notice")
    channel.listen(partial(events.fold, session))


async def _close_channel(session: Session) -> None:
    model = session.model
    if session.channel:
        session.channel.listen(lambda event: None)
    session.channel = model.server = model.outage = model.lesson = None
    model.rooms, model.screens, model.is_away = {}, [Banner()], False
    model.listed, model.online, model.challenges = None, None, ()
    model.people.clear()
    model.notes.clear()
    model.tournaments.clear()
    model.messages.clear()
    await session.holding_channel.aclose()


async def dial(session: Session, address: Address) -> None:
    from client.net.remote import open_remote

    launch = session.launch
    password = launch.password if address == launch.address else None  # It is for the server it came with.
    for tries_left in reversed(range(_PASSWORD_TRIES + 1)):
        try:
            with session.working(f"Connecting to {address.label}"):
                opening = open_remote(address, launch.name, password=password, ca=launch.ca)
                await open_channel(session, opening, has_password=password is not None)
            return
        except Refused as refusal:
            if refusal.code != Code.BAD_PASSWORD:
                raise
            if session.interface.is_piped or not tries_left:
                raise CommandError(f"{refusal} Give it with --password or FLIP_PASSWORD.") from None
        again = "That password is wrong. " if password else ""
        password = (await session.ask_secret(f"{again}Type the password of {address.label}."))[:256]


def link_in(address: Address) -> Visit | None:
    """Where an invitation leads, however it was given."""
    return Visit(address.room, address.to_watch) if address.room else None


async def connect(session: Session, action: Connect) -> None:
    model, address = session.model, action.address
    if address.device_code and not action.is_sure:
        text = (
            f"This link makes you the player who showed it on {address.label}. "
            "Use it only if that is you. Link this terminal? Type yes or no."
        )
        no = GoHome() if isinstance(model.screen, Banner) else ShowTable()
        session.pose(Question(text, {"yes": Connect(address, is_sure=True), "no": no}))
        return
    await dial(session, address)
    try:
        if visit := link_in(address):
            await (
                rooms.visit(session, visit)
                if visit.to_watch
                else rooms.consider(session, Consider(visit.room))
            )
        else:
            rooms.resume(session, None)
    finally:
        if isinstance(model.screen, Banner) and model.question is None and not session.ended.done():
            await club.show_lobby(session, ShowLobby())


async def go_home(session: Session, _: GoHome) -> None:
    from client.net.identity import recent_servers

    await rooms.give_up_waiting(session)
    diary = session.model.diary if session.model.room else None
    kept = _kept_seats(session.model)
    await _close_channel(session)
    session.model.screens = [listings.home(recent_servers())]
    session.show()
    rooms.close_diary(session, diary)
    for line in kept:
        session.say(line, "notice")


async def give_up(session: Session, action: GiveUp) -> None:
    model, room = session.model, room_of(session.model)
    if not (rooms.FREE.holds(model) or action.is_sure or session.interface.is_piped):
        text = f"Resign the match{' and leave' * action.leave}? Type yes or no."
        session.pose(Question(text, {"yes": GiveUp(action.leave, is_sure=True), "no": ShowTable()}))
    elif not action.leave:
        await session.ask(Resign(room=room.code), Done)
    elif model.is_networked:
        await session.ask(Leave(room=room.code), Done)
        session.say(f"You {'resigned and ' * is_mid_match(room)}left room {room.code}.", "notice")
        if room.state.tournament:
            await tournaments.show(session, ShowTournament(room.state.tournament))
        else:
            await club.show_lobby(session, ShowLobby())
    else:
        await go_home(session, GoHome())


async def quit_client(session: Session, action: Quit) -> None:
    model = session.model
    if not (is_mid_match(model.room) and model.is_networked):
        if action.how != "later":
            await rooms.give_up_waiting(session)
    elif not action.how:
        session.pose(_HOW_TO_QUIT)
        return
    elif action.how == "resign":
        unreachable = CommandError("The server cannot be reached to resign. Type quit later to go anyway.")
        if model.outage:
            raise unreachable
        try:
            await asyncio.wait_for(session.ask(Resign(room=room_of(model).code), Done), _RESIGNING_SECONDS)
        except TimeoutError:
            raise unreachable from None
    depart(session)


def _kept_seats(model: Model) -> list[str]:
    codes = [room.code for room in model.our_rooms if room.state.status == "playing"]
    if not (codes and model.server and model.is_networked):
        return []
    again = "Host a game" if model.server.is_ours else f"Connect to {model.server.label}"
    seats = f"seats in rooms {', '.join(codes)} are" if codes[1:] else f"seat in room {codes[0]} is"
    return [f"Your {seats} kept. {again} again to go on."]


def depart(session: Session, status: int = 0) -> None:
    """End the client. A seat on a server is kept."""
    model, words = session.model, list[str]()
    room, game = model.room, game_in(model.room)
    if room and model.diary:
        words += filter(None, [model.diary.summary()])
    if room and game and room.state.status == "finished" and not session.interface.is_linear:
        words += filter(None, [game.outcome(room), room_words.ratings(room)])
    words += _kept_seats(model)
    for request in session.unanswered:
        if isinstance(request, Say):
            words.append(f"This may not have arrived: say {request.text}")
        elif isinstance(request, Resign):
            words.append("Your resignation may not have arrived.")
    session.end(Ending(words, status))
