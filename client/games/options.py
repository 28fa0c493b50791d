"""Reads the words that describe a new room, such as `private target=20 clock=5+3`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from client.games import DEFAULT_KIND, GAMES, unknown_game
from client.games.base import Game
from protocol.codec import describe
from protocol.errors import CommandError
from protocol.games import OPTIONS
from protocol.requests import Create, QuickMatch
from protocol.state import State


@dataclass(frozen=True)
class Wish:
    """A game, and only those options that were asked for."""

    game: Game
    private: bool
    options: dict[str, Any]

    def create(self) -> Create:
        return Create.model_validate({**self._fields(), "private": self.private})

    def quick_match(self) -> QuickMatch:
        return QuickMatch.model_validate(self._fields())

    def is_met_by(self, state: State) -> bool:
        agrees = all(state.options.get(name) == value for name, value in self.options.items())
        return agrees and (state.kind, state.private) == (self.game.kind, self.private)

    def resumes(self, state: State) -> bool:
        """A match in play comes before any wish. A seat at a table gives way to a wish for another table."""
        is_particular = not self.game.is_duel and (self.private or bool(self.options))
        return self.is_met_by(state) if is_particular else state.kind == self.game.kind

    def _fields(self) -> dict[str, Any]:
        return {"game": self.game.kind, "options": self.options or None}


def game_named(kind: str) -> Game:
    if kind.lower() not in GAMES:
        raise CommandError(unknown_game(kind))
    return GAMES[kind.lower()]


def read_wish(words: str | Sequence[str]) -> Wish:
    text = (words if isinstance(words, str) else " ".join(words)).lower().replace("=", " ")
    left = re.sub(r"\s*\+\s*", "+", text).split()
    game = GAMES[next((word for word in left if word in GAMES), DEFAULT_KIND)]
    private = "private" in left
    left = [word for word in left if word not in (game.kind, "private", "public")]
    known = {option.name: option for option in game.options}
    options: dict[str, Any] = {}
    for name, value in zip(left[::2], [*left[1::2], ""], strict=False):
        if name not in known:
            raise CommandError(f"{game.title} has no option {name}. It has {examples(game)}.")
        try:
            options.update(known[name].read(value))
        except ValueError:
            raise CommandError(f"Write {name} like this: {name}={known[name].example}.") from None
    try:
        OPTIONS[game.kind].model_validate(options)
    except ValidationError as error:
        raise CommandError(describe(error.errors()[0])) from None
    return Wish(game, private or "bot" in options, options)


def examples(game: Game) -> str:
    return " ".join(f"{option.name}={option.example}" for option in game.options)
