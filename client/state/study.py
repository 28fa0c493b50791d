"""What is looked at away from live play: a match that is stepped through, and a board to try moves on."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from client.state.room import SeenRoom
from protocol.flip import FlipGame
from protocol.state import Seat, State
from protocol.study import Analysis, GameReview, Mistake, Puzzle, Review


class Frame(NamedTuple):
    state: State
    caption: str
    game: int
    memo: dict[str, Any]


@dataclass(eq=False)
class Replay:
    frames: Sequence[Frame]
    starts: Sequence[int]  # the index of each game's roll
    lines: list[str]
    seat: int | None = None  # ours, if we played
    under_way: bool = False  # its last game is still being played by two people
    review: Review | None = None  # once it has been asked for


@dataclass(frozen=True)
class Study:
    replay: Replay
    index: int = 0
    graph: bool = False  # whether the review is on show, in place of the table

    @property
    def room(self) -> SeenRoom:
        frame = self.replay.frames[self.index]
        return SeenRoom(frame.state, memo=frame.memo)

    @property
    def game(self) -> int:
        return bisect_right(self.replay.starts, self.index)

    @property
    def step(self) -> int:
        """How many moves of its game have been made."""
        return self.index - self.replay.starts[self.game - 1]

    @property
    def game_review(self) -> GameReview | None:
        return self.replay.review.games[self.game - 1] if self.replay.review else None

    @property
    def mistake(self) -> Mistake | None:
        """The one that was made from the table on show."""
        mistakes = self.game_review.mistakes if self.game_review else []
        return next((mistake for mistake in mistakes if mistake.step == self.step), None)

    def start_of(self, game: int) -> int | None:
        return self.replay.starts[game - 1] if 1 <= game <= len(self.replay.starts) else None

    def index_of(self, mistake: Mistake) -> int:
        return self.replay.starts[mistake.game - 1] + mistake.step


class Opponent(NamedTuple):
    seat: int
    level: str


@dataclass(frozen=True)
class Board:
    """Without an opponent or a puzzle, the keyboard moves for both sides."""

    names: Sequence[str]
    games: tuple[FlipGame, ...]  # the last is on show, and the others can be gone back to
    said: Sequence[str] = ()
    analysis: Analysis | None = None
    opponent: Opponent | None = None
    puzzle: Puzzle | None = None

    @property
    def is_over(self) -> bool:
        return self.games[-1].to_act is None

    @property
    def room(self) -> SeenRoom:
        game = self.games[-1]
        scores = tuple((game.points or 0) * (game.winner == seat) for seat in (0, 1))
        state = State(
            room="BOARD",
            seq=len(self.games),
            status="playing",
            seats=[
                Seat(player=who, name=name, online=True) for who, name in zip("AB", self.names, strict=True)
            ],
            game=game.model_copy(update={"scores": scores, "number": 1}),
        )
        ours = (0,) if self.puzzle else (1 - self.opponent.seat,) if self.opponent else (0, 1)
        return SeenRoom(state, ours)
