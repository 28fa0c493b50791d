"""The flags of flip-sim, and which of them go together."""

import argparse
import re
import secrets
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

from protocol.bet_names import read_amount
from server.command_line import Parser
from server.games.casino.limits import DEFAULT_MAXIMUM, DEFAULT_MINIMUM
from server.games.craps.rules import read_multiples
from server.lab.sim import roster
from server.lab.sim.model.simulator import DEFAULT_BASE_BETS, DEFAULT_ROUNDS
from server.lab.sim.plan import House, Plan

GAMES = ("roulette", "craps")
DEFAULT_SAMPLES = 2_000
_MOST_CHIPS = 10**12
_ONLY_FOR_GAME = {"european": "roulette", "half_back": "roulette", "odds": "craps", "triple_field": "craps"}
_ONLY_FOR_SIMULATION = ("player", "bet", "samples", "rounds", "stop_loss", "stop_win", "csv", "plot")
_BETWEEN_PLAYERS = re.compile(r",(?!\s*\d\d?\b)")
_EXAMPLES = """
examples:
  flip-sim roulette                     Martingale beside flat betting
  flip-sim craps --player all           every system, on the same throws
  flip-sim roulette --player fibonacci --bet dozen 2 --european
  flip-sim craps --player paroli@field --player mine.py:Mine --plot night.png
  flip-sim craps --script night.txt --stake 1000
  flip-sim odds craps                   every bet's payout and exact edge"""


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    args = parser.parse_intermixed_args(argv)
    *command, args.game = [word.lower() for word in args.words] or [""]
    if args.game not in GAMES or command not in ([], ["odds"]):
        typed = f", not '{' '.join(args.words)}'" if args.words else ""
        parser.error(f"say roulette, craps, odds roulette or odds craps{typed}")
    args.list_odds = bool(command)
    args.base_bet = args.base_bet or args.minimum
    args.stake = DEFAULT_BASE_BETS * args.base_bet if args.stake is None else args.stake
    if problem := _misplaced_flag(args) or _nonsense(args):
        parser.error(problem)
    return args


def house(args: argparse.Namespace) -> House:
    european = args.european or args.half_back
    return House(
        args.game, args.minimum, args.maximum, european, args.half_back, args.odds, args.triple_field
    )


def plan(args: argparse.Namespace) -> Plan:
    return Plan(
        house(args),
        roster.expand(args.game, args.player or ["martingale", "flat"], " ".join(args.bet or ())),
        args.stake,
        DEFAULT_ROUNDS if args.rounds is None else args.rounds,
        args.samples or DEFAULT_SAMPLES,
        secrets.randbelow(10**6) if args.seed is None else args.seed,
        args.base_bet,
        args.stop_loss,
        args.stop_win,
    )


def _misplaced_flag(args: argparse.Namespace) -> str | None:
    for name, game in _ONLY_FOR_GAME.items():
        if getattr(args, name) and args.game != game:
            return f"{_flag(name)} is for {game}"
    if args.list_odds or args.script is not None:
        for name in _ONLY_FOR_SIMULATION + ("script",) * args.list_odds:
            if getattr(args, name) is not None:
                return f"{_flag(name)} does not go with {'odds' if args.list_odds else '--script'}"
    if args.json and args.csv == "-":
        return "--json and --csv cannot both print: give --csv a file"
    if args.csv and Path(args.csv) == args.plot:
        return f"--csv and --plot cannot both write {args.plot}"
    return None


def _nonsense(args: argparse.Namespace) -> str | None:
    if args.minimum > args.maximum:
        return f"--minimum must be from 1 to the --maximum of {args.maximum:,}, not {args.minimum:,}"
    if not args.minimum <= args.base_bet <= args.maximum:
        limits = f"{args.minimum:,} to {args.maximum:,}"
        return f"--base-bet must be within the table's limits, {limits}, not {args.base_bet:,}"
    if args.plot and args.plot.suffix.lower() not in (".png", ".svg"):
        return f"--plot writes a .png or an .svg file, not '{args.plot}'"
    return None


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _whole(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        try:
            if least <= (number := read_amount(text.replace("_", ""))) <= most:
                return number
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"must be a whole number from {least} to {most:,}, not '{text}'")

    return read


def _odds(text: str) -> str:
    try:
        read_multiples(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return text


def _names(text: str) -> list[str]:
    """The players in a list. A comma may also be part of a file's path, or of a bet: split 1,2."""
    file = text.partition(".py")[0] + ".py"
    if "," in file and Path(file).is_file():
        return [text]
    return [name.strip() for name in _BETWEEN_PLAYERS.split(text.strip(", "))]


def _players() -> str:
    lists = (f"{game} players: flat, {', '.join(names)}" for game, names in roster.ROSTERS.items())
    return "\n".join(
        textwrap.fill(text, 79, subsequent_indent="  ", break_on_hyphens=False) for text in lists
    )


def _parser() -> Parser:
    parser = Parser(
        prog="flip-sim",
        usage="%(prog)s [odds] roulette|craps [options]",
        description="Shows what a betting system really does to your money.",
        epilog=f"{_players()}\n{_EXAMPLES}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_version()
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    _add_player_flags(parser.add_argument_group("the player").add_argument)
    _add_table_flags(parser.add_argument_group("the table").add_argument)
    _add_run_flags(parser.add_argument_group("the run").add_argument)
    return parser


def _add_player_flags(add: Callable[..., object]) -> None:
    chips = {"type": _whole(1, _MOST_CHIPS), "metavar": "N"}
    add(
        "--player",
        action="extend",
        type=_names,
        metavar="NAME",
        help="a name below, all, or FILE.py:CLASS; NAME@BET gives it a bet of its own; "
        "to compare, repeat it or use commas (default: martingale and flat)",
    )
    add("--bet", nargs="+", metavar="BET", help="what systems bet on, as in: red, dozen 2, place 6")
    add(
        "--stake",
        type=_whole(0, _MOST_CHIPS),
        metavar="N",
        help="chips to start with (default: 100 base bets)",
    )
    add("--base-bet", **chips, help="a system's unit (default: the table minimum)")
    add("--stop-loss", **chips, help="leave once N or more behind")
    add("--stop-win", **chips, help="leave once N or more ahead")


def _add_table_flags(add: Callable[..., object]) -> None:
    chips = {"type": _whole(1, _MOST_CHIPS), "metavar": "N"}
    add("--minimum", **chips, default=DEFAULT_MINIMUM, help="for all bets together (default: %(default)s)")
    add("--maximum", **chips, default=DEFAULT_MAXIMUM, help="for all bets together (default: %(default)s)")
    add("--european", action="store_true", help="roulette: the wheel without 00")
    add("--half-back", action="store_true", help="roulette: European, and 0 returns half an even-money bet")
    add("--odds", type=_odds, metavar="N", help="craps: cap odds at a multiple, such as 2 or 3-4-5")
    add("--triple-field", action="store_true", help="craps: the Field pays 3:1 on 12")


def _add_run_flags(add: Callable[..., object]) -> None:
    add(
        "--samples", type=_whole(1, 10**8), metavar="N", help=f"sessions to play (default: {DEFAULT_SAMPLES})"
    )
    add("--rounds", type=_whole(0, 10**7), metavar="N", help=f"rounds in each (default: {DEFAULT_ROUNDS})")
    add("--seed", type=int, metavar="N", help="repeat a run, whatever its --jobs")
    add(
        "--jobs",
        type=_whole(0, 10**4),
        nargs="?",
        const=0,
        metavar="N",
        help="processes; all cores if N is 0 or left out (default: all for a long run)",
    )
    add("--script", metavar="FILE", help="replay the bets and results in FILE (- for standard input)")
    add("--json", action="store_true", help="print JSON")
    add("--csv", nargs="?", const="-", metavar="FILE", help="print every sample as CSV, or write it to FILE")
    add("--plot", type=Path, metavar="FILE", help="draw the charts in a .png or .svg file")
