"""Where each die lies. A snapshot sorts the dice, but on a table they stay put until they are moved."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from protocol.flip import FlipGame

ROWS = "hand 0", "hand 1", "middle"
_LEAST_PLACES = 7  # as many of the largest dice as 80 columns hold


class Lying(NamedTuple):
    face: int
    locked: bool = False
    mark: str = ""  # what the last move did to it


Layout = dict[str, list[Lying | None]]


def dice_in(layout: Layout, row: str) -> Iterator[tuple[str, int, Lying]]:
    """Each die's key as a target, its place, and the die."""
    taken = [(place, die) for place, die in enumerate(layout[row]) if die]
    return ((f"{row} {number}", place, die) for number, (place, die) in enumerate(taken))


def lay_out(game: FlipGame, before: Layout | None = None, chosen: Collection[str] = ()) -> Layout:
    """Of dice that are alike, the `chosen` ones are those that moved."""
    hands = [[Lying(die.face, die.locked) for die in hand] for hand in game.hands]
    rows = dict(zip(ROWS, [*hands, [Lying(face) for face in game.middle]], strict=True))
    if before is None or game.last is None:
        return {row: _centred(dice) for row, dice in rows.items()}
    mark = {"flip": "flipped", "play": "played"}.get(game.last.move.kind, "taken")
    return {row: _moved(before, row, dice, chosen, mark) for row, dice in rows.items()}


def _centred(dice: list[Lying]) -> list[Lying | None]:
    spare = max(0, _LEAST_PLACES - len(dice))
    return [*[None] * (spare // 2), *dice, *[None] * (spare - spare // 2)]


def _moved(
    before: Layout, row: str, dice: list[Lying], chosen: Collection[str], mark: str
) -> list[Lying | None]:
    places: list[Lying | None] = [None] * len(before[row])
    old = sorted(dice_in(before, row), key=lambda one: one[0] in chosen)
    for may_unlock in (False, True):
        for _, place, was in old:
            die = Lying(was.face, was.locked and not may_unlock)
            if places[place] is None and die in dice:
                places[place] = dice.pop(dice.index(die))
    vacated = [place for _, place, _ in old if places[place] is None]
    for die in dice:
        places += [None] * (None not in places)
        free = [place for place, other in enumerate(places) if other is None]
        nearest = min(free, key=lambda place: (place not in vacated, abs(2 * place + 1 - len(places))))
        places[nearest] = die._replace(mark=mark)
    return places
