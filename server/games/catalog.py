"""The games that a room can play, by kind."""

from typing import Any

from server.games.base import Game, MatchGame
from server.games.craps.live import LiveCraps
from server.games.flip.live import LiveFlip
from server.games.roulette.live import LiveRoulette

_ALL: tuple[Game[Any], ...] = LiveFlip(), LiveRoulette(), LiveCraps()
GAMES = {game.kind: game for game in _ALL}
MATCH_GAMES = {game.kind: game for game in _ALL if isinstance(game, MatchGame)}
