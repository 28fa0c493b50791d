"""The steps of any casino game: place, take back, draw, settle. Each game says how one bet is decided."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from math import gcd
from random import Random
from typing import ClassVar, Generic, TypeVar

from server.games.casino.bets import Bets, Decision, InvalidBet, Offer, Point, Round, Settlement, Spot
from server.games.casino.limits import check_amount, check_cash, check_each, check_total
from server.games.casino.money import CHIP, Money, round_down, round_to_nearest

Result = TypeVar("Result")


class Rules(ABC, Generic[Result]):
    """One game with its house options. It holds no state of play, and changes nothing that it is given."""

    kind: ClassVar[str]
    results: Sequence[Result]  # all equally likely
    offers: Mapping[Spot, Offer]
    casino: bool = False  # a casino's house rules: limits for each bet, and whole chips only

    @abstractmethod
    def decide(self, point: Point, spot: Spot, result: Result) -> Decision | None:
        """What the result does to a bet, given the point before it. None if the bet stays as it is."""

    def next_point(self, point: Point, result: Result) -> Point:
        return None

    def opening_point(self, spot: Spot) -> Point:
        """A point at which this bet can be made."""
        return None

    def offer(self, spot: Spot) -> Offer:
        """Raises InvalidBet, listing what there is."""
        if spot not in self.offers:
            raise InvalidBet(self._explain_unknown(spot))
        return self.offers[spot]

    def check(self, point: Point, bets: Bets, spot: Spot, amount: int = 1) -> None:
        """Raises InvalidBet if the game does not take this bet now, whatever the table's limits."""
        self.offer(spot)

    def is_limited(self, spot: Spot) -> bool:
        """Whether the table's limits apply to this bet."""
        return True

    def can_be_off(self, spot: Spot) -> bool:
        """Whether this is among the bets that a player can call off and on."""
        return False

    def check_call(self) -> None:
        """Raises InvalidBet unless this table lets a player call bets off and on."""
        if not any(map(self.can_be_off, self.offers)):
            raise InvalidBet("Only Place and Buy bets are called off and on, in Craps under casino rules.")

    def unit(self, point: Point, spot: Spot) -> int:
        """The multiples in which a bet loses nothing to rounding."""
        if not self.casino:
            return 1
        point = point or self.opening_point(spot)
        decisions = (self.decide(point, spot, result) for result in self.results)
        return CHIP // gcd(CHIP, *(decision.returns for decision in decisions if decision))

    def price(self, spot: Spot, amount: int) -> Money:
        price = amount * (CHIP + self.offer(spot).fee)
        return round_to_nearest(price) if self.casino else price

    def place(
        self,
        point: Point,
        bets: Bets,
        spot: Spot,
        amount: int,
        *,
        cash: Money,
        maximum: int,
        minimum: int = 1,
    ) -> tuple[Bets, Money]:
        """The bets with this one added, and its price. Raises InvalidBet."""
        check_amount(amount)
        self.check(point, bets, spot, amount)
        on_spot = bets.get(spot, 0) + amount
        if not self.casino:
            check_total(sum(bets.values()) + amount, maximum)
        elif self.is_limited(spot):
            check_each(spot, on_spot, minimum, maximum)
        price = self.price(spot, amount)
        check_cash(price, cash)
        return {**bets, spot: on_spot}, price

    def take_back(self, point: Point, bets: Bets, spot: Spot) -> Bets:
        """The bets that stay. The rest are refunded, but not their fees. Raises InvalidBet."""
        if spot not in bets:
            raise InvalidBet(f"You have no bet on {spot.title}.")
        return {other: amount for other, amount in bets.items() if other != spot}

    def draw(self, rng: Random) -> Result:
        return rng.choice(self.results)

    def settle(self, point: Point, bets: Bets, result: Result, *, called_off: bool = False) -> Round:
        staying: dict[Spot, int] = {}
        settlements = []
        for spot, amount in bets.items():
            lies_on: Spot | None = spot
            is_off = called_off and self.can_be_off(spot)
            if not is_off and (decision := self.decide(point, spot, result)):
                settlements.append(self._settlement(spot, amount, decision))
                lies_on = settlements[-1].moved_to
            if lies_on:
                staying[lies_on] = staying.get(lies_on, 0) + amount
        return Round(self.next_point(point, result), staying, tuple(settlements))

    def _settlement(self, spot: Spot, amount: int, decision: Decision) -> Settlement:
        paid = round_down(amount * decision.returns) if self.casino else amount * decision.returns
        if decision.stays_up:
            return Settlement(spot, amount, decision.verdict, paid - amount * CHIP, spot)
        return Settlement(spot, amount, decision.verdict, paid, decision.moves_to)

    def _explain_unknown(self, spot: Spot) -> str:
        numbers = [other.number for other in self.offers if other.bet == spot.bet]
        if not numbers:
            names = ", ".join(dict.fromkeys(other.bet for other in self.offers))
            return f"This table has no bet called '{spot.bet[:40]}'. It has {names}."
        if numbers == [None]:
            return f"{Spot(spot.bet).title} takes no number."
        if len(numbers) > 12:
            numbers = [*numbers[:4], "...", numbers[-1]]
        problem = f"There is no {spot.title[:60]}." if spot.number else f"{spot.title} needs a number."
        return f"{problem} Choose from {', '.join(map(str, numbers))}."
