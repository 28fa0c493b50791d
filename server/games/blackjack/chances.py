"""The chances of the cards in the first round from a full shoe, against one upcard."""

from collections import Counter

from server.games.blackjack.cards import CARDS, DECK, ONE_CARD, Card, Hand
from server.games.blackjack.rules import BlackjackRules, compare

_BUST = 22
_TOTALS = range(4, _BUST + 1)


class Chances:
    """A worth is a mean gain on a bet of 1, in which the deals that give the dealer a natural count as 0.

    The peek ends those deals before any move, so they cannot change which move is best.
    """

    def __init__(self, rules: BlackjackRules, upcard: Card) -> None:
        self.rules = rules
        self.upcard = upcard
        self.shoe = Counter(DECK * rules.decks) - Counter([upcard])
        self.size = self.shoe.total()
        self._full = self._standing_worths(self.shoe)
        without = {card: self._standing_worths(self.shoe - Counter([card])) for card in CARDS}
        self._effects = {
            total: {card: without[card][total] - full for card in CARDS} for total, full in self._full.items()
        }

    def of_next(self, gone: tuple[Card, ...]) -> dict[Card, float]:
        """The chance of each card that is left once these are out."""
        size = self.size - len(gone)
        return {card: left / size for card in CARDS if (left := self.shoe[card] - gone.count(card)) > 0}

    def of_no_natural(self, gone: tuple[Card, ...]) -> float:
        return -self.standing(_BUST, gone)

    def standing(self, total: int, gone: tuple[Card, ...]) -> float:
        """The worth of standing, with these cards out.

        Playing the dealer's hand out for every such set would take a minute. So each card's effect is found
        exactly, once, and the effects are added up, each the stronger for the smaller shoe.
        """
        total = min(total, _BUST)
        effects = sum(map(self._effects[total].__getitem__, gone))
        return self._full[total] + effects * (self.size - 1) / (self.size - len(gone))

    def _standing_worths(self, shoe: Counter[Card]) -> dict[int, float]:
        ends = self._dealers_totals(shoe).items()
        return {total: sum(chance * compare(total, end) for end, chance in ends) for total in _TOTALS}

    def _dealers_totals(self, shoe: Counter[Card]) -> dict[int, float]:
        """The chance of each total on which the dealer stops, but for a natural."""
        totals: dict[int, float] = {}
        drawing = {ONE_CARD[self.upcard]: 1.0}
        size = shoe.total()
        while drawing:
            drawn: dict[Hand, float] = {}
            for hand, chance in drawing.items():
                for card in CARDS:
                    left = shoe[card] - hand.cards.count(card) + (card == self.upcard)
                    after = hand.plus[card]
                    if self.rules.dealer_hits(after):
                        drawn[after] = drawn.get(after, 0) + chance * left / size
                    elif not after.is_natural:
                        totals[after.total] = totals.get(after.total, 0) + chance * left / size
            drawing, size = drawn, size - 1
        return totals
