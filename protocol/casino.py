"""Roulette and Craps on the wire: their options, their moves, their part of a snapshot and their guide."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from protocol.base import Count, Face, Lenient, Sentence, Strict, Word

MOST_SEATS = 6
STARTING_CHIPS = 1000
CASINO_ODDS = "3-4-5"
_MOST_BETS = 512
_MULTIPLES = "^[1-9][0-9]{0,3}(-[1-9][0-9]{0,3}-[1-9][0-9]{0,3})?x?$"

Chips = Annotated[float, Field(ge=-(2**53), le=2**53)]
Point = Annotated[int, Field(ge=2, le=12)]
SpotNames = Annotated[list[Word], Field(max_length=_MOST_BETS)]


class TableOptions(Strict):
    minimum: int = Field(
        default=1, ge=1, le=STARTING_CHIPS, description="The least for one player's bets, as `house` says."
    )
    maximum: int = Field(
        default=100,
        validate_default=True,
        ge=1,
        le=1_000_000,
        description="The most for one player's bets, as `house` says.",
    )
    countdown: int = Field(
        default=20, ge=1, le=600, description="Seconds that the table waits once someone is ready."
    )

    house: Literal["simple", "casino"] = Field(
        default="simple",
        description="`simple` limits all of a player's bets together, and pays exactly. `casino` limits each "
        "bet but odds, pays whole chips, leaves winning Place bets up, and takes bets on the zeros.",
    )

    @field_validator("maximum")
    @classmethod
    def _reaches_the_minimum(cls, maximum: int, info: ValidationInfo) -> int:
        if maximum < (minimum := info.data.get("minimum", 1)):
            raise ValueError(f"must be at least the minimum of {minimum}, and is {maximum}")
        return maximum


class RouletteOptions(TableOptions):
    european: bool = Field(default=False, description="The wheel without 00.")
    half_back: bool = Field(default=False, description="European, and 0 returns half an even-money bet.")

    @model_validator(mode="before")
    @classmethod
    def _half_back_implies_european(cls, given: Any) -> Any:
        implied = isinstance(given, dict) and given.get("half_back") is True
        return {"european": True, **given} if implied else given

    @field_validator("half_back")
    @classmethod
    def _is_not_american(cls, half_back: bool, info: ValidationInfo) -> bool:
        if half_back and info.data.get("european") is False:
            raise ValueError("is a rule of the European wheel")
        return half_back


class CrapsOptions(TableOptions):
    odds: str | None = Field(
        default=None,
        description="Caps odds bets at a multiple, such as 2 or 3-4-5.",
        json_schema_extra={"pattern": _MULTIPLES},
    )
    triple_field: bool = Field(default=False, description="The Field pays 3:1 on 12.")

    @model_validator(mode="before")
    @classmethod
    def _a_casino_caps_odds(cls, given: Any) -> Any:
        implied = isinstance(given, dict) and given.get("house") == "casino" and given.get("odds") is None
        return {**given, "odds": CASINO_ODDS} if implied else given

    @field_validator("odds")
    @classmethod
    def _is_a_multiple(cls, odds: str | None) -> str | None:
        if odds is not None and not re.fullmatch(_MULTIPLES, odds):
            raise ValueError("must be a multiple from 1 to 9999, or three of them as in 3-4-5")
        return odds and odds.removesuffix("x")


class _AtSpot(Strict):
    bet: str = Field(max_length=32)
    number: str | None = Field(default=None, max_length=32)


class BetMove(_AtSpot):
    """Put chips on a bet, on top of any that you have there."""

    kind: Literal["bet"] = "bet"
    amount: int = Field(gt=-(2**53), lt=2**53, description="Whole chips, 1 or more.")


class RemoveMove(_AtSpot):
    """Take one of your bets back, with any odds behind it. A fee is not returned."""

    kind: Literal["remove"] = "remove"


class RepeatMove(Strict):
    """Put back the bets of the last round that you played, as far as they are open now."""

    kind: Literal["repeat"] = "repeat"


class RebuyMove(Strict):
    """Start afresh with a full stack, when you are broke."""

    kind: Literal["rebuy"] = "rebuy"


class PressMove(Strict):
    """Double one of your bets; or if none is named, those that have just won and stayed up."""

    kind: Literal["press"] = "press"
    bet: str | None = Field(default=None, max_length=32)
    number: str | None = Field(default=None, max_length=32)


class MaxOddsMove(Strict):
    """Craps: put all the odds that the table and your chips allow behind your line and come bets."""

    kind: Literal["max_odds"] = "max_odds"


class SpreadMove(Strict):
    """Craps: place 5, 6, 8 and 9 (`inside`), or those with 4 and 10 (`across`)."""

    kind: Literal["inside", "across"]
    amount: int = Field(
        ge=1,
        lt=2**40,
        description="For each number, rounded up to fives, and to as many sixes on 6 and 8. "
        "A multiple of 22 inside, or of 32 across, is the total.",
    )


class CallMove(Strict):
    """Craps under casino rules: call your Place and Buy bets off, or on again."""

    kind: Literal["off", "on"]


class Spot(Lenient):
    bet: Word
    number: Word | None = None

    @property
    def name(self) -> str:
        """As `choices` lists it, and as players type it."""
        return f"{self.bet} {self.number}" if self.number else self.bet


class Wager(Spot):
    amount: Count


class Settlement(Wager):
    """What the last round did to one bet."""

    verdict: Word = Field(description="won, lost, pushed, moved, or returned (under the minimum).")
    net: Chips = Field(description="The profit; negative for a loss. A fee was paid earlier.")
    why: Sentence


class Choices(Lenient):
    """What one seat may do now. A bet is named with its number, as in `place 6`."""

    closed: SpotNames = Field(default_factory=list, description="Bets of the guide that are not open now.")
    fixed: SpotNames = Field(default_factory=list, description="Its bets that cannot be taken back.")
    repeat: Count = Field(default=0, description="The chips that `repeat` would bet.")
    rebuy: bool = Field(default=False, description="Whether it is broke, and may `rebuy`.")
    off: bool = Field(default=False, description="Whether it has called its Place and Buy bets off.")


class TableGame(Lenient):
    """`chips`, `bets`, `ready`, `settled` and `choices` are indexed by seat."""

    round: Count = Field(description="Spins or throws so far.")
    chips: list[Chips] = Field(description="In hand. Each is a whole number of 1/120ths.")
    bets: list[Annotated[list[Wager], Field(max_length=_MOST_BETS)]]
    ready: list[bool]
    settled: list[Annotated[list[Settlement], Field(max_length=_MOST_BETS)]]
    choices: list[Choices]
    call: Sentence | None = Field(description="The last result, as a dealer would announce it.")
    resting: SpotNames = Field(default_factory=list, description="Bets that are down, but not working now.")
    house: Chips = Field(description="The house's take so far.")
    issued: Chips = Field(description="Handed out, less what leavers took: all chips, bets and the take.")

    @model_validator(mode="after")
    def _has_every_seat(self) -> Self:
        if not len(self.chips) == len(self.bets) == len(self.ready) == len(self.settled) == len(self.choices):
            raise ValueError("the lists that go by seat differ in length")
        return self


class Spin(Lenient):
    pocket: Word


class RouletteGame(TableGame):
    kind: Literal["roulette"] = "roulette"
    last: Spin | None
    recent: list[Spin] = Field(max_length=64, description="Newest first.")


class Throw(Lenient):
    dice: tuple[Face, Face]


class CrapsGame(TableGame):
    kind: Literal["craps"] = "craps"
    last: Throw | None
    recent: list[Throw] = Field(max_length=64, description="Newest first.")
    point: Point | None = Field(description="Null while it is off.")
    shooter: Count | None = Field(description="The seat that holds the dice.")


class Offer(Spot):
    title: Word
    pays: Word = Field(description="For people, such as `7:6` or `1:1, 2:1 on 2/12`.")
    fee: Chips = Field(description="For each chip bet, on top of it.")
    unit: Count = Field(default=1, description="Other amounts than its multiples are paid rounded down.")
    edge: float = Field(description="The house edge: the expected loss divided by the price.")
    exact_edge: Word = Field(description="The same as a fraction, such as `1/19`.")
    covers: SpotNames = Field(default_factory=list, description="In Roulette, the pockets that win it.")


class TableGuide(Lenient):
    offers: list[Offer] = Field(default_factory=list, max_length=_MOST_BETS, description="Every bet.")
