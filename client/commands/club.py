"""Commands that list a server's rooms, players and matches."""

from collections.abc import Callable

from client.state.action import Action
from client.state.actions import ShowHistory, ShowLeaderboard, ShowLobby, ShowRecord
from client.state.command import ON_SERVER, Command, in_lobby
from client.state.model import Model
from client.state.room import tag
from protocol.errors import CommandError
from protocol.text import name_key

_LONGEST_ID = 64


def read_number(text: str, what: str) -> int:
    if not (text.isdecimal() and len(text) <= 6 and int(text) > 0):
        raise CommandError(f"Give the {what} as a number, counting from 1.")
    return int(text)


def _paged(action: Callable[[int], Action]) -> Callable[[Model, str], Action]:
    return lambda model, page: action(read_number(page or "1", "page"))


def _who(model: Model, text: str) -> str:
    """The id meant by NAME, NAME#ID or #ID, among the players that we have seen."""
    name, _, piece = text.rpartition("#") if "#" in text else (text, "", "")
    found = [
        player
        for player, known in model.people.items()
        if name_key(known) == name_key(text)
        or (name_key(name) in ("", name_key(known)) and player.startswith(piece))
    ]
    if len(found) > 1:
        raise CommandError(f"Which one? {', '.join(model.people[one] + tag(one) for one in found[:8])}")
    if not found and not piece:
        raise CommandError(f"You have not come across {text}. Look in the leaderboard.")
    return (found[0] if found else piece)[:_LONGEST_ID]


def _has_time(model: Model) -> bool:
    busy = model.room is not None and model.room.seated_while("playing")
    return not (busy or model.study or in_lobby(model))


_ONLINE = (ON_SERVER,)
COMMANDS = (
    Command("lobby [PAGE]", "List open rooms and matches", _paged(ShowLobby), _ONLINE, _has_time, ("rooms",)),
    Command(
        "leaderboard [PAGE]", "List the best players", _paged(ShowLeaderboard), _ONLINE, in_lobby, ("top",)
    ),
    Command(
        "record [NAME]",
        "Show your rating, wins and losses, or another's",
        lambda model, who: ShowRecord(_who(model, who) if who else None),
        _ONLINE,
        arguments=lambda model: sorted(set(model.people.values())),
    ),
    Command("history [PAGE]", "List your finished matches", _paged(ShowHistory), _ONLINE, in_lobby),
)
