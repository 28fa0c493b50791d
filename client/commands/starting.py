"""Commands that take you to a game: on a server, or on this machine."""

from collections.abc import Callable
from functools import partial
from typing import Any

from client.games import GAMES
from client.games.options import examples, read_wish
from client.net.address import parse_address, read_code
from client.session.rooms import FREE, MAY_START
from client.state.action import Action
from client.state.actions import Connect, Consider, GoHome, Learn, Open, PlayBot, Start, Visit
from client.state.command import ON_SERVER, Command, Need, in_lobby
from client.state.model import Model
from client.state.screens import HomeSheet, Sheet
from client.views import listings
from client.views.listings import BOT_LEVELS, NUMBERED_LEVELS
from client.views.room import wants_opponent
from protocol.errors import CommandError


def _start(way: Any) -> Callable[[Model, str], Action]:
    return lambda model, words: Start(way, read_wish(words))


def _visit(model: Model, text: str, to_watch: bool = False) -> Action:
    code, is_for_watching = read_code(text)
    return Visit(code, to_watch=True) if to_watch or is_for_watching else Consider(code)


def _bot(model: Model, words: str) -> Action:
    level, _, options = words.lower().partition(" ")
    if level and level not in (*BOT_LEVELS, *NUMBERED_LEVELS):
        raise CommandError(f"A bot's level is one of {', '.join(BOT_LEVELS)}, or 1 to 12.")
    return PlayBot(level, read_wish(options)) if level else Open(listings.BOTS)


def _connect(model: Model, text: str) -> Action:
    if not text:
        raise CommandError("Give the server's address, or an invitation link: connect 192.168.1.7")
    return Connect(parse_address(text))


def _is_idle(model: Model) -> bool:
    return model.study is None and (model.room is None or model.room.state.status == "finished")


def _is_home(model: Model) -> bool:
    return isinstance(model.screen, HomeSheet) and model.working is None


def _options(model: Model) -> list[str]:
    words = (word for game in GAMES.values() for word in examples(game).split())
    return ["private", *GAMES, *dict.fromkeys(words)]


def _choices(model: Model) -> list[Action]:
    return [action for screen in model.screens if isinstance(screen, Sheet) for action in screen.choices]


def _rooms(model: Model, to_watch: bool = False) -> list[str]:
    return [one.room for one in _choices(model) if isinstance(one, Visit) and one.to_watch == to_watch]


def _servers(model: Model) -> list[str]:
    return [one.address.label for one in _choices(model) if isinstance(one, Connect)]


_OFF_SERVER = Need(lambda model: not model.is_networked, "You are on a server. Type home first.")
_online = partial(Command, needs=(ON_SERVER,), offered=_is_idle, arguments=_options)
_offline = partial(Command, needs=(FREE, _OFF_SERVER), offered=_is_home, arguments=_options)
_CREATE = "Open a room: create private target=20 dice=4 clock=5+3"
COMMANDS = (
    _online("match [OPTIONS]", "Play whoever has waited longest", _start("match"), aliases=("quick",)),
    _online("create [OPTIONS]", _CREATE, _start("create"), aliases=("new",)),
    _online("join CODE", "See the terms of a room, and sit down", _visit, offered=in_lobby, arguments=_rooms),
    _online(
        "watch CODE",
        "Watch a room",
        partial(_visit, to_watch=True),
        offered=in_lobby,
        arguments=partial(_rooms, to_watch=True),
    ),
    Command(
        "bot [LEVEL]",
        f"Play a bot: {', '.join(BOT_LEVELS)}, 1 to 12",
        _bot,
        (MAY_START,),
        lambda model: _is_idle(model) or wants_opponent(model.room),
        arguments=lambda model: BOT_LEVELS,
    ),
    _offline("connect HOST", "Go to a server, or follow an invitation link", _connect, arguments=_servers),
    _offline("host [OPTIONS]", "Run a server here for a friend; host private hides the room", _start("host")),
    _offline("hotseat [OPTIONS]", "Two people at one keyboard", _start("hotseat")),
    _offline("solo GAME", "Play any game alone, offline", _start("solo"), offered=lambda model: False),
    _offline("learn", "A guided game of two minutes", Learn(), arguments=lambda model: ()),
    Command("home", "Disconnect, and go to the menu", GoHome(), (FREE,), in_lobby, ("menu",), is_final=True),
)
