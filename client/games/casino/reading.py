"""Finds the bet that a player means among those of the guide. Each function raises ValueError."""

import re
from collections.abc import Mapping
from contextlib import suppress

from client.games.casino.table import SeenTable
from protocol.bet_names import read_amount, read_bet, read_wager
from protocol.casino import BetMove, Spot

Nicknames = Mapping[str, str]  # what a layout calls a bet, and its name

_AMOUNT_FIRST = re.compile(r"([$€£]?[\d,.]+[$€£]?)\s+(?:chips?\s+)?(?:on\s+|(?=[^\W\d]))(.+)")
_LAST_AMOUNT = re.compile(r"[$€£]?\s*[\d,.]+\s*[$€£]?$")
_JOINED_NUMBERS = re.compile(r"\d+(-\d+)+")


def read_move(table: SeenTable, nicknames: Nicknames, text: str) -> BetMove:
    """`red 5`, `5 on red`, or just `red` for the chip in hand."""
    if amount_first := _AMOUNT_FIRST.fullmatch(text):
        name, amount = amount_first[2], read_amount(amount_first[1])
    elif _is_a_whole_name(table, nicknames, text):
        name, amount = text, table.chip
    else:
        name, amount = _LAST_AMOUNT.sub("", text), read_wager(text)[2]
    spot = read_spot(table, nicknames, name)
    return BetMove(bet=spot.bet, number=spot.number, amount=amount)


def read_spot(table: SeenTable, nicknames: Nicknames, text: str) -> Spot:
    """Some of a bet's numbers will do, as in `street 7`, if no other of that name has them."""
    spot = _as_typed(table, nicknames, text)
    typed = set((spot.number or "").split("-"))
    alike = (offer for offer in table.offers.values() if offer.bet == spot.bet and offer.number)
    fitting = [offer for offer in alike if typed.issubset(str(offer.number).split("-"))]
    return fitting[0] if len(fitting) == 1 else spot


def _as_typed(table: SeenTable, nicknames: Nicknames, text: str) -> Spot:
    """Numbers alone, as in `1-2-4-5`, mean the bet that has them."""
    text = nicknames.get(" ".join(text.lower().split()), text)
    bet, number = read_bet(text)
    spot = Spot(bet=bet, number=number)
    if _has_letters(text) or spot.name in table.offers:
        return spot
    having = [offer for offer in table.offers.values() if offer.number == number]
    if not having:
        raise ValueError(f"No bet lies on {number}. Type odds for the list.")
    if len(having) > 1:
        open_now = (offer.name for offer in having if offer.name not in table.choices.closed)
        raise ValueError(f"Say which bet on {number}: {', '.join(open_now)}.")
    return having[0]


def _is_a_whole_name(table: SeenTable, nicknames: Nicknames, text: str) -> bool:
    """Of loose numbers, as in `1 2`, the last is always an amount."""
    if _has_letters(text) or _JOINED_NUMBERS.fullmatch(text):
        with suppress(ValueError):
            return _as_typed(table, nicknames, text).name in table.offers
    return False


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))
