"""Hints, the tutor and reviews, worked out in another process so that the screen stays alive."""

from collections.abc import Callable, Sequence
from typing import TypeVar, TypeVarTuple

from pydantic import BaseModel

from client.local.replay import parse, short_names
from client.state.study import GameReview, Review
from protocol.errors import CommandError
from protocol.flip import FlipGame, ListedMove
from protocol.state import State
from server.games.errors import IllegalMove
from server.games.flip.dice import Dice, Die, Player
from server.games.flip.notation import NotationError, read_move
from server.games.flip.rules import legal_moves
from server.games.flip.table import Table
from server.games.flip.transcript import GameRecord
from server.lab.pool import BotPool, PoolBusy
from server.lab.solver.values import Unsolvable
from server.lab.study import accounts, coach, review

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


class Coach:
    """Its worker starts with the first question, and keeps its tables from one to the next."""

    def __init__(self) -> None:
        self._pool = BotPool(1)
        self._reviewed: dict[GameRecord, accounts.GameAccount] = {}

    def close(self) -> None:
        self._pool.close()

    async def hint(self, state: State) -> str:
        return (await self._ask(coach.hint, _table(state))).text

    async def check(self, state: State, move: BaseModel) -> str | None:
        """A warning if the move turns a win into a loss. Judging an illegal move is left to the server."""
        try:
            typed = str(ListedMove.model_validate(move.model_dump()))
            hint = await self._ask(coach.weigh, _table(state), read_move(typed))
            return hint.text if hint.throws_win else None
        except (CommandError, IllegalMove, NotationError):
            return None

    async def review(self, lines: Sequence[str], progress: Callable[[int, int], None]) -> Review:
        """`progress` is told of each game that has to be solved: its number, and how many there are."""
        transcript = parse("\n".join(lines))
        games: list[accounts.GameAccount] = []
        for record in transcript.games:
            if record not in self._reviewed:
                progress(len(games) + 1, len(transcript.games))
                self._reviewed[record] = await self._ask(accounts.account_for, record)
            games.append(self._reviewed[record])
        told = review.review("", short_names(transcript), None, games)
        return Review(
            [GameReview(game.number, game.values, game.summary) for game in told.games], told.summary
        )

    async def _ask(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        try:
            return await self._pool.run(function, *arguments)
        except Unsolvable as error:
            raise CommandError(f"The coach cannot work this out: {error}.") from None
        except PoolBusy as error:
            raise CommandError(str(error)) from None


def _table(state: State) -> Table:
    game = state.game
    if isinstance(game, FlipGame) and game.to_act is not None:
        one, another = (
            Player(seat, dice=Dice().add(*(Die(die.face, die.locked) for die in hand)))
            for seat, hand in enumerate(game.hands)
        )
        table = Table((one, another), game.to_act, Dice.showing(game.middle), game.played)
        if table.other.dice and legal_moves(table):
            return table
    raise CommandError("There is no move of Flip to make just now.")
