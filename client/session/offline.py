"""Games that run on this machine. Each imports its share of the server only when it is chosen."""

import os

from client.games import GAMES
from client.session import rooms
from client.session.core import Session
from client.session.servers import open_channel
from client.state.actions import DEFAULT_KIND, Learn, Wish
from protocol.errors import CommandError
from protocol.flip import FlipOptions
from protocol.limits import DEFAULT_PORT


async def open_server(session: Session) -> None:
    from client.local.private import open_private

    await open_channel(session, open_private(session.launch.offline_name, bot_pause=session.launch.bot_pause))


async def play_alone(session: Session, wish: Wish) -> None:
    with session.working("Setting the table"):
        await open_server(session)
        await rooms.create(session, Wish(wish.kind, True, {**GAMES[wish.kind].solo_options, **wish.options}))


async def host(session: Session, wish: Wish) -> None:
    launch, port = session.launch, os.environ.get("FLIP_PORT") or str(DEFAULT_PORT)
    if not (port.isascii() and port.isdigit() and int(port) < 2**16):
        raise CommandError(f"FLIP_PORT must be a port number, not {port}.")
    with session.working("Starting a server"):
        from client.local.hosting import open_hosted

        own_host = os.environ.get("FLIP_HOST") or None
        opening = open_hosted(launch.name, password=launch.password, host=own_host, port=int(port))
        await open_channel(session, opening, has_password=launch.password is not None, is_ours=True)
    session.say("You are the host: the server runs for as long as this client does.", "notice")
    if not rooms.resume(session, wish):
        await rooms.create(session, wish)


async def hot_seat(session: Session, wish: Wish) -> None:
    if wish.kind != DEFAULT_KIND or GAMES[wish.kind].bot_option in wish.options:
        raise CommandError("The hot seat is for a match of Flip between two people.")
    with session.working("Setting the table"):
        from client.local.hotseat import HotSeat

        name = session.launch.offline_name
        names = name, "host" if name == "guest" else "guest"
        await open_channel(session, HotSeat().open(names, FlipOptions(**wish.options)))
    rooms.enter(session, *session.model.rooms)


async def learn(session: Session, _: Learn) -> None:
    with session.working("Setting the table"):
        from client.local.lesson import open_lesson

        await open_channel(
            session, open_lesson(session.launch.offline_name, pause=1.5 * session.launch.bot_pause)
        )
    rooms.enter(session, *session.model.rooms)
