"""The bets that a casino game takes, and how they are placed and taken back."""

from collections.abc import Mapping
from typing import ClassVar

from server.games.casino.bets import Bets, InvalidBet, Offer, Point, Spot
from server.games.casino.limits import check_amount, check_cash, check_each, check_total
from server.games.casino.money import CHIP, Money, round_to_nearest


class BettingRules:
    """One game with its house options. It holds no state of play, and changes nothing that it is given."""

    kind: ClassVar[str]
    offers: Mapping[Spot, Offer]
    casino: bool = False  # a casino's house rules: limits for each bet, and whole chips only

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
