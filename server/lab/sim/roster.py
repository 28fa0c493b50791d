"""The players that --player can name, and what each of them bets."""

from collections.abc import Callable
from typing import NamedTuple

from protocol.bet_names import read_bet
from protocol.errors import CommandError
from server.games.casino.bets import InvalidBet, Spot
from server.games.craps.layout import ODDS_BEHIND
from server.lab.sim import own_systems
from server.lab.sim.craps import players as craps
from server.lab.sim.model import strategies
from server.lab.sim.model.bets import Outcome
from server.lab.sim.model.player import Player
from server.lab.sim.model.strategies import BettingStrategy
from server.lab.sim.model.table import Table
from server.lab.sim.roulette import players as roulette


class System(NamedTuple):
    """A progression, which goes with any bet of either game."""

    strategy: type[BettingStrategy]
    does: str
    roulette_player: type[roulette.RoulettePlayer] = roulette.RoulettePlayer


class Fixed(NamedTuple):
    """A player who chooses the bets."""

    seat: Callable[[Table], Player]
    does: str


class Entrant(NamedTuple):
    label: str
    does: str
    player: Player


_FLAT = System(strategies.NoChangeBetting, "always bets {base} on {bet}")
_SYSTEMS = {
    "martingale": System(
        strategies.MartingaleBetting,
        "bets {base} on {bet} and doubles after each loss",
        roulette.RouletteMartingale,
    ),
    "1326": System(
        strategies.Bet1326Betting,
        "bets {base} on {bet}, then 3, 2 and 6 times that while it wins",
        roulette.Roulette1326,
    ),
    "cancellation": System(
        strategies.CancellationBetting,
        "bets the two ends of a list of 1 to 6 base bets on {bet}, and quits once wins cancel the list",
        roulette.RouletteCancellation,
    ),
    "fibonacci": System(
        strategies.FibonacciBetting,
        "bets {base} on {bet}, then 1, 2, 3, 5, 8... times that while it loses",
        roulette.RouletteFibonacci,
    ),
    "dalembert": System(
        strategies.DAlembertBetting, "bets on {bet}, {base} more after a loss and {base} less after a win"
    ),
    "paroli": System(
        strategies.ParoliBetting, "bets {base} on {bet} and doubles after a win, for three wins"
    ),
    "oscars-grind": System(
        strategies.OscarsGrindBetting,
        "bets on {bet}, {base} more after each win, until a series gains {base}",
    ),
}
ROSTERS: dict[str, dict[str, System | Fixed]] = {
    "roulette": {
        "passenger57": _FLAT,
        **_SYSTEMS,
        "seven-reds": System(
            strategies.MartingaleBetting,
            "waits for seven reds, then bets {base} on {bet} and doubles after each loss",
            roulette.RouletteSevenReds,
        ),
        "random": Fixed(roulette.RouletteRandom, "bets {base} on an outcome picked at random"),
    },
    "craps": {
        "pass": Fixed(craps.CrapsPass, "always bets {base} on Pass"),
        **_SYSTEMS,
        "dont-pass-odds": Fixed(craps.CrapsDontPassOdds, "bets {base} on Don't Pass and lays {odds} odds"),
        "three-point-molly": Fixed(
            craps.CrapsThreePointMolly, "keeps {base} on Pass and on two Come bets, each with {odds} odds"
        ),
        "place-6-8": Fixed(craps.CrapsPlaceSixEight, "places {base} each on 6 and 8 while the point is on"),
        "iron-cross": Fixed(
            craps.CrapsIronCross, "keeps {base} each on 5, 6, 8 and the Field while the point is on"
        ),
    },
}
_CRAPS_MARTINGALE = Fixed(
    craps.CrapsMartingale, "bets {base} on Pass, with odds that start at {base} and double after each loss"
)
_USUAL_BET = {"roulette": "black", "craps": "pass"}
_OTHER_NAMES = {"labouchere": "cancellation", "oscar": "oscarsgrind", "molly": "threepointmolly"}


def expand(game: str, typed: list[str], shared_bet: str) -> tuple[str, ...]:
    """The players meant by --player and --bet: each NAME, or NAME@BET."""
    chosen: list[str] = []
    for name, own_bet in map(split, typed):
        bet = own_bet or shared_bet
        names = _everyone(game, bet) if name.lower() == "all" else [name]
        chosen += (f"{each}@{bet}" if bet else each for each in names)
    return tuple(dict.fromkeys(chosen))


def _everyone(game: str, bet: str) -> list[str]:
    """With a bet named, only those who can be told what to bet on."""
    if not bet:
        return list(ROSTERS[game])
    systems = [name for name, entry in ROSTERS[game].items() if isinstance(entry, System)]
    return systems if game == "roulette" else ["flat", *systems]


def split(text: str) -> tuple[str, str]:
    """NAME and BET from NAME@BET. A file's path may have an @ of its own."""
    name, at, bet = text.rpartition("@")
    return (name, bet) if at and ".py" not in bet.lower() else (text, "")


def seat(text: str, table: Table, base_bet: int) -> Entrant:
    """Raises CommandError."""
    game = table.game.rules.kind
    name, bet = split(text)
    label, entry = _own(name, game) if own_systems.is_file(name) else _built_in(name, game)
    if game == "craps" and entry is _SYSTEMS["martingale"] and not bet:
        entry = _CRAPS_MARTINGALE
    words = {
        "base": f"{base_bet:,}",
        "odds": "full" if getattr(table.game.rules, "multiples", 0) else "double",
    }
    if isinstance(entry, Fixed):
        if bet:
            raise CommandError(f"{label} chooses its own bets. These take one: flat, {', '.join(_SYSTEMS)}.")
        return Entrant(label, entry.does.format(**words), entry.seat(table))
    outcome = _outcome(table, bet or _USUAL_BET[game])
    player: Player
    if game == "roulette":
        player = entry.roulette_player(table, outcome, entry.strategy)
    else:
        player = craps.CrapsSystem(table, outcome, entry.strategy)
    on = outcome.spot.title
    if outcome.spot.bet in ODDS_BEHIND:
        on += f" (behind flat {Spot(ODDS_BEHIND[outcome.spot.bet]).title} bets)"
    return Entrant(f"{label}@{outcome.spot}" if bet else label, entry.does.format(bet=on, **words), player)


def _built_in(typed: str, game: str) -> tuple[str, System | Fixed]:
    roster = {"flat": _FLAT, **ROSTERS[game]}
    wanted = _OTHER_NAMES.get(_letters(typed), _letters(typed))
    for name, entry in roster.items():
        if _letters(name) == wanted:
            return name, entry
    raise CommandError(
        f"{game} has no player '{typed}'. Choose from {', '.join(roster)}, all, or your own as FILE.py:CLASS."
    )


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _own(name: str, game: str) -> tuple[str, System | Fixed]:
    system = own_systems.load(name)
    if issubclass(system, BettingStrategy):
        return system.__name__, System(system, "sizes its bets on {bet} by your own system")
    base = roulette.RoulettePlayer if game == "roulette" else craps.CrapsPlayer
    if not issubclass(system, base):
        raise CommandError(f"To play {game}, {name} must be a BettingStrategy or a {base.__name__}.")
    return system.__name__, Fixed(own_systems.audited(system), "bets by your own system")


def _outcome(table: Table, bet: str) -> Outcome:
    try:
        return table.game.outcome_at(Spot(*read_bet(bet)))
    except (InvalidBet, ValueError) as error:
        raise CommandError(str(error)) from None
