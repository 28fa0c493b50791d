"""Asks the rules what one player may do and what a result pays them, and answers in events."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from protocol.casino import STARTING_CHIPS
from server.games.casino.bets import InvalidBet, Point, Spot, Verdict
from server.games.casino.limits import check_minimum
from server.games.casino.money import CHIP, spell
from server.games.casino.rules import Rules
from server.games.casino.table import (
    BetPlaced,
    BetsCalled,
    BetsTakenBack,
    BettingDone,
    ChipsIssued,
    Draw,
    Gambler,
    Payout,
    Wager,
    as_bets,
    as_wagers,
    without,
)
from server.games.errors import IllegalMove

RETURNED = "returned"  # the one verdict that is the table's, and not a result's
FULL_STACK = STARTING_CHIPS * CHIP


class Dealer(NamedTuple):
    """Each decision raises IllegalMove."""

    rules: Rules[Any]
    point: Point
    minimum: int
    maximum: int
    seat: int
    gambler: Gambler

    def place(self, wagers: Iterable[Wager]) -> list[BetPlaced]:
        """All of them, or none."""
        bets, cash, placed = self.gambler.bets, self.gambler.cash, []
        for wager in wagers:
            bets, price = self.rules.place(
                self.point,
                bets,
                wager.spot,
                wager.amount,
                cash=cash,
                maximum=self.maximum,
                minimum=self.minimum,
            )
            cash -= price
            placed.append(BetPlaced(self.seat, wager, fee=price - wager.amount * CHIP))
        return placed

    def take_back(self, spot: Spot) -> BetsTakenBack:
        bets = self.gambler.bets
        staying = self.rules.take_back(self.point, bets, spot)
        return BetsTakenBack(self.seat, as_wagers({one: bets[one] for one in bets if one not in staying}))

    def press(self, spot: Spot | None) -> list[BetPlaced]:
        """Double a bet, or those that have just won and stayed up, to a size that is paid in full."""
        bets = self.gambler.bets
        winners = (won.spot for won in self.gambler.payouts if won.verdict == Verdict.WON and won.moved_to)
        if spot and spot not in bets:
            raise InvalidBet(f"You have no bet on {spot.title} to press.")
        if not (spots := [spot] if spot else [one for one in winners if one in bets]):
            raise InvalidBet("No bet of yours has just won and stayed up, so name the one to press.")
        return self.place(
            Wager(*one, bets[one] + -2 * bets[one] % self.rules.unit(self.point, one)) for one in spots
        )

    def call(self, off: bool) -> BetsCalled:
        self.rules.check_call()
        if off == self.gambler.called_off:
            raise InvalidBet(f"Your Place and Buy bets are {'off' if off else 'on'} already.")
        return BetsCalled(self.seat, off)

    def repeat(self) -> list[BetPlaced]:
        if wagers := self.repeatable():
            return self.place(wagers)
        if self.gambler.previous:
            raise InvalidBet("Your last round's bets are on the table already, or are not open now.")
        raise InvalidBet("There is nothing to repeat until you have played a round.")

    def rebuy(self) -> ChipsIssued:
        if self.gambler.wagers:
            raise IllegalMove("wrong_phase", "You can start afresh only with no bet on the table.")
        if not self.is_broke():
            cash = spell(self.gambler.cash)
            raise IllegalMove("wrong_phase", f"You can start afresh only when broke, and you have {cash}.")
        return ChipsIssued(self.seat, FULL_STACK - self.gambler.cash)

    def finish_betting(self) -> BettingDone:
        if self.gambler.ready:
            raise IllegalMove("wrong_phase", "You are ready. The round is played when the others are.")
        self._check_minimum()
        return BettingDone(self.seat)

    def pay(self, result: Draw) -> tuple[Payout, ...]:
        """The table may play without a player's word, so new bets that fall short of the minimum go back."""
        short = () if _is_allowed(self._check_minimum) else as_wagers(as_bets(self.gambler.added))
        bets = as_bets(without(self.gambler.wagers, short))
        played = self.rules.settle(self.point, bets, result, called_off=self.gambler.called_off)
        return (
            *(Payout(*wager.spot, wager.amount, RETURNED, wager.amount * CHIP) for wager in short),
            *(
                Payout(*spot, amount, verdict.value, paid, moved_to)
                for spot, amount, verdict, paid, moved_to in played.settlements
            ),
        )

    def is_broke(self) -> bool:
        return self.gambler.seated and not self.gambler.wagers and self.gambler.cash < self.minimum * CHIP

    def repeatable(self) -> list[Wager]:
        bets = self.gambler.bets
        missing = as_wagers(as_bets(without(self.gambler.previous, as_wagers(bets))))
        return [one for one in missing if _is_allowed(self.rules.check, self.point, bets, one.spot)]

    def closed(self) -> list[Spot]:
        bets = self.gambler.bets
        return [
            spot for spot in self.rules.offers if not _is_allowed(self.rules.check, self.point, bets, spot)
        ]

    def fixed(self) -> list[Spot]:
        """Whether a bet can come down does not hang on the others, so each is asked about alone."""
        lying = ((spot, {spot: amount}) for spot, amount in self.gambler.bets.items())
        return [
            spot for spot, alone in lying if not _is_allowed(self.rules.take_back, self.point, alone, spot)
        ]

    def _check_minimum(self) -> None:
        if self.gambler.added:
            check_minimum(sum(self.gambler.wagers.values()), self.minimum)


def _is_allowed(ask: Callable[..., object], *question: object) -> bool:
    try:
        ask(*question)
    except InvalidBet:
        return False
    return True
