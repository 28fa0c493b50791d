"""Kills a real server over and over while matches are under way, and fails if a seen move is lost.

    python bench/kills.py [--kills 200] [--matches 50] [--seed 1]

A match that ends is checked against its replay and replaced, so that every kill finds them all live.
"""

import argparse
import asyncio
import tempfile
from itertools import count
from random import Random

from tests.harness import ServerProcess, eventually
from tests.journeys.faults.players import WitnessedMatch

CUTS_A_KILL = 5
EARLY_KILLS = 0.2  # the share that strike while the players are still coming back


class Trial:
    def __init__(self, server, size, seed):
        self.server, self.rng = server, Random(seed)
        self.seeds = count(seed * 1_000_000)
        self.live = [self.new_match() for _ in range(size)]
        self.finished = []
        self.killing = True

    def new_match(self):
        return WitnessedMatch(self.server.url, next(self.seeds), pause=0.05, target=20)

    async def keep_playing(self, table):
        while True:
            await self.live[table].play()
            self.finished.append(self.live[table])
            if not self.killing:
                return
            self.live[table] = self.new_match()

    async def kill_once(self):
        if self.rng.random() >= EARLY_KILLS:
            before = {match: match.seq for match in self.live}
            await eventually(lambda: all(it.seq > before.get(it, 0) for it in self.live), "all to move on")
        for _ in range(CUTS_A_KILL):
            await asyncio.sleep(self.rng.uniform(0, 0.05))
            self.rng.choice(self.rng.choice(self.live).players).cut()
        self.server.kill()
        await asyncio.to_thread(self.server.start)

    async def run(self, kills):
        async with asyncio.TaskGroup() as group:
            for table in range(len(self.live)):
                group.create_task(self.keep_playing(table))
            for _ in range(kills):
                await self.kill_once()
            self.killing = False

    def report(self, kills):
        matches = self.finished
        returns = sum(player.returns for match in matches for player in match.players)
        moves = sum(match.step_at(match.seq) - 2 for match in matches)
        print(f"{kills} kills over {len(self.live)} live matches, and {returns:,} reconnections")
        print(f"{moves:,} moves seen, and none lost or doubled")
        print(f"{len(matches)} matches finished, each equal to its replay")


async def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    for name, default in (("--kills", 200), ("--matches", 50), ("--seed", 1)):
        parser.add_argument(name, type=int, default=default)
    given = parser.parse_args()
    flags = "--max-per-address", max(100, 10 * given.matches)
    with tempfile.TemporaryDirectory() as folder, ServerProcess(folder, *flags) as server:
        trial = Trial(server, given.matches, given.seed)
        await trial.run(given.kills)
        assert " error: " not in server.log(), server.log()
    trial.report(given.kills)


if __name__ == "__main__":
    asyncio.run(main())
