"""Tables as the boards that clients draw, which are those of a live room."""

from collections.abc import Iterable

import msgspec

from protocol.flip import FlipGame, ListedMove
from protocol.limits import DEFAULT_DICE, DEFAULT_TARGET
from protocol.study import Frame
from server.games.flip.live import LiveFlip
from server.games.flip.match import LastMove, Match
from server.games.flip.notation import write_position
from server.games.flip.rules import judge, outcome, step
from server.games.flip.table import Move, Table
from server.games.flip.transcript import Step
from server.lab.solver.values import SOLVER, is_quick
from server.lab.study.words import Sides, caption


def listed(move: Move) -> ListedMove:
    return ListedMove.model_validate(msgspec.to_builtins(move))


def value_for_seat_0(table: Table) -> int:
    return -SOLVER.value(table) if table.to_act else SOLVER.value(table)


def board(
    table: Table, last: LastMove | None = None, number: int = 1, target: int = DEFAULT_TARGET
) -> FlipGame:
    match = Match(target, DEFAULT_DICE, table, "under_way", number, last)
    if win := outcome(table):
        match = msgspec.structs.replace(match, stage="game_over", winner=win.seat, points=win.points)
    return FlipGame.model_validate_json(msgspec.json.encode(LiveFlip().view(match)))


def frame(moment: Step, sides: Sides, target: int = DEFAULT_TARGET, *, valued: bool = True) -> Frame:
    table, last = moment.table, None
    if moment.seat is None or moment.move is None:
        text = f"Game {moment.game}: {sides[table.to_act].name} has the lower total, and starts."
    else:
        last, text = LastMove(moment.seat, moment.move), caption(moment.seat, moment.move, table, sides)
    return Frame(
        position=write_position(table),
        game=board(table, last, moment.game, target),
        caption=text,
        value=value_for_seat_0(table) if valued and is_quick(table) else None,
    )


def line(
    table: Table, moves: Iterable[Move], sides: Sides, target: int = DEFAULT_TARGET, *, valued: bool = True
) -> list[Frame]:
    """A frame for each of the moves, made one after another."""
    frames = []
    for move in moves:
        after = step(table, move)
        frames.append(frame(Step(1, after, table.to_act, judge(table, move)), sides, target, valued=valued))
        table = after
    return frames
