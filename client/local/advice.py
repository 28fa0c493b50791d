"""What the coach says, as plain data that needs nothing of the server."""

from dataclasses import dataclass

from protocol.errors import CommandError


class NoAdvice(CommandError):
    """The coach cannot help here, and the message says why."""


@dataclass(frozen=True)
class GameReview:
    number: int
    values: list[int]  # for seat 0: at the roll, and after each move
    summary: list[str]


@dataclass(frozen=True)
class Review:
    games: list[GameReview]
    summary: list[str]
