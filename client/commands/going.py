"""Commands that take you to a game: on a server, or on this machine."""

from client.commands.base import ON_SERVER, Command, Need, in_lobby
from client.games import DEFAULT_KIND, GAMES, is_mid_match
from client.games.options import Wish, examples, read_wish
from client.net.address import parse_address
from client.session import here, lobby, places
from client.session.core import Session
from client.state.model import Model, Row, Sheet
from client.views.room import BOT_LEVELS, wants_opponent
from protocol.errors import CommandError
from protocol.requests import AddBot, Join, Watch
from protocol.state import State


def _wish(session: Session, words: str) -> Wish:
    """The options on the command line hold for every room of their game, unless others are typed."""
    typed = read_wish(words)
    if typed.game.kind != (session.launch.game or DEFAULT_KIND).lower():
        return typed
    standing = [option for option in session.launch.options if not option.startswith("bot=")]
    return read_wish([*standing, words])


async def _match(session: Session, words: str) -> None:
    await places.find_match(session, _wish(session, words))


async def _create(session: Session, words: str) -> None:
    await places.create(session, _wish(session, words))


async def _join(session: Session, code: str) -> None:
    await places.visit(session, Join, code)


async def _watch(session: Session, code: str) -> None:
    await places.visit(session, Watch, code)


async def _bot(session: Session, words: str) -> None:
    level, _, options = words.lower().partition(" ")
    if not level:
        session.show(Sheet("Choose a bot", [Row(level, command=f"bot {level}") for level in BOT_LEVELS]))
    elif level not in BOT_LEVELS:
        raise CommandError(f"A bot's level is one of {', '.join(BOT_LEVELS)}.")
    elif wants_opponent(session.model.room) and not options:
        await session.ask(AddBot.model_validate({"room": session.room.code, "level": level}), State)
    else:
        wish = _wish(session, f"{options} bot={level}")
        await (places.create if session.model.is_networked else here.play_alone)(session, wish)


async def _connect(session: Session, text: str) -> None:
    if not text:
        raise CommandError("Give the server's address, or an invitation link: connect 192.168.1.7")
    address, launch = parse_address(text), session.launch
    # A password is for the server that it was given with.
    is_its_server = launch.address is not None and launch.address.url == address.url
    await places.dial(session, address, launch.password if is_its_server else None)
    if address.room:
        try:
            await places.visit(session, Join, address.room)
        except CommandError:
            await lobby.follow(session)
            raise
    elif not places.resume(session, None):
        await lobby.follow(session)


async def _host(session: Session, words: str) -> None:
    await here.host(session, _wish(session, words))


async def _hotseat(session: Session, words: str) -> None:
    await here.hot_seat(session, _wish(session, words))


async def _solo(session: Session, words: str) -> None:
    await here.play_alone(session, _wish(session, words))


async def _learn(session: Session, _: str) -> None:
    await here.learn(session)


async def _home(session: Session, _: str) -> None:
    await places.go_home(session)


def _is_idle(model: Model) -> bool:
    return model.study is None and (model.room is None or model.room.state.status == "finished")


def _is_home(model: Model) -> bool:
    return model.screen is model.home and model.working is None


def _options(model: Model) -> list[str]:
    return [
        "private",
        *GAMES,
        *dict.fromkeys(word for game in GAMES.values() for word in examples(game).split()),
    ]


def _listed(model: Model, verb: str) -> list[str]:
    choices = (*(model.lobby.choices if model.lobby else ()), *model.home.choices)
    return [choice.split()[1] for choice in choices if choice.split()[0] == verb and choice.split()[1:]]


_FREE = Need(
    lambda model: not is_mid_match(model.room) or model.lesson is not None,
    "You are in a match. Finish it, or type leave to resign it.",
)
_OFF_SERVER = Need(lambda model: not model.is_networked, "You are on a server. Type home first.")
_THERE, _HERE = (ON_SERVER, _FREE), (_FREE, _OFF_SERVER)
COMMANDS = (
    Command(
        "match [OPTIONS]", "Play whoever has waited longest", _match, _THERE, _is_idle, ("quick",), _options
    ),
    Command(
        "create [OPTIONS]",
        "Open a room: create private target=20 dice=4 clock=5+3",
        _create,
        _THERE,
        _is_idle,
        ("new",),
        _options,
    ),
    Command(
        "join CODE",
        "Sit down in a room",
        _join,
        _THERE,
        in_lobby,
        arguments=lambda model: _listed(model, "join"),
    ),
    Command(
        "watch CODE",
        "Watch a room",
        _watch,
        _THERE,
        in_lobby,
        arguments=lambda model: _listed(model, "watch"),
    ),
    Command(
        "bot [LEVEL]",
        f"Play a bot: {', '.join(BOT_LEVELS)}",
        _bot,
        (_FREE,),
        lambda model: _is_idle(model) or wants_opponent(model.room),
        arguments=lambda model: BOT_LEVELS,
    ),
    Command(
        "connect HOST",
        "Go to a server, or follow an invitation link",
        _connect,
        _HERE,
        _is_home,
        arguments=lambda model: _listed(model, "connect"),
    ),
    Command(
        "host [OPTIONS]",
        "Run a server from this client, and invite a friend",
        _host,
        _HERE,
        _is_home,
        arguments=_options,
    ),
    Command("hotseat [OPTIONS]", "Two people at one keyboard", _hotseat, _HERE, _is_home, arguments=_options),
    Command("solo GAME", "Play any game alone, offline", _solo, _HERE, arguments=_options),
    Command("learn", "A guided game of two minutes", _learn, _HERE, _is_home),
    Command(
        "home",
        "Disconnect, and go to the menu",
        _home,
        (_FREE,),
        in_lobby,
        ("menu",),
    ),
)
