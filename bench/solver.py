"""Times flip-solve from a cold start, and its search beside a plain one. Needs Linux or macOS."""

import gc
import json
import os
import platform
import subprocess
import sys
import time
from functools import cache
from itertools import combinations
from random import Random
from statistics import median, quantiles
from typing import NamedTuple

from tqdm import tqdm

from protocol.errors import CommandError
from server.command_line import Parser, one_line_errors
from server.games.flip.notation import write_position
from server.games.flip.rules import roll
from server.games.flip.table import Table
from server.lab.solver.pieces import forget_hands
from server.lab.solver.search import collect_garbage_seldom
from server.lab.solver.values import MOST_DICE, Solver

Faces = tuple[int, ...]
Hand = tuple[tuple[int, bool], ...]

FLIP_SOLVE = [sys.executable, "-c", "from server.lab.solver.cli import main; main()"]
GAMES_IN_ONE_PROCESS = 15


class PlainSearch:
    """Null-window search with a transposition table. It tries plays, high dice and much change first."""

    def __init__(self) -> None:
        self.bounds: dict[tuple[Hand, Hand, Faces], tuple[int, int]] = {}

    def value(self, table: Table) -> int:
        mover, other = (tuple((die.face, False) for die in p.dice) for p in (table.mover, table.other))
        low, high, goal = -99, 99, 1
        while low < high:
            bound = self.bound(mover, other, (), goal)
            low, high, goal = (bound, high, bound + 1) if bound >= goal else (low, bound, bound)
        return low

    def bound(self, mover: Hand, other: Hand, middle: Faces, goal: int) -> int:
        if not mover:
            return -sum(face for face, _ in other)
        low, high = self.bounds.get((mover, other, middle), (-99, 99))
        if low >= goal or high < goal:
            return low if low >= goal else high
        best = -99
        for replies in self.moves(mover, other, middle):
            worst = 99
            for position in replies:
                worst = min(worst, -self.bound(*position, 1 - goal))
                if worst < goal:
                    break
            best = max(best, worst)
            if best >= goal:
                break
        self.bounds[mover, other, middle] = (best, high) if best >= goal else (low, best)
        return best

    @staticmethod
    def moves(mover, other, middle):
        unlocked = tuple([(face, False) for face, _ in mover])
        for die in sorted(set(other), reverse=True):
            rest = without(other, [die])
            yield ((tuple(sorted(rest + dice)), unlocked, left) for dice, left in changes(middle, die[0]))
        for face, locked in sorted(set(mover)):
            if not locked:
                yield [(other, tuple(sorted((*without(mover, [(face, False)]), (7 - face, True)))), middle)]


def without(items, gone):
    rest = list(items)
    for item in gone:
        rest.remove(item)
    return tuple(rest)


@cache
def changes(middle: Faces, played: int) -> list[tuple[Hand, Faces]]:
    choices = {faces for size in range(played) for faces in combinations(middle, size) if sum(faces) < played}
    return [
        (tuple((face, False) for face in faces), tuple(sorted((*without(middle, faces), played))))
        for faces in sorted(choices, key=lambda faces: (sum(faces), len(faces)), reverse=True)
    ]


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def run(*arguments: str) -> Run:
    start = time.perf_counter()
    with subprocess.Popen([*FLIP_SOLVE, *arguments], stdout=subprocess.PIPE, encoding="utf-8") as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise CommandError(f"flip-solve {' '.join(arguments)} failed")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes, output)


def cold_starts(title: str, positions: list[str], *flags: str) -> list[int]:
    runs = [run("--json", *flags, position) for position in tqdm(positions, title, leave=False, disable=None)]
    seconds = [each.seconds for each in runs]
    print(
        f"{title}: median {median(seconds):.2f} s (CPU {median(each.cpu_seconds for each in runs):.2f} s), "
        f"95th percentile {quantiles(seconds, n=20, method='inclusive')[-1]:.2f} s, "
        f"worst {max(seconds):.2f} s, at most {max(each.megabytes for each in runs):.0f} MB"
    )
    return [json.loads(each.output)["value"] for each in runs]


def timed_value(search: PlainSearch | Solver, table: Table) -> tuple[int, float]:
    gc.collect()  # or this search would pay for the garbage of the last
    start = time.process_time()
    return search.value(table), time.process_time() - start


def compare_with_plain(tables: list[Table]) -> None:
    collect_garbage_seldom()  # as flip-solve does; both searches have the benefit
    ours, plain = [], []
    for table in tqdm(tables, "Plain search", leave=False, disable=None):
        forget_hands()
        value, seconds = timed_value(Solver(), table)
        plain_value, plain_seconds = timed_value(PlainSearch(), table)
        if value != plain_value:
            raise CommandError(f"{write_position(table)} is worth {value}, but {plain_value} by plain search")
        ours.append(seconds)
        plain.append(plain_seconds)
    print(
        f"The value of {len(tables)} openings: median CPU {median(ours):.2f} s, and {median(plain):.2f} s "
        f"by plain search; in all, {sum(plain) / sum(ours):.1f} times as fast"
    )


def main() -> None:
    parser = Parser(description=__doc__)
    parser.add_argument("--openings", type=int, default=100, help="how many to roll (default 100)")
    parser.add_argument("--plain", type=int, default=10, help="how many the plain search solves (default 10)")
    parser.add_argument(
        "--dice", type=int, default=5, choices=range(1, MOST_DICE + 1), help="each (default 5)"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_version()
    options = parser.parse_args()
    if options.openings < 2:
        parser.error("--openings must be at least 2")
    rng = Random(options.seed)
    tables = [roll(options.dice, rng) for _ in range(options.openings)]
    positions = [write_position(table) for table in tables]

    print(f"{len(tables)} openings of {options.dice} dice each, Python {platform.python_version()}")
    cold_starts("Start-up alone", ["1/2/-"] * 10)
    if cold_starts("A best move", positions, "--best") != cold_starts("All moves", positions):
        raise CommandError("the two runs disagree")
    games = positions[:GAMES_IN_ONE_PROCESS]
    match = run(*games)
    print(f"{len(games)} games to the end in one process: {match.seconds:.1f} s, {match.megabytes:.0f} MB")
    if options.plain > 0:
        compare_with_plain(tables[: options.plain])


if __name__ == "__main__":
    with one_line_errors("bench/solver.py"):
        main()
