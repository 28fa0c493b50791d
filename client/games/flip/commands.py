"""The moves of Flip, read as forgivingly as is safe."""

import re
from collections.abc import Callable

from client.games.flip.words import awaits_us
from client.state.actions import Play
from client.state.command import Command, at_table
from client.state.model import Model
from protocol.errors import CommandError
from protocol.flip import FlipGame, ListedMove
from protocol.limits import MOST_DICE


def read_flip(text: str) -> ListedMove:
    if not (found := re.fullmatch(r"([1-6])\s*\*?", text)):
        raise CommandError("Name one of your dice by its face, 1 to 6, like this: flip 6.")
    return ListedMove(kind="flip", face=int(found[1]))


def read_play(text: str) -> ListedMove:
    if not (found := re.fullmatch(r"([1-6])\s*(\*|locked)?", text.lower())):
        raise CommandError(
            "Name one of your opponent's dice by its face, 1 to 6: play 4, or play 4* if locked."
        )
    return ListedMove(kind="play", face=int(found[1]), locked=True if found[2] else None)


def read_take(text: str) -> ListedMove:
    faces = re.sub(r"[\s,+&]|and", "", text.lower())
    if faces in ("none", "nothing", "no", "n", "0", "-"):
        return ListedMove(kind="take", faces=[])
    if not re.fullmatch(rf"[1-6]{{1,{2 * MOST_DICE}}}", faces):
        raise CommandError(
            "Name dice in the middle by their faces, 1 to 6, like this: take 1 2, or take none."
        )
    return ListedMove(kind="take", faces=sorted(map(int, faces)))


def _legal(model: Model, kind: str) -> list[str]:
    """The arguments with which this kind of move is ours to make now."""
    room = model.table
    if room is None or not isinstance(table := room.state.game, FlipGame) or not awaits_us(room):
        return []
    if table.phase == "game_over":
        return [""] if kind == "ready" else []
    return [str(move).partition(" ")[2] for move in table.legal if move.kind == kind]


def _move(usage: str, summary: str, read: Callable[[str], ListedMove], *aliases: str) -> Command:
    kind = usage.split()[0]

    return Command(
        usage,
        summary,
        lambda model, text: Play([read(text)]),
        needs=at_table("flip"),
        offered=lambda model: bool(_legal(model, kind)),
        aliases=aliases,
        arguments=lambda model: _legal(model, kind),
        is_move=True,
    )


COMMANDS = (
    _move("flip FACE", "Turn over one of your dice, and lock it: flip 6", read_flip, "f"),
    _move("play FACE", "Put an opponent's die in the middle: play 4, play 4*", read_play, "p"),
    _move("take FACES", "Take change from the middle: take 1 2, take none", read_take, "t"),
    _move("ready", "Go on to the next game", lambda text: ListedMove(kind="ready"), "r"),
)
