"""A session as a Markov chain. A state's steps are found by setting the real objects to it, and playing."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from math import isclose
from typing import Any, NamedTuple, NoReturn

from server.games.casino.money import Money
from server.lab.sim.exact.freezer import Freezer
from server.lab.sim.exact.markov import Shares, Unsolvable
from server.lab.sim.model.events import RandomEvent
from server.lab.sim.model.player import Player
from server.lab.sim.model.simulator import ending

_MOST_MEMORIES = 4_000
_MOST_STATES = 50_000
_MOST_PLAYS = 120_000
_TOO_MANY = "it has too many states"
_CHECKED_STATES = 60
_KEPT_APART = ("cash", "rounds_to_go", "wagered", "bets_wanted", "session_tally", "rng")

Events = Sequence[RandomEvent[Any]]


class Looked(BaseException):
    """The player looked at something that the states leave out, so they must be drawn up anew with it."""

    def __init__(self, at: str) -> None:
        self.at = at


class Plenty:
    """Stands for the rounds to go, so that one state serves every round. It tells only that some are left."""

    def __gt__(self, other: object) -> bool:
        return other == 0 or self._look()

    def __isub__(self, one: int) -> "Plenty":  # type: ignore[misc]
        return self

    def _look(self, *anything: object) -> NoReturn:
        raise Looked("rounds_to_go")

    __hash__ = object.__hash__
    __eq__ = __ne__ = __lt__ = __le__ = __ge__ = __index__ = __int__ = __float__ = __neg__ = _look
    __add__ = __sub__ = __mul__ = __mod__ = __truediv__ = __floordiv__ = __pow__ = __format__ = _look
    __radd__ = __rsub__ = __rmul__ = __rmod__ = __rtruediv__ = __rfloordiv__ = __rpow__ = __and__ = _look


class _NoDraws:
    def __getattr__(self, name: str) -> NoReturn:
        raise Unsolvable("it draws at random")


_NO_DRAWS = _NoDraws()


class Playing(NamedTuple):
    memory: int  # all that the player, the table and the game hold, but for the next two
    cash: Money
    rounds_to_go: int | None  # None is plenty


class Over(NamedTuple):
    cash: Money
    ending: str


class Round(NamedTuple):
    """What is expected of one round from a state."""

    steps: Shares
    wagered: float = 0
    bets_wanted: float = 0
    tally: dict[Hashable, float] | None = None


class Chain:
    """`watched` names what the player is known to look at: `rounds_to_go`, or `last_result`."""

    def __init__(self, player: Player, watched: frozenset[str]) -> None:
        self.states: list[Playing | Over] = []
        self.rounds: dict[int, Round] = {}
        self._player, self._game = player, player.table.game
        self._remembers_result = "last_result" in watched
        self._sees_every_result = self._remembers_result or type(player).winners is not Player.winners
        self._numbers: dict[Playing | Over, int] = {}
        self._memories: list[tuple[Hashable, tuple[str, ...]]] = []
        self._memory_numbers: dict[Hashable, int] = {}
        self._groups: dict[Hashable, list[Events]] = {}
        self._plays = 0
        self._tally: Counter[Hashable] = Counter()
        self._freezer = Freezer((player, player.table, *self._game.fixtures()))
        vars(player)["rng"] = _NO_DRAWS
        if not self._remembers_result:
            player.__class__ = type(type(player).__name__, (type(player),), {"last_result": property(_look)})

    def number(self, state: Playing | Over) -> int:
        if state not in self._numbers:
            if len(self.states) == _MOST_STATES:
                raise Unsolvable(_TOO_MANY)
            self._numbers[state] = len(self.states)
            self.states.append(state)
        return self._numbers[state]

    def here(self) -> int:
        """The state that the objects are in."""
        player, game = self._player, self._game
        if not player.playing():
            return self.number(Over(player.cash, ending(player)))
        own = vars(player).copy()
        for name in _KEPT_APART:
            del own[name]
        last = game.event_factory.current if self._remembers_result else None
        memory = self._freezer.freeze((*own.values(), player.table.bets, game.state, last)), tuple(own)
        if (number := self._memory_numbers.setdefault(memory, len(self._memories))) == len(self._memories):
            if number == _MOST_MEMORIES:
                raise Unsolvable(_TOO_MANY)
            self._memories.append(memory)
        rounds = None if isinstance(player.rounds_to_go, Plenty) else player.rounds_to_go
        return self.number(Playing(number, player.cash, rounds))

    def out_of_rounds(self, number: int) -> int:
        """The same state, once the last round has been played."""
        if not isinstance(state := self.states[number], Playing):
            return number
        self._set(state._replace(rounds_to_go=0))
        return self.here()

    def steps(self, number: int) -> Shares:
        if number not in self.rounds:
            state = self.states[number]
            self.rounds[number] = (
                Round({}) if isinstance(state, Over) else self._play(state, self._sees_every_result)
            )
        return self.rounds[number].steps

    def check(self) -> None:
        """Play some states again, result by result. They differ if the player keeps anything elsewhere."""
        known = list(self.rounds.items())
        self._plays = 0
        for number, before in known[:: 1 + len(known) // _CHECKED_STATES]:
            if isinstance(state := self.states[number], Playing):
                again = self._play(state, every_result=True).steps
                if not all(isclose(chance, before.steps.get(target, 0)) for target, chance in again.items()):
                    raise Unsolvable("it draws at random, or remembers something outside its own attributes")

    def _set(self, state: Playing) -> None:
        player, table, game = self._player, self._player.table, self._game
        frozen, names = self._memories[state.memory]
        *own, table.bets, game.state, game.event_factory.current = self._freezer.thaw(frozen)
        table.total = sum(bet.amount for bet in table.bets)
        self._tally.clear()
        rounds = Plenty() if state.rounds_to_go is None else state.rounds_to_go
        apart = state.cash, rounds, 0, 0, self._tally, _NO_DRAWS
        player.__dict__ = dict(zip((*names, *_KEPT_APART), (*own, *apart), strict=True))

    def _play(self, state: Playing, every_result: bool) -> Round:
        """Results that do the same to the table are played as one. The bets, once down, say which."""
        player, game = self._player, self._game
        groups: list[Events] = []
        played = 0

        def draw() -> RandomEvent[Any]:
            groups[:] = groups or self._group(every_result)
            return groups[played][0]

        game.draw = draw
        steps: defaultdict[int, float] = defaultdict(float)
        tally: defaultdict[Hashable, float] = defaultdict(float)
        wagered = 0.0
        while played < (len(groups) or 1):
            self._set(state)
            game.cycle(player)
            chance = len(groups[played]) / len(game.event_factory.events)
            steps[self.here()] += chance
            wagered += chance * player.wagered
            for key, times in player.session_tally.items():
                tally[key] += chance * times
            played += 1
        self._plays += played
        if self._plays > _MOST_PLAYS:
            raise Unsolvable(_TOO_MANY)
        return Round(dict(steps), wagered, player.bets_wanted, dict(tally) or None)

    def _group(self, every_result: bool) -> list[Events]:
        game = self._game
        if every_result:
            return [[event] for event in game.event_factory.events]
        layout = game.state, *(bet.outcome.name for bet in game.table.bets)
        if layout not in self._groups:
            alike = defaultdict(list)
            for event in game.event_factory.events:
                alike[game.effect(event)].append(event)
            self._groups[layout] = list(alike.values())
        return self._groups[layout]


def _look(player: Player) -> NoReturn:
    raise Looked("last_result")
