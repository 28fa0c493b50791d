"""Starting a game: as the command line asked, or later on."""

from typing import get_args

from client.games import GAMES, game_named
from client.games.options import checked, read_wish
from client.launch import Launch
from client.net.address import read_code
from client.session import club, offline, rooms, servers, study
from client.session.core import Session
from client.state.actions import Connect, GoHome, Learn, OpenReplay, PlayBot, ShowLobby, Start, Visit, Wish
from client.state.command import room_of
from client.views.room import wants_opponent
from protocol.base import BotLevel
from protocol.errors import CommandError
from protocol.replies import Done
from protocol.requests import AddBot

_WAYS = {
    "match": rooms.find_match,
    "create": rooms.create,
    "host": offline.host,
    "hotseat": offline.hot_seat,
    "solo": offline.play_alone,
}


def _wish_of(launch: Launch) -> Wish:
    kind = [game_named(launch.game).kind] if launch.game else []
    return read_wish(" ".join([*kind, *launch.options, *["private"] * launch.new]))


async def begin(session: Session) -> None:
    """A failure here ends the client."""
    launch, wish = session.launch, checked(_wish_of(session.launch))
    if transcript := launch.replay or launch.review:
        await study.open_replay(session, OpenReplay(transcript, launch.review is not None))
    elif launch.learn:
        await offline.learn(session, Learn())
    elif launch.hotseat:
        await offline.hot_seat(session, wish)
    elif launch.address and launch.address.device_code and not launch.is_linking:
        await servers.connect(session, Connect(launch.address))
    elif launch.address:
        await servers.dial(session, launch.address)
        with session.working("Waiting for the server"):
            await _first_room(session, servers.link_in(launch.address), wish)
    elif launch.game or GAMES[wish.kind].bot_option in wish.options:
        await offline.play_alone(session, wish)
    else:
        await servers.go_home(session, GoHome())


async def _first_room(session: Session, link: Visit | None, wish: Wish) -> None:
    launch = session.launch
    if launch.watch is not None:
        await rooms.visit(session, Visit(read_code(launch.watch)[0], to_watch=True))
    elif launch.join is not None:
        await rooms.visit(session, Visit(*read_code(launch.join)))
    elif link:
        await rooms.visit(session, link)
    elif launch.lobby:
        await club.show_lobby(session, ShowLobby())
    elif launch.is_linking and wish == Wish():
        if not rooms.resume(session, None):
            await club.show_lobby(session, ShowLobby())
    elif rooms.resume(session, wish):
        await rooms.leave_other_tables(session)
    else:
        await rooms.find_match(session, wish)


async def start(session: Session, action: Start) -> None:
    """The options on the command line, but for a bot, hold for every room of their game."""
    rooms.MAY_START.check(session.model)
    wish, standing = action.wish, _wish_of(session.launch)
    if wish.kind == standing.kind:
        kept = {
            name: value for name, value in standing.options.items() if name != GAMES[wish.kind].bot_option
        }
        wish = wish._replace(options={**kept, **wish.options})
    await _WAYS[action.way](session, checked(wish))


async def play_bot(session: Session, action: PlayBot) -> None:
    model, wish = session.model, action.wish
    if model.is_networked and action.level not in get_args(BotLevel):
        study.require_modern_server(session, "auto and numbered levels")
    if wants_opponent(model.room) and wish == Wish():
        await session.ask(AddBot.model_validate({"room": room_of(model).code, "level": action.level}), Done)
    elif (option := GAMES[wish.kind].bot_option) is None:
        raise CommandError(f"No bot plays {GAMES[wish.kind].title}.")
    else:
        wish = wish._replace(options={**wish.options, option: action.level})
        await start(session, Start("create" if model.is_networked else "solo", wish))
