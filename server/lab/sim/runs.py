"""Runs a plan in batches, here or in several processes. The batches do not depend on how many."""

import multiprocessing
import os
import signal
import sys
import threading
from array import array
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from protocol.errors import CommandError
from server.games.casino.money import Money, to_money
from server.lab.sim import own_systems, roster
from server.lab.sim.model.simulator import Simulator
from server.lab.sim.plan import House, Plan

PATHS_KEPT = 30
_STEPS_KEPT = 500
_ROUNDS_A_BATCH = 50_000
_MOST_SAMPLES_A_BATCH = 2_000
_ROUNDS_WORTH_PROCESSES = 3_000_000
_MOST_JOBS = 61  # all that Windows allows

_open = cache(House.open)


class Path(NamedTuple):
    """The stake through one session, from the opening stake on, thinned out if it is long."""

    rounds: list[int]
    stakes: list[Money]


@dataclass
class Samples:
    """One player's sessions, in arrays so that millions fit. Only sums are kept of the money wagered."""

    durations: "array[int]" = field(default_factory=lambda: array("I"))
    maxima: "array[Money]" = field(default_factory=lambda: array("q"))
    finals: "array[Money]" = field(default_factory=lambda: array("q"))
    paths: list[Path] = field(default_factory=list)
    wagered: Money = 0
    wagered_squared: int = 0
    wagered_by_final: int = 0

    def extend(self, more: "Samples") -> None:
        self.durations += more.durations
        self.maxima += more.maxima
        self.finals += more.finals
        self.paths += more.paths
        self.wagered += more.wagered
        self.wagered_squared += more.wagered_squared
        self.wagered_by_final += more.wagered_by_final


def enter(plan: Plan, name: str) -> roster.Entrant:
    """Seat a new player at this process's table. Raises CommandError."""
    try:
        with redirect_stdout(sys.stderr):
            entrant = roster.seat(name, _open(plan.house).table, plan.base_bet)
    except CommandError:
        raise
    except (Exception, SystemExit) as error:
        raise CommandError(f"{name} cannot start: {own_systems.explain(error)}") from None
    entrant.player.base_bet = plan.base_bet
    entrant.player.stop_loss = plan.stop_loss
    entrant.player.stop_win = plan.stop_win
    return entrant


def build_simulator(plan: Plan, name: str) -> Simulator:
    player = enter(plan, name).player
    simulator = Simulator(player.table.game, player)
    simulator.init_stake = plan.stake
    simulator.init_duration = plan.rounds
    simulator.seed = plan.seed
    return simulator


def run_batch(plan: Plan, numbers: range) -> list[Samples]:
    # What a user's system prints must not get into the JSON or CSV.
    with redirect_stdout(sys.stderr):
        return [_sample(plan, name, numbers) for name in plan.players]


def _sample(plan: Plan, name: str, numbers: range) -> Samples:
    simulator = build_simulator(plan, name)
    simulator.next_sample = numbers.start
    simulator.samples = len(numbers)
    simulator.paths_to_keep = PATHS_KEPT - numbers.start
    simulator.player.rng.seed(f"{plan.seed}/{numbers.start}/player")
    try:
        simulator.gather()
    except (Exception, SystemExit) as error:
        where = f"{name}, sample {simulator.next_sample}, round {len(simulator.path) + 1}"
        raise CommandError(f"{where}: {own_systems.explain(error)}") from None
    finals = array("q", map(to_money, simulator.finals))
    wagered = list(map(to_money, simulator.wagered))
    return Samples(
        array("I", map(int, simulator.durations)),
        array("q", map(to_money, simulator.maxima)),
        finals,
        [_thin([to_money(plan.stake), *path]) for path in simulator.paths],
        sum(wagered),
        sum(money * money for money in wagered),
        sum(money * final for money, final in zip(wagered, finals, strict=True)),
    )


def _thin(stakes: list[Money]) -> Path:
    last = len(stakes) - 1
    rounds = [*range(0, last, 1 + last // _STEPS_KEPT), last]
    return Path(rounds, [stakes[number] for number in rounds])


def run(plan: Plan, jobs: int | None) -> Generator[list[Samples], None, None]:
    """Every player's samples, batch by batch. `jobs` is 0 for all cores, or None to let size decide."""
    size = max(1, min(_ROUNDS_A_BATCH // max(plan.rounds, 1), _MOST_SAMPLES_A_BATCH))
    starts = range(0, plan.samples, size)
    batches = (range(start, min(start + size, plan.samples)) for start in starts)
    if jobs is None and plan.samples * plan.rounds * len(plan.players) < _ROUNDS_WORTH_PROCESSES:
        jobs = 1
    jobs = min(jobs or _cores(), len(starts), _MOST_JOBS)
    if jobs == 1:
        yield from (run_batch(plan, numbers) for numbers in batches)
        return
    with _pool(jobs) as pool:
        running: deque[Future[list[Samples]]] = deque()
        for numbers in batches:
            with _interrupts_blocked():
                running.append(pool.submit(run_batch, plan, numbers))
            if len(running) > 2 * jobs:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def _pool(jobs: int) -> Iterator[ProcessPoolExecutor]:
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker) as pool:
        try:
            yield pool
        except BrokenExecutor:
            raise CommandError("A worker process died. Try fewer --jobs, if memory is short.") from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """A worker inherits this, so that Ctrl-C cannot reach it while it is still starting."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
