"""Betting systems. Each sizes the bets on one outcome of any game, and never touches money."""

from collections import deque
from typing import ClassVar

from server.games.casino.money import CHIP, Money
from server.lab.sim.model.bets import Bet, Outcome


class BettingStrategy:
    """`size` is the next bet, in base bets. A system that sets `finished` makes its player quit."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.size = 1
        self.finished = False
        self.reset()

    def create_bet(self, base_bet: int = 1) -> Bet:
        """The base bet is rounded up to a multiple that the outcome pays in full."""
        outcome = self.outcome
        base_bet = outcome.suit(base_bet) if outcome.unit > 1 else base_bet
        bet = outcome.bet_class(self.size * base_bet, outcome)
        bet.strategy = self
        return bet

    def reset(self) -> None:
        """Go back to the start of the progression."""
        self.size = 1

    def win(self, bet: Bet) -> None:
        """Hear that the last bet won."""

    def lose(self, bet: Bet) -> None:
        """Hear that the last bet lost."""


class NoChangeBetting(BettingStrategy):
    """Always one base bet."""


class MartingaleBetting(BettingStrategy):
    def win(self, bet: Bet) -> None:
        self.size = 1

    def lose(self, bet: Bet) -> None:
        self.size *= 2


class Player1326State:
    """One step of the 1-3-2-6 system."""

    size: ClassVar[int]

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome

    def after_win(self) -> "Player1326State":
        return NoWins(self.outcome)

    def after_loss(self) -> "Player1326State":
        return NoWins(self.outcome)


class NoWins(Player1326State):
    size = 1

    def after_win(self) -> Player1326State:
        return OneWin(self.outcome)


class OneWin(Player1326State):
    size = 3

    def after_win(self) -> Player1326State:
        return TwoWins(self.outcome)


class TwoWins(Player1326State):
    size = 2

    def after_win(self) -> Player1326State:
        return ThreeWins(self.outcome)


class ThreeWins(Player1326State):
    size = 6


class Bet1326Betting(BettingStrategy):
    def reset(self) -> None:
        self._enter(NoWins(self.outcome))

    def win(self, bet: Bet) -> None:
        self._enter(self.state.after_win())

    def lose(self, bet: Bet) -> None:
        self._enter(self.state.after_loss())

    def _enter(self, state: Player1326State) -> None:
        self.state = state
        self.size = state.size


class CancellationBetting(BettingStrategy):
    """Also called Labouchere."""

    def reset(self) -> None:
        self.entries = deque(range(1, 7))
        self._add_ends()

    def win(self, bet: Bet) -> None:
        self.entries.pop()
        if self.entries:
            self.entries.popleft()
        self._add_ends()

    def lose(self, bet: Bet) -> None:
        self.entries.append(self.size)
        self._add_ends()

    def _add_ends(self) -> None:
        self.finished = not self.entries
        self.size = self.entries[0] + self.entries[-1] if len(self.entries) > 1 else sum(self.entries)


class FibonacciBetting(BettingStrategy):
    def reset(self) -> None:
        self.previous, self.size = 0, 1

    def win(self, bet: Bet) -> None:
        self.reset()

    def lose(self, bet: Bet) -> None:
        self.previous, self.size = self.size, self.previous + self.size


class DAlembertBetting(BettingStrategy):
    def win(self, bet: Bet) -> None:
        self.size = max(1, self.size - 1)

    def lose(self, bet: Bet) -> None:
        self.size += 1


class ParoliBetting(BettingStrategy):
    """Doubles after a win, and starts over after a loss or the third win."""

    def win(self, bet: Bet) -> None:
        self.size = 1 if self.size == 4 else self.size * 2

    def lose(self, bet: Bet) -> None:
        self.size = 1


class OscarsGrindBetting(BettingStrategy):
    """Plays series that each aim at one base bet: one more after a win, but no more than the aim needs."""

    def reset(self) -> None:
        self.size = 1
        self.to_win: Money = CHIP

    def win(self, bet: Bet) -> None:
        profit = bet.outcome.profit_per_chip()
        self.to_win -= self.size * profit
        if self.to_win <= 0:
            self.reset()
        else:
            enough = (self.to_win + profit - 1) // profit
            self.size = min(self.size + 1, enough)

    def lose(self, bet: Bet) -> None:
        self.to_win += self.size * CHIP


class BoldBetting(BettingStrategy):
    """Bets the lesser of what its player has and what would reach the goal. The goal tells it both."""

    in_hand: Money = 0
    to_goal: Money = 0

    def create_bet(self, base_bet: int = 1) -> Bet:
        bet = super().create_bet(base_bet)
        enough = self.outcome.suit(-(-self.to_goal // self.outcome.profit_per_chip()))
        bet.amount = max(base_bet, min(enough, self.in_hand // bet.price_per_chip))
        return bet
