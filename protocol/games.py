"""The games that the wire knows. A new game lists its options, moves, snapshot and any guide here."""

from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, Tag

from protocol.base import Lenient, Strict, Word, other_than
from protocol.casino import (
    BetMove,
    CallMove,
    CrapsGame,
    CrapsOptions,
    MaxOddsMove,
    PressMove,
    RebuyMove,
    RemoveMove,
    RepeatMove,
    RouletteGame,
    RouletteOptions,
    SpreadMove,
    TableGuide,
)
from protocol.flip import FlipGame, FlipMove, FlipOptions, PlayMove, ReadyMove, TakeMove

Kind = Literal["flip", "roulette", "craps"]
Options = FlipOptions | RouletteOptions | CrapsOptions
OPTIONS: dict[str, type[Strict]] = {"flip": FlipOptions, "roulette": RouletteOptions, "craps": CrapsOptions}
Move = Annotated[
    FlipMove
    | PlayMove
    | TakeMove
    | ReadyMove
    | BetMove
    | RemoveMove
    | RepeatMove
    | RebuyMove
    | PressMove
    | MaxOddsMove
    | SpreadMove
    | CallMove,
    Field(discriminator="kind"),
]
GameGuide = TableGuide


class UnknownGame(Lenient):
    """A game from a later version."""

    kind: Word = other_than(list(OPTIONS))


def _kind_of(game: Any) -> str:
    kind = game.get("kind") if isinstance(game, dict) else getattr(game, "kind", None)
    return kind if isinstance(kind, str) and kind in OPTIONS else "unknown"


Game = Annotated[
    Annotated[FlipGame, Tag("flip")]
    | Annotated[RouletteGame, Tag("roulette")]
    | Annotated[CrapsGame, Tag("craps")]
    | Annotated[UnknownGame, Tag("unknown")],
    Discriminator(_kind_of),
]
