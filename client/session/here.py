"""Games that run on this machine. Each imports its share of the server only when it is chosen."""

import os
from dataclasses import replace
from pathlib import Path

from client.games.options import Wish, read_wish
from client.session import reactions
from client.session.core import Session
from client.session.places import create, greet, resume
from client.state.model import Study
from protocol.errors import CommandError
from protocol.flip import FlipOptions
from protocol.limits import DEFAULT_PORT


async def play_alone(session: Session, wish: Wish) -> None:
    with session.working("Setting the table"):
        from client.local.private import open_private

        await session.connect(open_private(session.launch.offline_name, bot_pause=session.launch.bot_pause))
        greet(session)
        solo = read_wish([wish.game.kind, *wish.game.solo_options]).options
        await create(session, Wish(wish.game, True, {**solo, **wish.options}))


def _hosting_port() -> int:
    text = os.environ.get("FLIP_PORT") or str(DEFAULT_PORT)
    if not (text.isascii() and text.isdigit() and int(text) < 2**16):
        raise CommandError(f"FLIP_PORT must be a port number, not {text}.")
    return int(text)


async def host(session: Session, wish: Wish) -> None:
    with session.working("Starting a server"):
        from client.local.hosting import open_hosted

        launch = session.launch
        await session.connect(
            open_hosted(
                launch.name,
                password=launch.password,
                host=os.environ.get("FLIP_HOST") or None,
                port=_hosting_port(),
            )
        )
    greet(session, has_password=launch.password is not None, is_ours=True)
    session.say("You are the host: the server runs for as long as this client does.", "notice")
    wish = replace(wish, private=True)
    if not resume(session, wish):
        await create(session, wish)


async def hot_seat(session: Session, wish: Wish) -> None:
    if not wish.game.is_duel or "bot" in wish.options:
        raise CommandError("The hot seat is for a match of Flip between two people.")
    with session.working("Setting the table"):
        from client.local.hotseat import open_hotseat

        name = session.launch.offline_name
        await session.connect(
            open_hotseat((name, "host" if name == "guest" else "guest"), FlipOptions(**wish.options))
        )
        await _enter_ready_room(session)


async def learn(session: Session) -> None:
    with session.working("Setting the table"):
        from client.local.lesson import open_lesson

        await session.connect(open_lesson(session.launch.offline_name, pause=1.5 * session.launch.bot_pause))
        await _enter_ready_room(session)


async def _enter_ready_room(session: Session) -> None:
    greet(session)
    await session.until(lambda: any(state.game for state in session.rooms.values()))
    reactions.enter(session, next(reversed(session.rooms.values())))


async def open_transcript(session: Session, path: Path) -> None:
    from client.local.replay import load_replay

    session.model.study = Study(load_replay(path))
    session.show()
