"""Basic strategy by totals, and the house edge that it leaves, both worked out from the rules."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import Literal, NamedTuple, TypeAlias

from server.games.blackjack.cards import ACE, CARDS, DECK, TEN, Card, Hand, half_of, hand_of
from server.games.blackjack.chances import Chances
from server.games.blackjack.rules import MOST_HANDS, SURRENDER_RETURNS, BlackjackRules, Move
from server.games.casino.money import CHIP


class Row(NamedTuple):
    """Hands that are played alike. A pair's number is its card, and any other hand's is its total."""

    kind: Literal["hard", "soft", "pair"]
    number: int


ROWS = (
    *(Row("hard", total) for total in range(5, 21)),
    *(Row("soft", total) for total in range(13, 21)),
    *(Row("pair", card) for card in CARDS),
)

Chart: TypeAlias = Mapping[Card, Mapping[Row, tuple[Move, ...]]]
"""For each upcard and row, the moves from best to worst."""


class Analysis(NamedTuple):
    chart: Chart
    edge: float  # the mean loss on an initial bet of 1, in the first round after a shuffle


@cache
def row_of(hand: Hand) -> Row:
    if hand.is_pair:
        return Row("pair", hand.cards[0])
    return Row("soft" if hand.is_soft else "hard", hand.total)


def best_of(ranked: tuple[Move, ...], allowed: tuple[Move, ...]) -> Move:
    for move in ranked:
        if move in allowed:
            return move
    return "stand"


def analyse(rules: BlackjackRules) -> Analysis:
    # Neither the cut card nor what a natural pays changes a move, so such tables share the work.
    chart, gain, naturals = _work_out(replace(rules, penetration=0, natural=0))
    return Analysis(chart, -gain - naturals * rules.natural / CHIP)


@lru_cache(32)
def _work_out(rules: BlackjackRules) -> tuple[Chart, float, float]:
    """The chart, the mean gain of all the hands but naturals, and the chance of a natural that wins."""
    chart, gain, naturals = {}, 0.0, 0.0
    for upcard in CARDS:
        column, chance = _Column(rules, upcard), DECK.count(upcard) / len(DECK)
        chart[upcard] = {row: column.ranking(row) for row in ROWS}
        gain += chance * column.gain()
        naturals += chance * column.winning_natural()
    return chart, gain, naturals


class _Column:
    """The play against one upcard. A row is ranked by its two-card hands, played on as the later rows say."""

    def __init__(self, rules: BlackjackRules, upcard: Card) -> None:
        self.rules = rules
        self.chances = Chances(rules, upcard)
        self.openings: dict[Hand, float] = {}
        for hand, chance in self._draws(hand_of()):
            for opening, second in self._draws(hand):
                self.openings[opening] = self.openings.get(opening, 0) + chance * second
        self.ranking = cache(self._ranking)
        self.worth = cache(self._worth)
        self.worth_of_move = cache(self._worth_of_move)

    def gain(self) -> float:
        return sum(
            chance * (self.worth(hand, 1) - (1 - self.chances.of_no_natural(hand.cards)))
            for hand, chance in self.openings.items()
            if not hand.is_natural
        )

    def winning_natural(self) -> float:
        natural = hand_of(ACE, TEN)
        return self.openings[natural] * self.chances.of_no_natural(natural.cards)

    def _ranking(self, row: Row) -> tuple[Move, ...]:
        # Hard 20 has no two-card hand but a pair.
        hands = [hand for hand in self.openings if row_of(hand) == row] or [hand_of(10, 10)]
        moves = [move for move in self.rules.moves(hands[0]) if move != "split" or row.kind == "pair"]
        worths = {
            move: sum(self.openings[hand] * self.worth_of_move(hand, move) for hand in hands)
            for move in moves
        }
        return tuple(sorted(moves, key=worths.__getitem__, reverse=True))

    def _worth(self, hand: Hand, hands: int) -> float:
        """Of a hand that is played by the chart, by a player who has so many."""
        if not (allowed := self.rules.moves(hand, hands)):
            return self.chances.standing(hand.total, _gone(hand))
        if hand.is_pair and hand.split_from:  # its own row is the one being ranked
            return max(self.worth_of_move(hand, move) for move in allowed)
        return self.worth_of_move(hand, best_of(self.ranking(row_of(hand)), allowed))

    def _worth_of_move(self, hand: Hand, move: Move) -> float:
        match move:
            case "hit":
                return sum([chance * self.worth(after, MOST_HANDS) for after, chance in self._draws(hand)])
            case "double":
                return 2 * sum(
                    chance * self.worth_of_move(after, "stand") for after, chance in self._draws(hand)
                )
            case "split":
                return self._splitting(hand)
            case "surrender":
                return (SURRENDER_RETURNS / CHIP - 1) * self.chances.of_no_natural(hand.cards)
            case _:
                return self.chances.standing(hand.total, _gone(hand))

    def _splitting(self, pair: Hand) -> float:
        """Of splitting, and splitting again whenever that is allowed."""
        half, card = half_of(pair), pair.cards[0]
        paired = half.plus[card]
        others = [(after, chance) for after, chance in self._draws(half) if after is not paired]
        unpaired = sum(chance * self.worth(after, MOST_HANDS) for after, chance in others)
        unpaired /= sum(chance for _, chance in others)

        def rest(waiting: int, hands: int) -> float:
            if not waiting:
                return 0
            after = rest(waiting - 1, hands)
            if "split" in self.rules.moves(paired, hands):
                again = rest(waiting + 1, hands + 1)
            else:
                again = self.worth(paired, MOST_HANDS) + after
            chance = self.chances.of_next((card,) * hands).get(card, 0)
            return chance * again + (1 - chance) * (unpaired + after)

        return rest(2, 2)

    def _draws(self, hand: Hand) -> Iterator[tuple[Hand, float]]:
        for card, chance in self.chances.of_next(_gone(hand)).items():
            yield hand.plus[card], chance


def _gone(hand: Hand) -> tuple[Card, ...]:
    """The cards that the player knows to be out, beside the upcard."""
    return (*hand.cards, hand.split_from) if hand.split_from else hand.cards
