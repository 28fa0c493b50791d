"""How much may be bet. Limits are inclusive: for the sum of a player's bets, or in a casino for each."""

from server.games.casino.bets import InvalidBet, Spot
from server.games.casino.money import Money, spell

DEFAULT_MINIMUM = 1
DEFAULT_MAXIMUM = 100


def check_amount(amount: object) -> None:
    if type(amount) is not int or amount < 1:
        raise InvalidBet(f"A bet is a whole number of chips, 1 or more, not {amount!r}.")


def check_total(on_table: int, maximum: int) -> None:
    """`on_table` includes the bet that is being made."""
    if on_table > maximum:
        raise InvalidBet(
            f"The table maximum is {maximum:,} for all your bets together; this one would make {on_table:,}."
        )


def check_each(spot: Spot, on_spot: int, minimum: int, maximum: int) -> None:
    """`on_spot` includes the bet that is being made."""
    if not minimum <= on_spot <= maximum:
        limit = f"minimum is {minimum:,}" if on_spot < minimum else f"maximum is {maximum:,}"
        raise InvalidBet(f"The table {limit} for each bet; this would make {on_spot:,} on {spot.title}.")


def check_cash(price: Money, cash: Money) -> None:
    if price > cash:
        raise InvalidBet(f"Not enough chips: this bet costs {spell(price)}, and you have {spell(cash)}.")


def check_minimum(on_table: int, minimum: int) -> None:
    """Asked when betting closes, in a round that added a bet."""
    if 0 < on_table < minimum:
        raise InvalidBet(
            f"The table minimum is {minimum:,} for all your bets together; they make {on_table:,}."
        )
