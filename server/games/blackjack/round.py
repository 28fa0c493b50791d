"""One player's round, as steps that each give a new round. The cards come from a `draw` that is handed in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from server.games.blackjack.cards import ACE, ONE_CARD, Card, Hand, half_of
from server.games.blackjack.rules import (
    INSURANCE_ODDS,
    INSURANCE_PRICE,
    SURRENDER_RETURNS,
    BlackjackRules,
    Move,
)
from server.games.casino.money import CHIP, Money
from server.games.errors import IllegalMove

Draw: TypeAlias = Callable[[], Card]

Finished: TypeAlias = tuple[tuple[Hand, int], ...]
"""Hands that wait for the dealer, each with the chips on it."""

INSURANCE_MOVES: tuple[Move, ...] = ("insure", "decline")


# Nothing changes a Deal or a Round. They are not frozen only because that makes them slow to build.
@dataclass(slots=True)
class Deal:
    """What is fixed once the first four cards are out."""

    rules: BlackjackRules
    draw: Draw
    bet: int
    upcard: Card
    dealer: Hand  # with the hole card, which the player must not be shown


@dataclass(slots=True)
class Round:
    deal: Deal
    cash: Money  # the player's, without what is on the table
    finished: Finished
    waiting: tuple[Hand, ...]  # the first is being played; the others are halves of a split pair
    moves: tuple[Move, ...]  # none when the round is ready to be settled


def start(rules: BlackjackRules, draw: Draw, bet: int, cash: Money, first: Card) -> Round:
    """Deal the rest: the upcard, the player's second card and the hole card. The bet is already paid for."""
    upcard = draw()
    hand = ONE_CARD[first].plus[draw()]
    deal = Deal(rules, draw, bet, upcard, ONE_CARD[upcard].plus[draw()])
    if upcard == ACE and cash >= bet * INSURANCE_PRICE:
        return Round(deal, cash, (), (hand,), INSURANCE_MOVES)
    return _peek(deal, cash, hand)


def step(before: Round, move: Move) -> Round:
    """Raises IllegalMove."""
    if move not in before.moves:
        raise IllegalMove("no_such_move", _refusal(before, move))
    deal, cash, finished, waiting = before.deal, before.cash, before.finished, before.waiting
    hand, bet = waiting[0], deal.bet
    match move:
        case "stand":
            return _next_turn(deal, cash, (*finished, (hand, bet)), waiting[1:])
        case "hit":
            return _next_turn(deal, cash, finished, (hand.plus[deal.draw()], *waiting[1:]))
        case "double":
            doubled = hand.plus[deal.draw()], 2 * bet
            return _next_turn(deal, cash - bet * CHIP, (*finished, doubled), waiting[1:])
        case "split":
            return _next_turn(deal, cash - bet * CHIP, finished, (half_of(hand), half_of(hand), *waiting[1:]))
        case "surrender":
            return Round(deal, cash + bet * SURRENDER_RETURNS, (), (), ())
        case "insure":
            premium = bet * INSURANCE_PRICE
            gain = premium * INSURANCE_ODDS if deal.dealer.is_natural else -premium
            return _peek(deal, cash + gain, hand)
        case "decline":
            return _peek(deal, cash, hand)


def settle(played: Round) -> Money:
    """The player's cash once the dealer has played. The dealer draws only if it can still matter."""
    deal, cash = played.deal, played.cash
    rules, dealer = deal.rules, deal.dealer
    for hand, chips in played.finished:
        if hand.total <= 21 and not hand.is_natural:
            while rules.dealer_hits(dealer):
                dealer = dealer.plus[deal.draw()]
        cash += chips * rules.returns(hand, dealer)
    return cash


def _peek(deal: Deal, cash: Money, hand: Hand) -> Round:
    if deal.dealer.is_natural:
        return Round(deal, cash, ((hand, deal.bet),), (), ())
    return _next_turn(deal, cash, (), (hand,))


def _next_turn(deal: Deal, cash: Money, finished: Finished, waiting: tuple[Hand, ...]) -> Round:
    """Go on to the first hand that has a choice. Half of a pair gets its second card when its turn comes."""
    while waiting:
        hand = waiting[0]
        if len(hand.cards) == 1:
            hand = hand.plus[deal.draw()]
            waiting = (hand, *waiting[1:])
        if moves := deal.rules.moves(hand, len(finished) + len(waiting), cash >= deal.bet * CHIP):
            return Round(deal, cash, finished, waiting, moves)
        finished, waiting = (*finished, (hand, deal.bet)), waiting[1:]
    return Round(deal, cash, finished, (), ())


def _refusal(before: Round, move: object) -> str:
    if not before.moves:
        return "The round is over."
    *others, last = map(repr, before.moves)
    return f"With {before.waiting[0]} you may {', '.join(others)} or {last}, not {move!r}."
