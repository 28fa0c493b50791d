"""Playing strategies. Each chooses the moves of a hand, and knows nothing of how much is bet."""

from abc import ABC, abstractmethod
from functools import cached_property

from server.games.blackjack.basic_strategy import Chart, analyse, best_of, row_of
from server.games.blackjack.cards import TEN, Card, Hand
from server.games.blackjack.rules import BlackjackRules, Move


class PlayingStrategy(ABC):
    def __init__(self, rules: BlackjackRules) -> None:
        self.rules = rules

    @abstractmethod
    def play(self, hand: Hand, upcard: Card, moves: tuple[Move, ...]) -> Move:
        """One of `moves`, which always has "hit" and "stand"."""

    def insure(self, hand: Hand) -> bool:
        """Asked when the dealer shows an ace."""
        return False


class BasicStrategy(PlayingStrategy):
    """The best move for the hand's total under these rules, or the next best if that is not allowed."""

    @cached_property
    def _chart(self) -> Chart:
        return analyse(self.rules).chart

    def play(self, hand: Hand, upcard: Card, moves: tuple[Move, ...]) -> Move:
        return best_of(self._chart[upcard][row_of(hand)], moves)


class DealerStrategy(PlayingStrategy):
    def play(self, hand: Hand, upcard: Card, moves: tuple[Move, ...]) -> Move:
        return "hit" if self.rules.dealer_hits(hand) else "stand"


class NeverBustStrategy(PlayingStrategy):
    """Hits as the dealer would, but only if no card can bust the hand."""

    def play(self, hand: Hand, upcard: Card, moves: tuple[Move, ...]) -> Move:
        return "hit" if self.rules.dealer_hits(hand) and hand.plus[TEN].total <= 21 else "stand"
