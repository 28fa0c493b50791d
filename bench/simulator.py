"""Rounds a CPU second of flip-sim's Simulator, beside crapssim and pyroulette on the same systems.

    pip install crapssim==0.4.1 pyroulette==0.0.5
    python bench/simulator.py [--memory]

The two sides take turns, and each figure is the median of the turns. Fails below ten times a peer's rate.
"""

import argparse
import subprocess
import sys
import time
from statistics import median

from server.lab.sim.plan import House, Plan
from server.lab.sim.runs import build_simulator

try:
    import crapssim
    import pyroulette
except ImportError:
    sys.exit("The peers are missing: pip install crapssim==0.4.1 pyroulette==0.0.5")

TARGET = 10
MOST_MEGABYTES = 500
ROUNDS = 250
STAKE = 1_000_000  # nobody goes broke, so every session is whole
MAXIMUM = 100


def ours(game, player):
    def play(sessions):
        simulator = build_simulator(Plan(House(game), (player,), STAKE, ROUNDS, sessions, seed=1), player)
        simulator.samples = sessions
        start = time.process_time()
        simulator.gather()
        return sum(simulator.durations) / (time.process_time() - start)

    return play


def timed(session):
    def play(sessions):
        start = time.process_time()
        return sum(session(seed) for seed in range(sessions)) / (time.process_time() - start)

    return play


class PeerMartingale(crapssim.strategy.Strategy):
    """crapssim has no Martingale of its own. This one doubles on Pass, or on odds behind a flat Pass."""

    def __init__(self, on_odds):
        self.on_odds = on_odds
        self.size = 1

    def completed(self, player):
        return False

    def update_bets(self, player):
        point = player.table.point.number
        if point is None:
            player.add_bet(crapssim.bet.PassLine(1 if self.on_odds else min(self.size, MAXIMUM)))
        elif self.on_odds and len(player.bets) == 1:
            player.add_bet(crapssim.bet.Odds(crapssim.bet.PassLine, point, min(self.size, MAXIMUM - 1)))

    def after_roll(self, player):
        point, total = player.table.point.number, player.table.dice.total
        if point is not None:
            won, lost = total == point, total == 7
        else:
            won, lost = (False, False) if self.on_odds else (total in (7, 11), total in (2, 3, 12))
        self.size = 1 if won else self.size * 2 if lost else self.size


def crapssim_session(strategy):
    def session(seed):
        table = crapssim.Table(seed=seed)
        table.settings["max_odds"] = dict.fromkeys(table.settings["max_odds"], MAXIMUM)
        table.add_player(STAKE, strategy=strategy)
        table.run(max_rolls=ROUNDS, verbose=False)
        return table.dice.n_rolls

    return timed(session)


def pyroulette_player():
    return pyroulette.Player(STAKE, pyroulette.Strategy(1, [pyroulette.Placement(1, 1, "black")]), id=1)


def pyroulette_flat(_seed):
    pyroulette.play_roulette([pyroulette_player()], ROUNDS)
    return ROUNDS


def pyroulette_martingale(_seed):
    """pyroulette has no progressions, so the bet is resized between single spins."""
    player = pyroulette_player()
    placement = player.strategy.placements[0]
    for _ in range(ROUNDS):
        before = player.wallet
        pyroulette.play_roulette([player], 1)
        placement.num = 1 if player.wallet > before else min(placement.num * 2, MAXIMUM)
    return ROUNDS


CASES = {
    "Roulette, flat on Black": (ours("roulette", "flat"), timed(pyroulette_flat)),
    "Roulette, Martingale": (ours("roulette", "martingale"), timed(pyroulette_martingale)),
    "Craps, flat on Pass": (ours("craps", "flat"), crapssim_session(crapssim.strategy.BetPassLine(1))),
    "Craps, Martingale on Pass": (ours("craps", "martingale@pass"), crapssim_session(PeerMartingale(False))),
    "Craps, Martingale on odds": (ours("craps", "martingale"), crapssim_session(PeerMartingale(True))),
}


def memory():
    """Sessions are short, to save time: only a few whole paths are kept, however long they are."""
    import resource

    command = [sys.executable, "-c", "from server.lab.sim.cli import main; main()"]
    flags = ["craps", "--samples", "1000000", "--rounds", "3", "--jobs", "1", "--json"]
    subprocess.run(command + flags, stdout=subprocess.DEVNULL, check=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"flip-sim {' '.join(flags)}: {peak:.0f} MB at most")
    if peak > MOST_MEGABYTES:
        sys.exit(f"Above {MOST_MEGABYTES} MB.")


def speed(turns):
    print(f"{'rounds a CPU second':28}{'flip-sim':>10}{'peer':>10}{'ratio':>8}")
    ratios = []
    for name, (flip, peer) in CASES.items():
        rates = [(flip(40), peer(4)) for _ in range(turns)]
        ratios.append(median(own / other for own, other in rates))
        own, other = map(median, zip(*rates, strict=True))
        print(f"{name:28}{own:10,.0f}{other:10,.0f}{ratios[-1]:8.1f}")
    if min(ratios) < TARGET:
        sys.exit(f"Below {TARGET} times a peer's rate.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--turns", type=int, default=41)
    parser.add_argument("--memory", action="store_true", help="measure a million samples' memory instead")
    args = parser.parse_args()
    if args.memory:
        memory()
    else:
        speed(args.turns)


if __name__ == "__main__":
    main()
