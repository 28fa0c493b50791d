"""Playing strategies. Each chooses the moves of a hand, and knows nothing of how much is bet."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache, lru_cache

from server.games.blackjack.basic_strategy import analyse, best_of, row_of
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

    def __init__(self, rules: BlackjackRules) -> None:
        super().__init__(rules)
        self._look_up = _chart_reader(rules)

    def play(self, hand: Hand, upcard: Card, moves: tuple[Move, ...]) -> Move:
        return self._look_up(hand, upcard, moves)


@lru_cache(8)
def _chart_reader(rules: BlackjackRules) -> Callable[[Hand, Card, tuple[Move, ...]], Move]:
    """It remembers its answers, as the same few thousand questions come again and again."""
    return cache(lambda hand, upcard, moves: best_of(analyse(rules).chart[upcard][row_of(hand)], moves))


class DealerStrategy(PlayingStrategy):
    def play(self, hand: Hand, upcard: Card, moves: tuple[Move, ...]) -> Move:
        return "hit" if self.rules.dealer_hits(hand) else "stand"


class NeverBustStrategy(PlayingStrategy):
    """Hits as the dealer would, but only if no card can bust the hand."""

    def play(self, hand: Hand, upcard: Card, moves: tuple[Move, ...]) -> Move:
        return "hit" if self.rules.dealer_hits(hand) and hand.plus[TEN].total <= 21 else "stand"
