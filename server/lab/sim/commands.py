"""What flip-sim can be asked to do: list the odds, replay a script, or simulate."""

import argparse
import importlib.util
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from tqdm import tqdm

from protocol.errors import CommandError
from server.lab.sim import arguments, export, odds, replay, runs
from server.lab.sim.plan import Plan
from server.lab.sim.report import report
from server.lab.sim.roster import Entrant
from server.lab.sim.script import read_script
from server.lab.sim.summary import summarise
from server.lab.sim.terminal import Terminal

_PROGRESS = "{percentage:3.0f}% |{bar}| {n:,} of {total:,} sessions, {remaining} left"


def obey(argv: Sequence[str] | None) -> None:
    args = arguments.parse(argv)
    if args.list_odds:
        rules = arguments.house(args).open().rules
        print(odds.odds_json(rules) if args.json else odds.odds_table(rules, Terminal.detect()))
    elif args.script is not None:
        _replay(args)
    else:
        _simulate(args)


def _replay(args: argparse.Namespace) -> None:
    with _file_errors("read", args.script):
        data = sys.stdin.buffer.read() if args.script == "-" else Path(args.script).read_bytes()
    house = arguments.house(args)
    standings = []
    for standing in replay.replay(house.open(), args.stake, read_script(data, args.game)):
        standings.append(standing)
        if args.json:
            print(replay.as_json(standing))
    if not standings:
        print(f"flip-sim: the script has no {house.round_name}, so nothing was played", file=sys.stderr)
    elif not args.json:
        print(replay.as_table(standings, args.game == "craps", Terminal.detect()))


def _simulate(args: argparse.Namespace) -> None:
    plan = arguments.plan(args)
    entrants = [runs.enter(plan, name) for name in plan.players]
    csv_file = Path(args.csv) if args.csv not in (None, "-") else None
    _check_outputs(csv_file, args.plot)
    gathered = _gather(plan, args.jobs)
    done = len(gathered[0].finals)
    if done < plan.samples:
        print(f"flip-sim: interrupted after {done:,} of {plan.samples:,} sessions", file=sys.stderr)
    if not done:
        raise KeyboardInterrupt
    summaries = [
        summarise(plan, label, entrant.does, samples)
        for label, entrant, samples in zip(_labels(plan, entrants), entrants, gathered, strict=True)
    ]
    try:
        if args.json:
            export.write_json(plan, summaries, sys.stdout)
        elif args.csv == "-":
            export.write_csv(summaries, sys.stdout)
        else:
            print(report(plan, summaries, Terminal.detect()), flush=True)
    finally:  # a closed pipe must not cost the files
        if csv_file:
            with _file_errors("write", csv_file), csv_file.open("w", encoding="utf-8", newline="") as out:
                export.write_csv(summaries, out)
        if args.plot:
            from server.lab.sim import plot

            with _file_errors("write", args.plot):
                plot.save(plan, summaries, args.plot)
    if done < plan.samples:
        raise KeyboardInterrupt


def _labels(plan: Plan, entrants: list[Entrant]) -> list[str]:
    """Namesakes, such as two versions of one's own class, go by what was typed."""
    labels = [entrant.label for entrant in entrants]
    return [
        label if labels.count(label) == 1 else typed
        for label, typed in zip(labels, plan.players, strict=True)
    ]


def _check_outputs(csv_file: Path | None, plot_file: Path | None) -> None:
    """Fail before a long run, not after it."""
    if plot_file and not importlib.util.find_spec("matplotlib"):
        raise CommandError('--plot needs matplotlib. In a clone of Flip, run: pip install ".[plot]"')
    for file in filter(None, (csv_file, plot_file)):
        if not file.parent.is_dir():
            raise CommandError(f"Cannot write {file}: there is no folder {file.parent}.")
        if file.is_dir() or not os.access(file if file.exists() else file.parent, os.W_OK):
            raise CommandError(f"Cannot write {file}: it is a folder, or read-only.")


def _gather(plan: Plan, jobs: int | None) -> list[runs.Samples]:
    """Every player's samples; after Ctrl-C, those that all of them have finished."""
    gathered = [runs.Samples() for _ in plan.players]
    progress = tqdm(
        total=plan.samples, bar_format=_PROGRESS, delay=1, leave=False, disable=None, smoothing=0.05
    )
    with suppress(KeyboardInterrupt), progress, closing(runs.run(plan, jobs)) as batches:
        for batch in batches:
            with _interrupts_deferred():
                for samples, more in zip(gathered, batch, strict=True):
                    samples.extend(more)
            progress.update(len(batch[0].finals))
    return gathered


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    interrupts = []
    handler = signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if interrupts:
        signal.raise_signal(signal.SIGINT)


@contextmanager
def _file_errors(verb: str, file: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CommandError(f"Cannot {verb} {file}: {error.strerror or error}.") from None
