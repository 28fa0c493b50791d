"""Advice during a game: a hint, and a tutor's warning. Whatever they claim has been proved."""

from random import Random

from msgspec import Struct

from server.games.flip.rules import judge, legal_moves, outcome, step
from server.games.flip.table import Flip, Move, Play, Table
from server.lab.bots import choose_move
from server.lab.solver.values import SOLVER, is_solvable


class Hint(Struct, frozen=True):
    move: Move
    why: str
    value: int | None  # for the mover; None with too many dice to solve


def hint(table: Table) -> Hint:
    """The best move and a sentence that says why. Raises Unsolvable if the game is over."""
    if not is_solvable(table):
        move = choose_move("hard", table, Random(0))
        doubt = "it looks best a few turns ahead, though there are too many dice to be sure"
        return Hint(move, f"{_effect(table, move)}, and {doubt}.", None)
    move, value = SOLVER.best_move(table), SOLVER.value(table)
    return Hint(
        move, f"{_effect(table, move)}{';' if value < 0 else ', and'} {_verdict(table, move, value)}.", value
    )


def tutor_warning(table: Table, move: Move) -> str | None:
    """A sentence if the move turns a win into a loss. It keeps the winning move to itself."""
    move = judge(table, move)
    if not is_solvable(table) or SOLVER.value_of(table, move) > 0 or SOLVER.value(table) < 0:
        return None
    return (
        f"You can win this game with {_points(SOLVER.value(table))}, "
        f"but after {move} your opponent can win it with {_points(-SOLVER.value_of(table, move))}."
    )


def _effect(table: Table, move: Move) -> str:
    if isinstance(move, Flip):
        return f"It turns your {move.face} into a {7 - move.face}"
    if isinstance(move, Play):
        return _effect_of_play(table, move)
    if not move.faces:
        return "It leaves the middle as it is"
    kept = table.mover.dice.count() + len(move.faces)
    return "It keeps you in the game with one die" if kept == 1 else f"It brings your hand to {kept} dice"


def _effect_of_play(table: Table, move: Play) -> str:
    after = step(table, move)
    if outcome(after):
        return "It takes their last die with no change to be had"
    takes = (step(after, take) for take in legal_moves(after) if after.played)
    most = max((after.middle.total() - taken.middle.total() for taken in takes), default=0)
    cost = f"at most {most} in change" if most else "no change"
    unlocks = " unlocks your dice and" if any(die.locked for die in table.mover.dice) else ""
    return f"It{unlocks} gives them {cost} for their {move.face}"


def _verdict(table: Table, move: Move, value: int) -> str:
    if value > 0 and outcome(step(table, move)):
        return f"you win with {_points(value)}"
    others = [other for other in legal_moves(table) if other != move]
    if value < 0:
        if not others:
            return f"it is your only move, and loses to best play by {_points(-value)}"
        return f"every move loses to best play, but this one holds them to {_points(-value)}"
    promise = f"at least {_points(value)} whatever they do"
    if not any(SOLVER.value_of(table, other) > 0 for other in others):
        return f"it is the only move that wins: you can score {promise}"
    return f"no move wins by more: you can score {promise}"


def _points(count: int) -> str:
    return "1 point" if count == 1 else f"{count} points"
