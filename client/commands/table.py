"""The one table of commands, and all that comes from it: parsing, help, the bar of actions and completion."""

import difflib
import re
from collections.abc import Sequence

from client.commands import club, general, going, room, study
from client.commands.base import Command, always
from client.games import DEFAULT_KIND, GAMES
from client.session.core import Session
from client.state.model import Model, Row, Sheet
from protocol.errors import CommandError

_USAGE_WIDTH = 22


async def _help(session: Session, topic: str) -> None:
    model = session.model
    if topic and topic.lower() != "all":
        command, _ = find(topic, model)
        also = f" Also typed as {', '.join(command.aliases)}." if command.aliases else ""
        session.say(f"{command.usage}: {command.summary}.{also}", "notice")
        return
    listed = [command for command in commands(model) if topic or command.obstacle(model) is None]
    listed.sort(key=lambda command: (not command.is_move, not command.offered(model)))
    rows = [Row(f"{command.usage:{_USAGE_WIDTH}}{command.summary}") for command in listed]
    session.show(Sheet("All commands" if topic else "Commands for now (help all lists the rest)", rows))


HELP = Command(
    "help [COMMAND|all]",
    "List the commands",
    _help,
    offered=always,
    aliases=("?", "h"),
    arguments=lambda model: ["all", *(command.name for command in commands(model))],
)
_SHARED = (
    general.BACK,
    *room.URGENT,
    *study.COMMANDS,
    *room.COMMANDS,
    *going.COMMANDS,
    *club.COMMANDS,
    *general.COMMANDS,
    HELP,
    general.QUIT,
)


def commands(model: Model) -> Sequence[Command]:
    """Those of the game at hand come first, and hide any of another game that have the same name."""
    kind = model.room.state.kind if model.room else DEFAULT_KIND
    games = sorted(GAMES.values(), key=lambda game: game.kind != kind)
    named: dict[str, Command] = {}
    for command in (*(command for game in games for command in game.commands), *_SHARED):
        named.setdefault(command.name, command)
    return list(named.values())


def _split(line: str) -> tuple[str, str]:
    """`F6`, `/say hi` and `take 1,2` all start with a word."""
    found = re.match(r"/?\s*([A-Za-z]+|\?|)(.*)", line.strip())
    assert found is not None
    return found[1].lower(), found[2].strip()


def _named(word: str, among: Sequence[Command]) -> Command | None:
    return next((command for command in among if word in (command.name, *command.aliases)), None)


def find(line: str, model: Model) -> tuple[Command, str]:
    word, arguments = _split(line)
    if command := _named(word, commands(model)):
        return command, arguments
    close = difflib.get_close_matches(word, [command.name for command in commands(model)], 1, 0.7)
    advice = f"Did you mean {close[0]}?" if close else f"Now you can type {', '.join(names(model))}."
    raise CommandError(f'Unknown command "{line.split()[0][:24]}". {advice}')


def is_move(line: str) -> bool:
    command = _named(_split(line)[0], [command for game in GAMES.values() for command in game.commands])
    return command is not None and command.is_move


def is_bare_quit(line: str) -> bool:
    return _named(line.lower(), [general.QUIT]) is not None


def offered(model: Model) -> list[Command]:
    return [
        command for command in commands(model) if command.obstacle(model) is None and command.offered(model)
    ]


def names(model: Model) -> list[str]:
    return [command.name for command in offered(model)]


def completions(typed: str, model: Model) -> list[tuple[str, str]]:
    """Whole lines that start with what was typed, each with an explanation."""
    typed = typed.lstrip().lower()
    usable = [command for command in commands(model) if command.obstacle(model) is None]
    if model.question:
        found = [(word, "") for word in model.question.answers]
    elif " " not in typed:
        found = [(command.name, command.summary) for command in usable]
    else:
        word = typed.split()[0]
        command = _named(word, usable)
        found = [(f"{word} {argument}", "") for argument in command.arguments(model)] if command else []
    return [(line, summary) for line, summary in found if line.lower().startswith(typed)]
