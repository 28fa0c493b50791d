"""A match that is being stepped through, and what the coach makes of it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from client.state.room import SeenRoom
from protocol.state import State


class Frame(NamedTuple):
    state: State
    caption: str
    game: int
    memo: dict[str, Any]


class Replay(NamedTuple):
    frames: list[Frame]
    lines: list[str]


class GameReview(NamedTuple):
    number: int
    values: list[int]  # for seat 0: at the roll, and after each move
    summary: list[str]


class Review(NamedTuple):
    games: list[GameReview]
    summary: list[str]


@dataclass(frozen=True)
class Study:
    replay: Replay
    index: int = 0
    under_way: bool = False  # its last game is still being played by two people
    review: Review | None = None
    graph: bool = False  # whether the review is on show, in place of the table

    @property
    def room(self) -> SeenRoom:
        frame = self.replay.frames[self.index]
        return SeenRoom(frame.state, memo=frame.memo)

    @property
    def game(self) -> int:
        return self.replay.frames[self.index].game

    def start_of(self, game: int) -> int | None:
        return next((index for index, frame in enumerate(self.replay.frames) if frame.game == game), None)
