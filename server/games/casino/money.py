"""Exact money. Amounts bet are whole chips; everything else is counted in 1/120ths of a chip."""

from fractions import Fraction
from typing import TypeAlias

Money: TypeAlias = int
Chips: TypeAlias = int | Fraction

CHIP: Money = 120  # the least number that makes every payout and every fee whole


def to_money(chips: Chips) -> Money:
    money, rest = divmod(chips * CHIP, 1)
    if rest:
        raise ValueError(f"{chips} is not a whole number of 1/{CHIP}ths of a chip.")
    return money


def to_chips(money: Money) -> Chips:
    return Fraction(money, CHIP) if money % CHIP else money // CHIP


def to_number(money: Money) -> int | float:
    """Chips as JSON carries them."""
    return money / CHIP if money % CHIP else money // CHIP


def round_down(money: Money) -> Money:
    return money - money % CHIP


def round_to_nearest(money: Money) -> Money:
    """Half a chip goes up."""
    return round_down(money + CHIP // 2)


def spell(money: Money) -> str:
    """Chips as people read them: 1,000 or 11.67."""
    return f"{money / CHIP:,.2f}" if money % CHIP else f"{money // CHIP:,}"
