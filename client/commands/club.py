"""Commands that list a server's rooms, players and matches."""

from collections.abc import Callable

from client.state.action import Action
from client.state.actions import ShowHistory, ShowLeaderboard, ShowLobby
from client.state.command import ON_SERVER, Command, in_lobby
from client.state.model import Model
from protocol.errors import CommandError


def read_number(text: str, what: str) -> int:
    if not (text.isdecimal() and len(text) <= 6 and int(text) > 0):
        raise CommandError(f"Give the {what} as a number, counting from 1.")
    return int(text)


def _paged(action: Callable[[int], Action]) -> Callable[[Model, str], Action]:
    return lambda model, page: action(read_number(page or "1", "page"))


def _has_time(model: Model) -> bool:
    busy = model.room is not None and model.room.seated_while("playing")
    return not (busy or model.study or in_lobby(model))


_ONLINE = (ON_SERVER,)
COMMANDS = (
    Command("lobby [PAGE]", "List open rooms and matches", _paged(ShowLobby), _ONLINE, _has_time, ("rooms",)),
    Command(
        "leaderboard [PAGE]", "List the best players", _paged(ShowLeaderboard), _ONLINE, in_lobby, ("top",)
    ),
    Command("history [PAGE]", "List your finished matches", _paged(ShowHistory), _ONLINE, in_lobby),
)
