"""A casino game as a room plays it: coming and going, when a round is played, and the snapshot."""

from abc import abstractmethod
from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random
from typing import Any

import msgspec

from protocol.casino import MOST_SEATS
from protocol.games import Move
from server.games.base import DropInGame, Event, Options
from server.games.casino import table as tables
from server.games.casino.bets import Point, Spot, rounded_down
from server.games.casino.dealer import FULL_STACK, RETURNED, Dealer
from server.games.casino.edge import house_edge
from server.games.casino.money import CHIP, to_number
from server.games.casino.rules import Rules
from server.games.casino.table import AnyState, Gambler, Payout, Wager
from server.games.errors import IllegalMove

_MOST_ENCODED = 2_048
_lately_encoded: OrderedDict[tuple[int, str], tuple[object, msgspec.Raw]] = OrderedDict()


class LiveTable(DropInGame[AnyState]):
    """A game gives its rules, and the words for its results."""

    event_types: tuple[type[Event], ...] = tables.EVENTS
    most_seats = MOST_SEATS
    endless_moves = frozenset({"bet", "remove", "repeat", "off", "on"})

    @abstractmethod
    def rules(self, options: Options) -> Rules[Any]:
        """The same object for the same options."""

    @abstractmethod
    def show(self, result: Any) -> object:
        """A result as the wire carries it."""

    @abstractmethod
    def call(self, point: Point, result: Any) -> str:
        """What the dealer announces, given the point before the result."""

    @abstractmethod
    def explain(self, table: AnyState, payout: Payout, result: Any) -> str:
        """Why the last result did this to a bet."""

    def initial(self, options: Options) -> AnyState:
        return self.state_type(dict(options))

    def evolve(self, state: AnyState, event: Event) -> AnyState:
        return tables.evolve(state, event)

    def decide(self, state: AnyState, seat: int, move: Move) -> Sequence[Event]:
        dealer = self.dealer(state, seat)
        match move.kind:
            case "bet":
                return dealer.place([Wager(move.bet, move.number, move.amount)])
            case "remove":
                return [dealer.take_back(Spot(move.bet, move.number))]
            case "press":
                return dealer.press(Spot(move.bet, move.number) if move.bet else None)
            case "off" | "on":
                return [dealer.call(move.kind == "off")]
            case "repeat":
                return dealer.repeat()
            case "rebuy":
                return [dealer.rebuy()]
            case "ready":
                return [dealer.finish_betting()]
        raise IllegalMove("wrong_phase", f"This is a {self.kind.title()} table: bet, remove or say ready.")

    def advance(self, state: AnyState, present: frozenset[int], hurry: bool, rng: Random) -> Sequence[Event]:
        leavers = {seat: one for seat, one in enumerate(state.gamblers) if one.has_chips and not one.seated}
        if done := [tables.CashedOut(seat, one.cash) for seat, one in leavers.items() if not one.wagers]:
            return done
        seated = {seat: one for seat, one in enumerate(state.gamblers) if one.seated}
        someone_is_ready = any(one.ready for one in state.gamblers)
        stragglers = any(not one.ready for seat, one in seated.items() if seat in present)
        only_leavers = leavers and not seated
        if only_leavers or (someone_is_ready and (hurry or not stragglers)):
            return self._play_round(state, present, rng)
        return ()

    def after_round(self, state: AnyState, result: Any, present: frozenset[int]) -> Sequence[Event]:
        """What else a result brings about, given the table before it."""
        return ()

    def _play_round(self, state: AnyState, present: frozenset[int], rng: Random) -> Sequence[Event]:
        """The result is drawn in the very step that closes the betting, so no bet can follow it."""
        rules = self.rules(state.options)
        result = rules.draw(rng)
        payouts = tuple(self.dealer(state, seat).pay(result) for seat in range(len(state.gamblers)))
        drawn = tables.Drawn(result, rules.next_point(state.point, result), payouts)
        return [drawn, *self.after_round(state, result, present)]

    def sit(self, state: AnyState, seat: int) -> Sequence[Event]:
        if self.has_stakes(state, seat):
            return [tables.SatAgain(seat)]
        return [tables.ChipsIssued(seat, FULL_STACK)]

    def depart(self, state: AnyState, seat: int, reason: str) -> Sequence[Event]:
        return [tables.StoodUp(seat)]

    def has_stakes(self, state: AnyState, seat: int) -> bool:
        return seat < len(state.gamblers) and state.gamblers[seat].has_chips

    def countdown(self, state: AnyState) -> float | None:
        return state.options["countdown"] if any(gambler.ready for gambler in state.gamblers) else None

    def view(self, state: AnyState) -> dict[str, Any]:
        """A move changes one seat, and a seat may have 161 bets, so each seat's parts are encoded once."""
        gamblers, recent = state.gamblers, [self.show(result) for result in state.recent]
        dealers = [self.dealer(state, seat) for seat in range(len(gamblers))]
        return {
            "kind": self.kind,
            "round": state.round,
            "chips": [to_number(gambler.cash) for gambler in gamblers],
            "bets": [_encoded(one.wagers, _bets, one) for one in gamblers],
            "ready": [gambler.ready for gambler in gamblers],
            "last": recent[0] if recent else None,
            "recent": recent,
            "call": self.call(state.point_before, state.recent[0]) if recent else None,
            "settled": [_encoded(one.payouts, self._settlements, state, one) for one in gamblers],
            "choices": [_encoded(dealer.gambler, _choices, dealer) for dealer in dealers],
            "house": to_number(state.house),
            "issued": to_number(state.issued),
        }

    def guide(self, options: Options) -> dict[str, Any]:
        return {"offers": _offers(self.rules(options))}

    def dealer(self, state: AnyState, seat: int) -> Dealer:
        options = state.options
        limits = options["minimum"], options["maximum"]
        return Dealer(self.rules(options), state.point, *limits, seat, state.gamblers[seat])

    def _settlements(self, state: AnyState, gambler: Gambler) -> list[dict[str, Any]]:
        return [
            {"bet": one.bet, "number": one.number, "amount": one.amount, "verdict": one.verdict}
            | {"net": to_number(one.net), "why": self._why(state, one)}
            for one in gambler.payouts
        ]

    def _why(self, state: AnyState, payout: Payout) -> str:
        if payout.verdict == RETURNED:
            return f"under the table minimum of {state.options['minimum']:,}"
        why = self.explain(state, payout, state.recent[0])
        rules, before = self.rules(state.options), state.point_before
        if rules.casino and (decision := rules.decide(before, payout.spot, state.recent[0])):
            if payout.amount * decision.returns % CHIP:
                why += f"; {rounded_down(rules.unit(before, payout.spot))}"
            why += "; it stays up" * decision.stays_up
        return why


def _encoded(source: object, build: Callable[..., object], *arguments: object) -> msgspec.Raw:
    """What `build` makes, as JSON. It is made anew only if `source` is another object than before."""
    key = id(source), build.__name__
    if key not in _lately_encoded:
        # The source is kept, so that its id cannot pass to another object.
        _lately_encoded[key] = source, msgspec.Raw(msgspec.json.encode(build(*arguments)))
        if len(_lately_encoded) > _MOST_ENCODED:
            _lately_encoded.popitem(last=False)
    _lately_encoded.move_to_end(key)
    return _lately_encoded[key][1]


def _bets(gambler: Gambler) -> list[dict[str, Any]]:
    return [
        {"bet": bet, "number": number, "amount": amount} for (bet, number), amount in gambler.bets.items()
    ]


def _choices(dealer: Dealer) -> dict[str, Any]:
    """A round replaces every gambler, so this changes only when the gambler does."""
    if not dealer.gambler.seated:
        return {}
    return {
        "closed": [*map(str, dealer.closed())],
        "fixed": [*map(str, dealer.fixed())],
        "repeat": sum(wager.amount for wager in dealer.repeatable()),
        "rebuy": dealer.is_broke(),
        **({"off": True} if dealer.gambler.called_off else {}),
    }


@lru_cache(maxsize=16)
def _offers(rules: Rules[Any]) -> list[dict[str, Any]]:
    edges = {spot: house_edge(rules, spot) for spot in rules.offers}
    return [
        spot._asdict()
        | {"title": spot.title, "pays": offer.pays, "fee": to_number(offer.fee)}
        | {"unit": rules.unit(None, spot) if offer.odds else 1}
        | {"edge": float(edges[spot]), "exact_edge": str(edges[spot])}
        for spot, offer in rules.offers.items()
    ]


def is_casino(options: Options) -> bool:
    """A table that was opened before there was such an option has the simple rules."""
    return options.get("house") == "casino"
