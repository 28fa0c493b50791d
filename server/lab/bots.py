"""The bots. The weaker ones err as people do: they overlook moves, and stop looking before the game ends."""

from random import Random

from server.games.flip.rules import legal_moves, step
from server.games.flip.table import Move, Table
from server.lab.solver.pieces import MOST_PACKED_DICE, SUPPLIES, Hand, Middle, pack
from server.lab.solver.values import MOST_DICE, SOLVER, require_moves

LEVELS = ("easy", "medium", "hard", "perfect")
_MOVES_EASY_NOTICES = 2
_TURNS_AFTER_ITS_OWN = {"medium": 1, "hard": 4}
_WON = 1000


def needs_solver(level: str) -> bool:
    if level not in LEVELS:
        raise ValueError(f"there is no level {level!r}: choose from {', '.join(LEVELS)}")
    return level == "perfect"


def most_dice(level: str) -> int:
    """The most dice each with which this level plays."""
    return MOST_DICE if needs_solver(level) else MOST_PACKED_DICE // 2


def choose_move(level: str, table: Table, rng: Random) -> Move:
    """The same level, table and generator give the same move. Raises Unsolvable."""
    if needs_solver(level):
        return SOLVER.best_move(table)
    moves = list(require_moves(table))
    rng.shuffle(moves)
    if level == "easy":
        return max(moves[:_MOVES_EASY_NOTICES], key=lambda move: _at_a_glance(table, move))
    return max(moves, key=lambda move: _prospect(table, move, _TURNS_AFTER_ITS_OWN[level]))


def _lead(mover: Hand, other: Hand) -> int:
    return mover.worth - other.worth


def _at_a_glance(table: Table, move: Move) -> int:
    """How the hands compare straight after the move, with no thought for the change that it gives."""
    after = step(table, move)
    mover, other, _ = pack(after)
    return _lead(mover, other) if after.to_act == table.to_act else _lead(other, mover)


def _prospect(table: Table, move: Move, turns: int) -> int:
    """The mover's lead once the move, any change for it and some further turns have been played."""
    after = step(table, move)
    if after.played is not None:
        return -max(_prospect(after, take, turns) for take in legal_moves(after))
    prospect = _look_ahead(*pack(after), turns, -2 * _WON, 2 * _WON)
    return prospect if after.to_act == table.to_act else -prospect


def _look_ahead(mover: Hand, other: Hand, middle: Middle, turns: int, floor: int, ceiling: int) -> int:
    """Alpha-beta search, exact between the floor and the ceiling."""
    if not mover.size:
        return -_WON - other.pips
    if turns == 0:
        return _lead(mover, other)
    for hands, replies in other.plays[SUPPLIES[middle]]:
        worst = ceiling
        for change, shift in replies:
            theirs = _look_ahead(hands[change], mover.unlocked, middle + shift, turns - 1, -worst, -floor)
            worst = min(worst, -theirs)
            if worst <= floor:
                break
        floor = max(floor, worst)
        if floor >= ceiling:
            return floor
    for hand in mover.flips():
        floor = max(floor, -_look_ahead(other, hand, middle, turns - 1, -ceiling, -floor))
        if floor >= ceiling:
            break
    return floor
