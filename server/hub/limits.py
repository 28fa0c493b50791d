"""How much one player, connection or address may ask for. Legal moves are never limited."""

import time
from math import inf
from typing import NamedTuple

from protocol.errors import Code, Refusal
from server.logs import warn_now_and_then

MOST_ROOMS_A_PLAYER = 50
MOST_DEVICES_A_PLAYER = 50


class Rate(NamedTuple):
    what: str
    burst: float
    a_second: float

    def scaled(self, factor: float) -> "Rate":
        return Rate(self.what, self.burst * factor, self.a_second * factor)


# For each player.
REFUSALS = Rate("refused requests", 300, 30)
CHAT = Rate("chat lines", 20, 2)
LOOKUPS = Rate("look-ups", 200, 20)
TRANSCRIPTS = Rate("transcripts", 50, 2)
ANALYSES = Rate("analyses and hints", 100, 10)
REVIEWS = Rate("reviews", 20, 0.5)
PUZZLES = Rate("puzzles", 30, 1)
ACCOUNT_CHANGES = Rate("new names, device codes and sign-outs", 50, 0.2)

# For each address, at a --max-per-address of 100.
IDENTITIES = Rate("new players from your address", 1000, 1)
ROOMS = Rate("new rooms from your address", 2000, 5)
CODE_GUESSES = Rate("wrong room codes from your address", 30, 0.5)
TOKEN_GUESSES = Rate("unknown tokens from your address", 30, 0.5)
PASSWORD_GUESSES = Rate("wrong passwords from your address", 20, 0.1)
LINK_GUESSES = Rate("wrong device codes from your address", 20, 0.1)

# For all callers together.
ALL_LINK_GUESSES = Rate("wrong device codes on this server", 500, 2)


class Allowances:
    """A token bucket for each rate and holder. Only those that are not full take any memory."""

    def __init__(self, max_per_address: int, enforced: bool) -> None:
        factor = max(1, max_per_address / 100)
        by_address = IDENTITIES, ROOMS, CODE_GUESSES, TOKEN_GUESSES, PASSWORD_GUESSES
        self._scaled = {rate: rate.scaled(factor) for rate in by_address}
        self.enforced = enforced
        self._full_at: dict[tuple[Rate, object], float] = {}

    def spend(self, rate: Rate, holder: object) -> None:
        self.check(rate, holder)
        self.charge(rate, holder)

    def check(self, rate: Rate, holder: object) -> None:
        """Raises Refusal when the holder has nothing left."""
        what, burst, a_second = self._scaled.get(rate, rate)
        spent = (self._full_at.get((rate, holder), -inf) - time.monotonic()) * a_second
        if spent + 1 > burst + 1e-3:
            warn_now_and_then("throttling %s (%s)", what.removesuffix(" from your address"), holder)
            raise Refusal(Code.THROTTLED, f"Too many {what}. Wait a little, then try again.")

    def charge(self, rate: Rate, holder: object) -> None:
        """Take one, on credit if need be."""
        if self.enforced:
            full_at = max(time.monotonic(), self._full_at.get((rate, holder), -inf))
            self._full_at[rate, holder] = full_at + 1 / self._scaled.get(rate, rate).a_second

    def refund(self, rate: Rate, holder: object) -> bool:
        """Give one back, and say whether the holder now has them all."""
        full_at = self._full_at.pop((rate, holder), -inf) - 1 / self._scaled.get(rate, rate).a_second
        if full_at <= time.monotonic():
            return True
        self._full_at[rate, holder] = full_at
        return False

    def forget_the_full(self) -> None:
        now = time.monotonic()
        self._full_at = {key: full_at for key, full_at in self._full_at.items() if full_at > now}
