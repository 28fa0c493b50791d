"""Commands that list a server's rooms, players and matches."""

from client.commands.base import ON_SERVER, Command, in_lobby
from client.session import lobby
from client.session.core import Session
from client.state.model import Model
from client.state.room import tag
from client.views import pages
from protocol.errors import CommandError
from protocol.replies import History, Leaderboard, Record
from protocol.requests import GetHistory, GetLeaderboard, GetRecord

_LONGEST_ID = 64


def read_number(text: str, what: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 6 and int(text) > 0):
        raise CommandError(f"Give the {what} as a number, counting from 1.")
    return int(text)


def _player(model: Model) -> str:
    return model.server.player if model.server else ""


async def _lobby(session: Session, page: str) -> None:
    await lobby.follow(session, read_number(page or "1", "page"))


async def _leaderboard(session: Session, page: str) -> None:
    board = await session.ask(GetLeaderboard(page=read_number(page or "1", "page")), Leaderboard)
    session.model.people.update({one.player: one.name for one in board.players})
    session.show(pages.leaderboard(board, _player(session.model)))


async def _history(session: Session, page: str) -> None:
    past = await session.ask(GetHistory(page=read_number(page or "1", "page")), History)
    session.model.people.update({one.player: one.name for match in past.matches for one in match.players})
    session.show(pages.history(past, _player(session.model)))


def _who(model: Model, text: str) -> str:
    """The id meant by NAME, NAME#ID or #ID, among the players that we have seen."""
    name, _, piece = text.rpartition("#") if "#" in text else (text, "", "")
    found = [
        player
        for player, known in model.people.items()
        if known.casefold() == text.casefold()
        or (name.strip().casefold() in ("", known.casefold()) and player.startswith(piece))
    ]
    if len(found) > 1:
        raise CommandError(f"Which one? {', '.join(model.people[one] + tag(one) for one in found[:8])}")
    if not found and not piece:
        raise CommandError(f"You have not come across {text}. Look in the leaderboard.")
    return (found[0] if found else piece)[:_LONGEST_ID]


async def _record(session: Session, who: str) -> None:
    request = GetRecord(player=_who(session.model, who) if who else None)
    session.say(pages.record(await session.ask(request, Record)), "notice")


def _has_time(model: Model) -> bool:
    busy = model.room is not None and model.room.seated_while("playing")
    return not (busy or model.study or in_lobby(model))


COMMANDS = (
    Command("lobby [PAGE]", "List open rooms and live matches", _lobby, (ON_SERVER,), _has_time, ("rooms",)),
    Command("leaderboard [PAGE]", "List the best players", _leaderboard, (ON_SERVER,), in_lobby, ("top",)),
    Command(
        "record [NAME]",
        "Show your rating, wins and losses, or another's",
        _record,
        (ON_SERVER,),
        arguments=lambda model: sorted(set(model.people.values())),
    ),
    Command("history [PAGE]", "List your finished matches", _history, (ON_SERVER,), in_lobby),
)
