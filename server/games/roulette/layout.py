"""The Roulette layout: its pockets and their colours, and what each bet covers and pays."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from server.games.casino.bets import Spot

Pocket: TypeAlias = str

NUMBERS = range(1, 37)
REDS = (1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36)
EUROPEAN_POCKETS = ("0", *map(str, NUMBERS))
AMERICAN_POCKETS = (*EUROPEAN_POCKETS, "00")

_EVEN_MONEY: dict[str, Iterable[int]] = {
    "red": REDS,
    "black": [number for number in NUMBERS if number not in REDS],
    "even": range(2, 37, 2),
    "odd": range(1, 37, 2),
    "low": range(1, 19),
    "high": range(19, 37),
}
ODDS = {
    "straight": 35,
    "split": 17,
    "street": 11,
    "corner": 8,
    "five": 6,
    "line": 5,
    "dozen": 2,
    "column": 2,
} | dict.fromkeys(_EVEN_MONEY, 1)


def _inside(bet: str, *numbers: int) -> tuple[Spot, Iterable[int]]:
    return Spot(bet, "-".join(map(str, numbers))), numbers


def _covers() -> Iterator[tuple[Spot, Iterable[int | str]]]:
    yield from ((Spot("straight", pocket), [pocket]) for pocket in ("0", "00", *map(str, NUMBERS)))
    for n in NUMBERS:
        if n % 3:
            yield _inside("split", n, n + 1)
        if n + 3 in NUMBERS:
            yield _inside("split", n, n + 3)
    yield from (_inside("street", n, n + 1, n + 2) for n in range(1, 35, 3))
    yield from (_inside("corner", n, n + 1, n + 3, n + 4) for n in range(1, 33) if n % 3)
    yield Spot("five"), ("0", "00", 1, 2, 3)
    yield from (_inside("line", *range(n, n + 6)) for n in range(1, 32, 3))
    yield from ((Spot("dozen", str(n)), range(12 * n - 11, 12 * n + 1)) for n in (1, 2, 3))
    yield from ((Spot("column", str(n)), range(n, 37, 3)) for n in (1, 2, 3))
    yield from ((Spot(bet), numbers) for bet, numbers in _EVEN_MONEY.items())


def _on_a_zero(*bets: str) -> list[Spot]:
    return [Spot(*bet.split()) for bet in bets]


EUROPEAN_ZERO_BETS = _on_a_zero(
    "split 0-1", "split 0-2", "split 0-3", "street 0-1-2", "street 0-2-3", "corner 0-1-2-3"
)
AMERICAN_ZERO_BETS = _on_a_zero(
    *("split 0-1", "split 0-2", "split 00-2", "split 00-3", "split 0-00"),
    *("street 0-1-2", "street 0-00-2", "street 00-2-3"),
)
_USUAL = {spot: frozenset(map(str, pockets)) for spot, pockets in _covers()}
USUAL_BETS = tuple(_USUAL)
COVERS: dict[Spot, frozenset[Pocket]] = _USUAL | {
    spot: frozenset(str(spot.number).split("-")) for spot in EUROPEAN_ZERO_BETS + AMERICAN_ZERO_BETS
}


def colour(pocket: Pocket) -> str:
    return next((name for name in ("red", "black") if pocket in COVERS[Spot(name)]), "green")
