"""Loads a system from the user's own file, and says where in it something went wrong."""

import sys
import traceback
from collections.abc import Callable
from functools import cache
from inspect import isabstract
from pathlib import Path
from types import ModuleType

from protocol.errors import CommandError
from server.games.errors import IllegalMove
from server.lab.sim.model.bets import Bet
from server.lab.sim.model.player import Player

_LONGEST_CAUSE = 400
_loaded: set[str] = set()


def is_file(name: str) -> bool:
    return name.lower().endswith(".py") or ".py:" in name.lower()


def load(name: str, *bases: type) -> type:
    """The class that FILE.py:CLASS names. CLASS may be left out if there is one. Raises CommandError."""
    file, _, wanted = (name, "", "") if name.lower().endswith(".py") else name.rpartition(":")
    module = _import(file)
    systems = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, bases) and not value.__module__.startswith("server.")
    }
    if not systems:
        raise CommandError(f"{file} has no subclass of {' or '.join(base.__name__ for base in bases)}.")
    if not wanted and len(systems) == 1:
        (wanted,) = systems
    if wanted not in systems:
        raise CommandError(
            f"Name one of the systems in {file}, as in {file}:CLASS. It has {', '.join(systems)}."
        )
    return systems[wanted]


@cache
def _import(file: str) -> ModuleType:
    path = Path(file).expanduser().resolve()
    module = ModuleType(f"own_system_{len(_loaded)}")
    module.__file__ = str(path)
    try:
        source = path.read_bytes()
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
    _loaded.add(str(path))
    sys.modules[module.__name__] = module
    sys.path.append(str(path.parent))
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise CommandError(f"Cannot load {file}: {explain(error)}") from None
    return module


def audited(system: type[Player]) -> type[Player]:
    """The same player, whose slips with the money stop the run instead of bending its figures."""
    if isabstract(system):
        return system  # so that seating it names the missing method

    def win(self: Player, bet: Bet) -> None:
        due = self.stake + bet.win_amount(self.table.game.event_factory.current)
        system.win(self, bet)
        if self.stake != due:
            raise CommandError("win() must call super().win(bet) once, which alone collects the winnings.")

    methods = {name: _keeping_the_books(getattr(system, name)) for name in ("reset", "place_bets", "lose")}
    return type(system.__name__, (system,), methods | {"win": win})


def _keeping_the_books(method: Callable[..., None]) -> Callable[..., None]:
    """Making a bet, or taking one back, only moves money between `cash` and `wagered`."""

    def checked(self: Player, *args: object, **kwargs: object) -> None:
        before = self.cash + self.wagered
        method(self, *args, **kwargs)
        if self.cash + self.wagered != before:
            raise CommandError(
                f"{method.__name__}() must not set stake, cash or wagered: the simulator keeps those."
            )

    return checked


def explain(error: BaseException) -> str:
    """The error in a line, with the last place in a user's file that led to it."""
    cause = (
        str(error) if isinstance(error, IllegalMove | CommandError) else f"{type(error).__name__}: {error}"
    )
    cause = cause if len(cause) <= _LONGEST_CAUSE else f"{cause[:_LONGEST_CAUSE]}..."
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in _loaded]
    return f"{cause} ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else cause
