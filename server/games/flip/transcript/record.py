"""A match as its rolls and moves, and the moments that follow from them."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from server.games.flip.dice import Player
from server.games.flip.rules import outcome, step
from server.games.flip.table import DiceTable, Move

Scores = tuple[int, int]


class GameRecord(Struct, frozen=True):
    opening: DiceTable  # its scores are ignored
    moves: tuple[Move, ...] = ()


class Transcript(Struct, frozen=True):
    names: tuple[str, str]
    target: int
    games: tuple[GameRecord, ...]  # the last may be unfinished
    winner: int | None = None
    reason: str | None = None  # points, resignation, time, absence, abandoned; None while under way


class Step(Struct, frozen=True):
    """A moment of a match, and the move that led to it. An opening has no seat and no move."""

    game: int  # counted from 1
    table: DiceTable
    seat: int | None = None
    move: Move | None = None


def steps(transcript: Transcript) -> Iterator[Step]:
    """Every moment of the match. A game's last table already counts that game's points."""
    scores = (0, 0)
    for number, game in enumerate(transcript.games, 1):
        table = _with_scores(game.opening, scores)
        yield Step(number, table)
        for move in game.moves:
            seat, table = table.to_act, step(table, move)
            scores = scores_after(table, scores)
            yield Step(number, _with_scores(table, scores), seat, move)


def _with_scores(table: DiceTable, scores: Scores) -> DiceTable:
    one, another = (Player(player.id, scores[player.id], player.dice) for player in table.players)
    return replace(table, players=(one, another))


def scores_after(table: DiceTable, scores: Scores) -> Scores:
    win = outcome(table)
    if win is None:
        return scores
    return (scores[0] + win.points, scores[1]) if win.seat == 0 else (scores[0], scores[1] + win.points)
