"""Commands for tournaments. `join` and `watch` take their codes too."""

import re
from typing import Any

from client.commands.study import read_path
from client.games.options import checked, read_wish
from client.net.address import read_code
from client.state.action import Action
from client.state.actions import ActInTournament, Open, Organise, ShowTournament
from client.state.command import ON_SERVER, Command
from client.state.model import Model
from client.state.screens import TournamentSheet
from client.views.tournament import ABOUT
from protocol.errors import CommandError
from protocol.requests import CreateTournament
from protocol.tournaments import is_tournament_code

_VERBS = ("join", "withdraw", "start", "end", "export", "qr")
_FORMATS = {"swiss": "swiss", "roundrobin": "round_robin"}
_OPTION = re.compile(r"(\w+)=(\S*)")


def _at_hand(model: Model) -> str | None:
    """The one on show, that of the table, or the one last heard of."""
    shown = [screen.code for screen in model.screens if isinstance(screen, TournamentSheet)]
    known = [*shown, model.room.state.tournament if model.room else None, *reversed(model.tournaments)]
    return next(filter(None, known), None)


def _tournament(model: Model, words: str) -> Action:
    verb, _, rest = words.partition(" ")
    if words and verb.lower() not in _VERBS:
        if not is_tournament_code(code := read_code(words)[0]):
            raise CommandError(f"Give a tournament's code, or one of {', '.join(_VERBS)}.")
        return ShowTournament(code)
    if is_tournament_code(rest):
        return ActInTournament(read_code(rest)[0], verb.lower())
    if (at_hand := _at_hand(model)) is None:
        return Open(ABOUT)
    if not words:
        return ShowTournament(at_hand)
    path = read_path(rest.strip()) if rest else None
    return ActInTournament(at_hand, verb.lower(), path, on_light=rest.lower() == "light")


def _organise(model: Model, words: str) -> Action:
    if not (name := _OPTION.sub("", words).strip()):
        return Open(ABOUT)
    given = {option.lower(): value for option, value in _OPTION.findall(words)}
    kind = _FORMATS.get(re.sub(r"[-_]", "", given.pop("format", "swiss").lower()))
    if kind is None:
        raise CommandError("Write format=swiss or format=round-robin.")
    terms: dict[str, Any] = {"name": name, "format": kind}
    for option in given.keys() & {"rounds", "wait"}:
        if not re.fullmatch(r"\d{1,6}", value := given.pop(option)):
            raise CommandError(f"Give {option} as a whole number, such as rounds=4 or wait=90 (seconds).")
        terms[option] = int(value)
    wish = checked(read_wish(" ".join(f"{option}={value}" for option, value in given.items())))
    return Organise(CreateTournament.model_validate(terms | {"options": wish.options}))


COMMANDS = (
    Command(
        "tournament [CODE]",
        f"Show its standings; or tournament {'|'.join(_VERBS)}",
        _tournament,
        (ON_SERVER,),
        lambda model: _at_hand(model) is not None and not isinstance(model.screen, TournamentSheet),
        aliases=("standings", "tournaments"),
        arguments=lambda model: (*_VERBS, *model.tournaments),
    ),
    Command(
        "organise NAME",
        "Make a tournament; alone, list the options",
        _organise,
        (ON_SERVER,),
        aliases=("organize",),
    ),
)
