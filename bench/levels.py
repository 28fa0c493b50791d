"""Plays each level of bot against the one below, and reports the results with confidence intervals."""

import signal
from collections.abc import Callable
from functools import partial
from math import sqrt
from multiprocessing import Pool
from random import Random

from tqdm import tqdm

from server.command_line import Parser, one_line_errors
from server.games.flip.rules import legal_moves, outcome, roll, step
from server.games.flip.table import Move, Play, Table
from server.lab.bots import LEVELS, choose_move, needs_solver

DICE, TARGET = 5, 50
Z_95 = 1.96


def rule_of_thumb(table: Table, _: Random) -> Move:
    """Stands in for a newcomer: never flips, plays their highest die and takes the most change."""
    if table.played is not None:
        return max(legal_moves(table), key=lambda take: (sum(take.faces), len(take.faces)))
    return Play(max(table.other.dice.faces()))


PLAYERS: dict[str, Callable[[Table, Random], Move]] = {
    "random": lambda table, rng: rng.choice(legal_moves(table)),
    "rule of thumb": rule_of_thumb,
    **{level: partial(choose_move, level) for level in LEVELS},
}
PAIRINGS = [("easy", "random"), ("rule of thumb", "easy"), *zip(LEVELS[1:], LEVELS, strict=False)]


def play_match(names: tuple[str, str], seed: str) -> tuple[bool, list[bool]]:
    """Whether the first named won the match, and each of its games."""
    rng, scores, games = Random(seed), [0, 0], []
    while max(scores) < TARGET:
        table = roll(DICE, rng)
        while (win := outcome(table)) is None:
            table = step(table, PLAYERS[names[table.to_act]](table, rng))
        scores[win.seat] += win.points
        games.append(win.seat == 0)
    return scores[0] > scores[1], games


def wilson(won: int, played: int) -> tuple[float, float]:
    centre = (won + Z_95**2 / 2) / (played + Z_95**2)
    spread = Z_95 * sqrt(won * (played - won) / played + Z_95**2 / 4) / (played + Z_95**2)
    return centre - spread, centre + spread


def share(results: list[bool]) -> str:
    low, high = wilson(sum(results), len(results))
    return f"{sum(results)} of {len(results)}, {sum(results) / len(results):.0%} ({low:.0%} to {high:.0%})"


def main() -> None:
    parser = Parser(description=__doc__)
    parser.add_argument("--matches", type=int, default=200, help="for each pairing (default 200)")
    parser.add_argument("--perfect-matches", type=int, default=40, help="for perfect (default 40)")
    parser.add_argument("--jobs", type=int, default=2, help="processes (default 2)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_version()
    options = parser.parse_args()
    if min(options.matches, options.perfect_matches, options.jobs) < 1:
        parser.error("--matches, --perfect-matches and --jobs must be at least 1")

    print("| Player | Against | Matches won (95% interval) | Games won (95% interval) |")
    print("| --- | --- | --- | --- |")
    with Pool(options.jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        for names in PAIRINGS:
            count = (
                options.perfect_matches if names[0] in LEVELS and needs_solver(names[0]) else options.matches
            )
            playing = pool.imap(partial(play_match, names), [f"{options.seed}/{n}" for n in range(count)])
            results = list(tqdm(playing, names[0], count, leave=False, disable=None))
            matches, games = [won for won, _ in results], [won for _, games in results for won in games]
            print(f"| {names[0]} | {names[1]} | {share(matches)} | {share(games)} |", flush=True)


if __name__ == "__main__":
    with one_line_errors("bench/levels.py"):
        main()
