"""The Craps layout: every bet, what it pays and what it costs."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from typing import TypeAlias, TypeVar

from server.games.casino.bets import Offer, Spot, spell_odds
from server.games.casino.money import Chips, Money, to_money

Faces: TypeAlias = tuple[int, int]
Figure = TypeVar("Figure")

THROWS: tuple[Faces, ...] = tuple(product(range(1, 7), range(1, 7)))
POINTS = (4, 5, 6, 8, 9, 10)


def by_point(four_ten: Figure, five_nine: Figure, six_eight: Figure) -> dict[int, Figure]:
    return dict(zip(POINTS, (four_ten, five_nine, six_eight, six_eight, five_nine, four_ten), strict=True))


_TAKEN = by_point(Fraction(2), Fraction(3, 2), Fraction(6, 5))
_LAID = {number: 1 / odds for number, odds in _TAKEN.items()}

NUMBER_ODDS: dict[str, Mapping[int, Fraction]] = {
    "pass_odds": _TAKEN,
    "dont_pass_odds": _LAID,
    "come_odds": _TAKEN,
    "dont_come_odds": _LAID,
    "place": by_point(Fraction(9, 5), Fraction(7, 5), Fraction(7, 6)),
    "buy": _TAKEN,
    "lay": _LAID,
    "hardway": {4: Fraction(7), 6: Fraction(9), 8: Fraction(9), 10: Fraction(7)},
}
LINE_BETS = ("pass", "dont_pass")
COME_BETS = ("come", "dont_come")
LINE_ODDS = ("pass_odds", "dont_pass_odds")
ODDS_BEHIND = {f"{bet}_odds": bet for bet in LINE_BETS + COME_BETS}
WITH_THE_SEVEN = {"dont_pass", "dont_come", "dont_pass_odds", "dont_come_odds", "lay"}
RESTING_ON_COME_OUT = {"place", "buy", "come_odds"}
WITH_COMMISSION = {"buy", "lay"}
STAYING_UP = {"place", "buy", "hardway"}  # after a win, in a casino
CALLED_OFF = {"place", "buy"}
SPREADS = {"inside": (5, 6, 8, 9), "across": POINTS}


def commission(odds: Chips) -> Money:
    """The fee for each chip: 5% of the amount of a Buy, and of the possible profit of a Lay."""
    return to_money(Fraction(min(odds, 1), 20))


def one_roll_odds(triple_field: bool) -> dict[str, Mapping[int, Chips]]:
    """For each bet that one throw decides, the odds on each total that wins it."""
    return {
        "field": dict.fromkeys((3, 4, 9, 10, 11), 1) | {2: 2, 12: 3 if triple_field else 2},
        "two": {2: 30},
        "three": {3: 15},
        "eleven": {11: 15},
        "twelve": {12: 30},
        "any_seven": {7: 4},
        "any_craps": {2: 7, 3: 7, 12: 7},
        "horn": {3: 3, 11: 3, 2: Fraction(27, 4), 12: Fraction(27, 4)},
    }


def offers(one_roll: Mapping[str, Mapping[int, Chips]]) -> dict[Spot, Offer]:
    found = {Spot(bet): Offer.at(1) for bet in LINE_BETS + COME_BETS}
    for bet, by_number in NUMBER_ODDS.items():
        if bet in LINE_ODDS:
            found[Spot(bet)] = _varying(by_number)
            continue
        for number, odds in by_number.items():
            fee = commission(odds) if bet in WITH_COMMISSION else 0
            found[Spot(bet, str(number))] = Offer(odds, spell_odds(odds), fee)
    return found | {Spot(bet): _varying(by_total) for bet, by_total in one_roll.items()}


def _varying(by_total: Mapping[int, Chips]) -> Offer:
    totals: dict[Chips, list[str]] = {}
    for total, odds in by_total.items():
        totals.setdefault(odds, []).append(str(total))
    if len(totals) == 1:
        return Offer.at(*totals)
    parts = (spell_odds(odds) + ("" if odds == 1 else f" on {'/'.join(on)}") for odds, on in totals.items())
    return Offer(None, ", ".join(parts))
