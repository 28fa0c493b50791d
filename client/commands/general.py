"""Commands that make sense anywhere."""

import asyncio

from client.commands.base import Command, always
from client.games import DEFAULT_KIND, GAMES, is_mid_match
from client.games.options import game_named
from client.session import lobby, places
from client.session.core import Session
from client.state.model import Model, Question, Row, Sheet
from client.views import pages, room_words
from protocol.errors import CommandError
from protocol.requests import Resign
from protocol.state import State

_RESIGNING_SECONDS = 10
_HOW_TO_QUIT = Question(
    "The match is not over. Type resign, later (to come back), or stay.",
    {"resign": "quit resign", "later": "quit later", "stay": "show"},
)


async def _quit(session: Session, how: str) -> None:
    how, model = how.lower(), session.model
    if how not in ("", "resign", "later"):
        raise CommandError("Type quit, quit resign or quit later.")
    if is_mid_match(model.room) and model.is_networked:
        if not how:
            session.pose(_HOW_TO_QUIT)
            return
        if how == "resign":
            await _resign(session)
    elif how != "later":
        await places.give_up_waiting(session)
    places.depart(session)


async def _resign(session: Session) -> None:
    unreachable = CommandError("The server cannot be reached to resign. Type quit later to go anyway.")
    if session.model.outage:
        raise unreachable
    try:
        await asyncio.wait_for(session.ask(Resign(room=session.room.code), State), _RESIGNING_SECONDS)
    except TimeoutError:
        raise unreachable from None


async def _rules(session: Session, kind: str) -> None:
    room = session.model.room
    game = game_named(kind or (room.state.kind if room else DEFAULT_KIND))
    session.show(pages.paragraphs(f"The rules of {game.title}", game.rules))


async def _show(session: Session, _: str) -> None:
    model = session.model
    if model.room:
        lobby.unfollow(session)
    session.show()
    if model.screen is model.room and model.is_networked:
        session.say(f"Room {session.room.code}: {', '.join(room_words.heading(session.room))}.", "aside")
        if open_question := room_words.situation(session.room, model.now):
            session.say(open_question, "aside")


async def _back(session: Session, _: str) -> None:
    model = session.model
    if model.overlay is None:
        model.study = None
    if model.screen is model.home or (model.server is None and model.study is None):
        await places.go_home(session)
    else:
        await _show(session, "")


async def _log(session: Session, _: str) -> None:
    rows = [Row(line.text, f"log.{line.tone}") for line in reversed(session.model.log)]
    session.show(Sheet("What has happened and been said, newest first", rows))


def _is_covered(model: Model) -> bool:
    return bool(model.overlay or model.study)


QUIT = Command(
    "quit",
    "Close the client; mid-match, quit resign or quit later",
    _quit,
    offered=always,
    aliases=("q", "exit"),
    arguments=lambda model: ("later", "resign"),
)
BACK = Command("back", "Close this page or replay", _back, offered=_is_covered)
COMMANDS = (
    Command("show", "Show the table again", _show, aliases=("board", "state", "status", "look")),
    Command("log", "Show earlier moves and chat", _log),
    Command("rules", "Explain the game", _rules, offered=always, arguments=lambda model: list(GAMES)),
)
