"""The stake through one session, for a chart."""

from collections.abc import Sequence

from server.games.casino.money import Money

_MOST_STEPS = 600


class Path:
    """From the opening stake to the latest. A long session is thinned out as it goes."""

    def __init__(self, opening: Money) -> None:
        self._kept = [opening]
        self._step = 1
        self._latest = 0, opening

    def extend(self, stakes: Sequence[Money]) -> None:
        played = self._latest[0]
        self._kept += stakes[-(played + 1) % self._step :: self._step]
        self._latest = played + len(stakes), stakes[-1]
        while len(self._kept) > _MOST_STEPS:
            self._kept, self._step = self._kept[::2], 2 * self._step

    @property
    def rounds(self) -> list[int]:
        return [*range(0, self._latest[0], self._step), self._latest[0]]

    @property
    def stakes(self) -> list[Money]:
        return [*self._kept[: len(self.rounds) - 1], self._latest[1]]
