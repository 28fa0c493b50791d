"""Commands that make sense anywhere."""

from client.games import GAMES, game_named
from client.state.action import Action
from client.state.actions import DEFAULT_KIND, Back, Open, Quit, ShowTable, Switch
from client.state.command import Command, always
from client.state.model import Model
from client.state.screens import Row, Sheet
from client.views import listings
from protocol.errors import CommandError


def read_switch(name: str, text: str, now: bool) -> bool:
    if text.lower() not in ("", "on", "off"):
        raise CommandError(f"Type {name} on or {name} off.")
    return text.lower() == "on" if text else not now


def on_or_off(model: Model) -> tuple[str, str]:
    return "on", "off"


def _quit(model: Model, how: str) -> Action:
    if how.lower() not in ("", "resign", "later"):
        raise CommandError("Type quit, quit resign or quit later.")
    return Quit(how.lower())


def _rules(model: Model, kind: str) -> Action:
    return Open(listings.rules(game_named(kind or (model.room.state.kind if model.room else DEFAULT_KIND))))


def _messages(model: Model, _: str) -> Action:
    rows = [Row(line.text, f"tone.{line.tone}") for line in reversed(model.messages)]
    return Open(Sheet("What has happened and been said, newest first", rows))


def _bell(model: Model, text: str) -> Action:
    on = read_switch("bell", text, model.bell)
    return Switch(
        "bell", on, "The bell rings when a match begins, and on your turn." if on else "The bell is off."
    )


QUIT = Command(
    "quit",
    "Close the client; mid-match, quit resign or quit later",
    _quit,
    offered=always,
    aliases=("q", "exit"),
    arguments=lambda model: ("later", "resign"),
)
BACK = Command("back", "Close this page or replay", Back(), offered=lambda model: model.is_covered)
COMMANDS = (
    Command("show", "Show the table again", ShowTable(), aliases=("board", "state", "status", "look")),
    Command("log", "Show earlier moves and chat", _messages),
    Command("bell [on|off]", "Ring when it is your turn", _bell, arguments=on_or_off),
    Command("rules", "Explain the game", _rules, offered=always, arguments=lambda model: list(GAMES)),
)
