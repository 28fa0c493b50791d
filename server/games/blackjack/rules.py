"""The house's options, and the rules that concern one hand: its moves, and what it is paid."""

import re
from dataclasses import dataclass
from fractions import Fraction
from types import MappingProxyType
from typing import Literal, TypeAlias

from server.games.blackjack.cards import ACE, Hand
from server.games.casino.bets import Offer, Spot
from server.games.casino.betting import BettingRules
from server.games.casino.money import CHIP, Money

Move: TypeAlias = Literal["hit", "stand", "double", "split", "surrender", "insure", "decline"]

HAND = Spot("hand")  # the one bet
MOST_HANDS = 4
SURRENDER_RETURNS: Money = CHIP // 2
INSURANCE_PRICE: Money = CHIP // 2  # for each chip of the bet
INSURANCE_ODDS = 2


@dataclass(frozen=True)
class BlackjackRules(BettingRules):
    """The dealer always peeks. Any two cards may be doubled, and split aces get one card each."""

    kind = "blackjack"
    offers = MappingProxyType({HAND: Offer.at(1)})

    decks: int = 6
    penetration: int = 75  # the percentage of the cards that is dealt before a shuffle
    hit_soft_17: bool = False
    double_after_split: bool = True
    surrender: bool = False
    natural: Money = CHIP * 3 // 2  # the profit on each chip

    def moves(self, hand: Hand, hands: int = 1, can_pay: bool = True) -> tuple[Move, ...]:
        """What a player with so many hands may do with this one. `can_pay` is for a second bet."""
        if hand.total >= 21 or hand.split_from == ACE:
            return ()
        moves: tuple[Move, ...] = ("hit", "stand")
        if len(hand.cards) == 2:
            if can_pay and (self.double_after_split or not hand.split_from):
                moves += ("double",)
            if can_pay and hand.is_pair and hands < MOST_HANDS:
                moves += ("split",)
            if self.surrender and not hand.split_from:
                moves += ("surrender",)
        return moves

    def dealer_hits(self, hand: Hand) -> bool:
        return hand.total < 17 or (self.hit_soft_17 and hand.total == 17 and hand.is_soft)

    def returns(self, hand: Hand, dealer: Hand) -> Money:
        """What each chip on a finished hand brings back, the chip included."""
        if dealer.is_natural:
            return CHIP if hand.is_natural else 0
        if hand.is_natural:
            return CHIP + self.natural
        return CHIP + CHIP * compare(hand.total, dealer.total)


def compare(total: int, dealers: int) -> int:
    """1 if the player's total wins, 0 for a push, -1 if it loses. A player who busts loses first."""
    if total > 21:
        return -1
    if dealers > 21 or total > dealers:
        return 1
    return 0 if total == dealers else -1


def read_natural(text: str) -> Money:
    """The profit on a chip at "3:2", "6/5" or "6 to 5". Raises ValueError."""
    if odds := re.fullmatch(r"\s*([1-9]\d?)\s*(?::|/|-|to)\s*([1-9]\d?)\s*", text):
        profit = Fraction(int(odds[1]), int(odds[2])) * CHIP
        if profit.denominator == 1 and CHIP <= profit <= 3 * CHIP:
            return int(profit)
    raise ValueError(f"A natural pays odds from 1:1 to 3:1, such as 3:2, 6:5 or 7:5, not '{text}'.")
