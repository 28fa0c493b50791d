"""Sorts closing stakes into bands, for either kind of chart."""

from collections.abc import Iterable, Iterator
from itertools import count
from math import gcd, lcm
from typing import NamedTuple

from server.games.casino.money import CHIP, Money
from server.lab.sim.model.path import Path
from server.lab.sim.plan import Plan
from server.lab.sim.summary import Summary


class Histogram(NamedTuple):
    """Band i holds what is above floor + i * step, up to and including one step more."""

    floor: Money
    step: Money
    shares: list[float]
    fates: list[str]  # if the first is "broke", that band holds all who are, and nobody else
    overflows: bool  # the last band also holds the few stakes above it

    def top(self, band: int) -> Money:
        return self.floor + (band + 1) * self.step


def histogram(plan: Plan, summary: Summary, paths: Iterable[Path], most_bands: int) -> Histogram:
    """Bands that cover the paths too. One ends at the opening stake, so each is ahead or is not."""
    stake, solvent = plan.stake * CHIP, plan.house.minimum * CHIP
    shown = [stake, _all_but(summary, 1 / 5000, luckiest=False), _all_but(summary, 1 / 200, luckiest=True)]
    shown += [money for path in paths for money in path.stakes]
    has_broke = min(shown) < solvent
    low, high = (max(money, solvent) - stake - 1 for money in (min(shown), max(shown)))
    steps = _steps([money for money in summary.closings if money >= solvent], high - low)
    step = next(step for step in steps if high // step - low // step < most_bands)
    floor = stake + (low // step - has_broke) * step
    shares = [0.0] * (high // step - low // step + 1 + has_broke)
    for money, share in summary.closings.items():
        band = min(max((money - floor - 1) // step, has_broke), len(shares) - 1)
        shares[0 if money < solvent else band] += share
    tops = range(floor + step, floor + step * len(shares) + 1, step)
    return Histogram(
        floor,
        step,
        shares=[round(share, 12) for share in shares],
        fates=["broke"] * has_broke + [fate(plan, top) for top in tops[has_broke:]],
        overflows=max(summary.closings) > tops[-1],
    )


def _steps(closings: list[Money], span: Money) -> Iterator[Money]:
    """Round widths for a band, rising. Stakes that move in twos would make bands of five look ragged."""
    grain = lcm(gcd(*(money - closings[0] for money in closings)) or CHIP, CHIP)
    if grain * 6 > span:
        grain = CHIP
    return (grain * digit * 10**power for power in count() for digit in (1, 2, 3, 4, 5))


def fate(plan: Plan, closing: Money) -> str:
    if closing > plan.stake * CHIP:
        return "ahead"
    return "broke" if closing < plan.house.minimum * CHIP else "behind"


def _all_but(summary: Summary, share: float, luckiest: bool) -> Money:
    """The highest or the lowest closing stake, once this share of the sessions is passed over."""
    for money in sorted(summary.closings, reverse=luckiest):
        share -= summary.closings[money]
        if share < -1e-12:
            break
    return money
