"""The wheel and its bins."""

from random import Random

from server.games.casino.bets import Verdict
from server.games.roulette.layout import ODDS, Pocket
from server.games.roulette.rules import RouletteRules
from server.lab.sim.model.bets import Outcome
from server.lab.sim.model.events import RandomEvent, RandomEventFactory


class Bin(RandomEvent[Pocket]):
    """A pocket of the wheel."""


class Wheel(RandomEventFactory[Bin]):
    """A bin's index is its number, and 37 for 00."""

    def __init__(self, rng: Random, rules: RouletteRules | None = None) -> None:
        self.rules = rules or RouletteRules()
        super().__init__(rng)

    def initialize(self) -> None:
        self.events = [Bin(pocket) for pocket in self.rules.results]
        BinBuilder().build_bins(self)

    def get(self, index: int) -> Bin:
        return self.events[index]

    def add_outcome(self, index: int, outcome: Outcome) -> None:
        self.events[index].add(outcome)
        self.outcomes[outcome.name] = outcome


class BinBuilder:
    """Asks the rules which bets each pocket wins."""

    def build_bins(self, wheel: Wheel) -> None:
        for spot in wheel.rules.offers:
            outcome = Outcome(spot.title, ODDS[spot.bet], spot, wheel.rules.unit(None, spot))
            for index, pocket in enumerate(wheel.rules.results):
                if wheel.rules.decide(None, spot, pocket).verdict is Verdict.WON:
                    wheel.add_outcome(index, outcome)
