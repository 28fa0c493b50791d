"""The outcomes and bets that only Craps has."""

from collections.abc import Iterator
from typing import Any

from server.games.casino.bets import Spot
from server.games.casino.money import CHIP, Money, to_money
from server.games.craps.layout import COME_BETS, LINE_ODDS, NUMBER_ODDS, POINTS, commission
from server.games.craps.rules import CrapsRules
from server.lab.sim.model.bets import Bet, Outcome
from server.lab.sim.model.events import RandomEvent
from server.lab.sim.model.player import Player


class CommissionBet(Bet):
    """A Buy or a Lay, whose price includes a fee."""

    def __init__(self, amount: int, outcome: Outcome, player: Player | None = None) -> None:
        super().__init__(amount, outcome, player)
        self.price_per_chip = CHIP + commission(outcome.odds)


class OutcomeCommission(Outcome):
    bet_class = CommissionBet


class OutcomeByTotal(Outcome):
    """An outcome whose odds depend on the total thrown. Without a throw, they are its lowest."""

    _profits: dict[int, Money]
    _pays: str

    def __init__(self, spot: Spot, rules: CrapsRules) -> None:
        by_total = rules.one_roll[spot.bet]
        super().__init__(spot.title, min(by_total.values()), spot, rules.unit(None, spot))
        object.__setattr__(self, "_profits", {total: to_money(odds) for total, odds in by_total.items()})
        object.__setattr__(self, "_pays", rules.offers[spot].pays)

    def __str__(self) -> str:
        return f"{self.name} ({self._pays})"

    def profit_per_chip(self, event: RandomEvent[Any] | None = None) -> Money:
        return self._profit if event is None else self._profits.get(sum(event.result), self._profit)


class OutcomeField(OutcomeByTotal):
    def __init__(self, rules: CrapsRules) -> None:
        super().__init__(Spot("field"), rules)


class OutcomeHorn(OutcomeByTotal):
    def __init__(self, rules: CrapsRules) -> None:
        super().__init__(Spot("horn"), rules)


def line_odds_name(bet: str, point: int) -> str:
    """Odds behind the line are one spot to the rules, but an Outcome for each point, as their odds differ."""
    return Spot(bet, str(point)).title


def every_outcome(rules: CrapsRules) -> Iterator[Outcome]:
    for spot, offer in rules.offers.items():
        if offer.odds is not None:
            yield (OutcomeCommission if offer.fee else Outcome)(
                spot.title, offer.odds, spot, rules.unit(None, spot)
            )
    yield OutcomeField(rules)
    yield OutcomeHorn(rules)
    for point in POINTS:
        for bet in LINE_ODDS:
            yield Outcome(
                line_odds_name(bet, point), NUMBER_ODDS[bet][point], Spot(bet), rules.unit(point, Spot(bet))
            )
        for bet in COME_BETS:
            moved = Spot(bet, str(point))
            yield Outcome(moved.title, 1, moved)
