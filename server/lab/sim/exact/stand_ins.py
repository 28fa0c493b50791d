"""Values that are handed to the real classes in place of numbers, to learn what a round depends on."""

from math import inf
from typing import NoReturn

from server.games.casino.money import Money


class Looked(BaseException):
    """The player needed more than a stand-in tells. It is no Exception, so their code cannot catch it."""

    def __init__(self, at: str) -> None:
        self.at = at


class StandIn:
    """Any use as a number raises Looked, but for those that a subclass allows."""

    stands_for: str

    def look(self, *anything: object) -> NoReturn:
        raise Looked(self.stands_for)

    __hash__ = object.__hash__
    __eq__ = __ne__ = __index__ = __int__ = __float__ = __neg__ = __abs__ = __format__ = look
    __mul__ = __mod__ = __truediv__ = __floordiv__ = __divmod__ = __pow__ = __and__ = look
    __radd__ = __rsub__ = __rmul__ = __rmod__ = __rtruediv__ = __rfloordiv__ = __rpow__ = look


class Plenty(StandIn):
    """The rounds to go, so that one state serves every round. It tells only that some are left."""

    stands_for = "rounds_to_go"
    __lt__ = __le__ = __ge__ = __add__ = __sub__ = StandIn.look

    def __gt__(self, other: object) -> bool:
        return other == 0 or self.look()

    def __isub__(self, one: int) -> "Plenty":  # type: ignore[misc]
        return self


class CashRange:
    """The sums in hand from which a round goes just as it does from `start`."""

    def __init__(self, start: Money) -> None:
        self.start = start
        self.least, self.most = -inf, inf

    def reaches(self, threshold: Money) -> bool:
        if self.start >= threshold:
            self.least = max(self.least, threshold)
            return True
        self.most = min(self.most, threshold - 1)
        return False


class Cash(StandIn):
    """The money in hand, so that one round serves many sums. Each comparison narrows its range."""

    stands_for = "cash"

    def __init__(self, within: CashRange, gain: Money = 0) -> None:
        self.within, self.gain = within, gain

    def __add__(self, money: Money) -> "Cash":
        return Cash(self.within, self.gain + int(money))

    def __sub__(self, money: Money) -> "Cash":
        return self + -money

    def __ge__(self, money: Money) -> bool:
        return self.within.reaches(int(money) - self.gain)

    def __gt__(self, money: Money) -> bool:
        return self >= money + 1

    def __lt__(self, money: Money) -> bool:
        return not self >= money

    def __le__(self, money: Money) -> bool:
        return not self > money
