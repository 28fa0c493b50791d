"""The players of Roulette."""

from random import Random
from typing import ClassVar

from server.lab.sim.model.bets import Outcome
from server.lab.sim.model.player import Player
from server.lab.sim.model.strategies import (
    Bet1326Betting,
    BettingStrategy,
    CancellationBetting,
    FibonacciBetting,
    MartingaleBetting,
    NoChangeBetting,
)
from server.lab.sim.model.table import Table


class RoulettePlayer(Player):
    """Follows one system on one outcome: flat betting on Black, unless told otherwise."""

    default_system: ClassVar[type[BettingStrategy]] = NoChangeBetting

    def __init__(
        self, table: Table, outcome: Outcome | None = None, system: type[BettingStrategy] | None = None
    ) -> None:
        super().__init__(table)
        outcome = outcome or table.game.event_factory.get_outcome("Black")
        self._strategy = (system or self.default_system)(outcome)
        self.strategies.append(self._strategy)

    def place_bets(self) -> None:
        self.wager(self._strategy.create_bet(self.base_bet))


Passenger57 = RoulettePlayer


class RouletteMartingale(RoulettePlayer):
    default_system = MartingaleBetting


class Roulette1326(RoulettePlayer):
    default_system = Bet1326Betting


class RouletteCancellation(RoulettePlayer):
    default_system = CancellationBetting


class RouletteFibonacci(RoulettePlayer):
    default_system = FibonacciBetting


class RouletteRandom(RoulettePlayer):
    def __init__(self, table: Table, rng: Random | None = None) -> None:
        super().__init__(table)
        self.rng = rng or self.rng
        self._outcomes = list(table.game.event_factory.outcomes.values())

    def place_bets(self) -> None:
        self._strategy.outcome = self.rng.choice(self._outcomes)
        super().place_bets()


class RouletteSevenReds(RoulettePlayer):
    """A Martingale that bets only while the last seven spins, or more, were red."""

    default_system = MartingaleBetting
    reds = 0
    _RED = Outcome("Red", 1)

    def reset(self) -> None:
        self.reds = 0

    def winners(self, outcomes: frozenset[Outcome]) -> None:
        self.reds = min(self.reds + 1, 7) if self._RED in outcomes else 0

    def place_bets(self) -> None:
        if self.reds == 7:
            super().place_bets()
