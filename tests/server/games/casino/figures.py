"""The published house edge of every bet."""

from fractions import Fraction

_PLAIN = {
    "pass": "7/495",
    "come": "7/495",
    "dont_pass": "3/220",
    "dont_come": "3/220",
    "buy": "1/21",
    "field": "1/18",
    "two": "5/36",
    "twelve": "5/36",
    "three": "1/9",
    "eleven": "1/9",
    "any_seven": "1/6",
    "any_craps": "1/9",
    "horn": "1/8",
}
_BY_NUMBER = {
    "place": ("1/15", "1/25", "1/66"),
    "lay": ("1/41", "1/31", "1/25"),
    "hardway": ("1/9", None, "1/11"),
}


def craps_edge(spot):
    if spot.bet.endswith("odds"):
        return 0
    return Fraction(_PLAIN.get(spot.bet) or _BY_NUMBER[spot.bet][3 - abs(7 - int(spot.number))])


def roulette_edge(spot, european, half_back):
    if not european:
        return Fraction(3, 38) if spot.bet == "five" else Fraction(1, 19)
    return Fraction(1, 74) if half_back and spot.number is None else Fraction(1, 37)


WHEELS = [(False, False), (True, False), (True, True)]
