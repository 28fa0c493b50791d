"""The games that flip-sim plays."""

from server.lab.sim.blackjack.kind import Blackjack
from server.lab.sim.craps.kind import Craps
from server.lab.sim.game_kind import GameKind
from server.lab.sim.roulette.kind import Roulette

GAMES: dict[str, GameKind] = {kind.name: kind for kind in (Roulette(), Craps(), Blackjack())}
