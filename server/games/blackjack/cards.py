"""Cards and hands. Only a card's value matters to the game, so a card is its value."""

from dataclasses import dataclass, field
from functools import cache
from typing import TypeAlias

Card: TypeAlias = int
"""2 to 10, or 11 for an ace. Court cards are tens."""

TEN: Card = 10
ACE: Card = 11
CARDS = range(2, ACE + 1)
DECK = tuple(card for card in CARDS for _ in range(16 if card == TEN else 4))


@dataclass(frozen=True, eq=False, slots=True)
class Hand:
    """Made by `hand_of`, which adds up each set of cards once, so that equal hands are the same object."""

    cards: tuple[Card, ...]  # the highest first
    split_from: Card | None  # the card of the pair, if the hand began as half of one
    total: int
    is_soft: bool  # an ace counts 11
    is_pair: bool
    is_natural: bool
    plus: "_NextHands" = field(repr=False)  # hand.plus[card] is the hand with that card too

    def __str__(self) -> str:
        return "-".join(map(spell_card, self.cards))


def hand_of(*cards: Card, split_from: Card | None = None) -> Hand:
    return _add_up(tuple(sorted(cards, reverse=True)), split_from)


@cache
def _add_up(cards: tuple[Card, ...], split_from: Card | None) -> Hand:
    least = sum(cards) - 10 * cards.count(ACE)
    is_soft = ACE in cards and least + 10 <= 21
    is_pair = len(cards) == 2 and cards[0] == cards[1]
    is_natural = cards == (ACE, TEN) and not split_from
    return Hand(
        cards, split_from, least + 10 * is_soft, is_soft, is_pair, is_natural, _NextHands(cards, split_from)
    )


class _NextHands(dict[Card, Hand]):
    """Filled as it is asked, so that dealing a card to a hand is one look-up."""

    def __init__(self, cards: tuple[Card, ...], split_from: Card | None) -> None:
        self._cards = cards
        self._split_from = split_from

    def __missing__(self, card: Card) -> Hand:
        self[card] = hand = hand_of(*self._cards, card, split_from=self._split_from)
        return hand


def half_of(hand: Hand) -> Hand:
    """One card of this pair, or of the pair that this hand came from."""
    card = hand.split_from or hand.cards[0]
    return hand_of(card, split_from=card)


def spell_card(card: Card) -> str:
    return "A" if card == ACE else str(card)


ONE_CARD = {card: hand_of(card) for card in CARDS}
