"""The commands of a casino table. Whether a bet stands is for the server."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from pydantic import BaseModel, ValidationError

from client.commands.base import Command, always, at_table
from client.games.casino import words
from client.games.casino.reading import Nicknames, read_move, read_spot
from client.games.casino.table import CHIP, Table
from client.state.model import Model, Row, Sheet
from protocol.bet_names import read_amount
from protocol.casino import RebuyMove, RemoveMove, RepeatMove, TableGame
from protocol.errors import CommandError
from protocol.flip import ReadyMove
from protocol.replies import Guide
from protocol.requests import GetGuide

if TYPE_CHECKING:
    from client.session.core import Session


async def _table(session: "Session") -> Table:
    if not isinstance(session.room.state.game, TableGame):
        raise CommandError("The server has sent no table for this room.")
    if session.room.guide is None:
        await session.ask(GetGuide(room=session.room.code), Guide)
    return Table(session.room)


async def _play(move: BaseModel, said: str, session: "Session", text: str = "") -> None:
    async with session.turn(said):
        await session.move(move)


async def _bet(nicknames: Nicknames, session: "Session", table: Table, text: str) -> None:
    await _play(read_move(table, nicknames, text), f"bet {text}", session)


async def _remove(nicknames: Nicknames, session: "Session", table: Table, text: str) -> None:
    if text.lower() == "all":
        await _clear(session, table, "")
        return
    spot = read_spot(table, nicknames, text)
    await _play(RemoveMove(bet=spot.bet, number=spot.number), f"remove {text}", session)


async def _clear(session: "Session", table: Table, text: str) -> None:
    async with session.turn("clear"):
        if not (names := (await _table(session)).removable):
            raise CommandError("You have no bet that can be taken back.")
        for name in names:
            if name in (await _table(session)).removable:  # Odds come down with their bet.
                bet, _, number = name.partition(" ")
                await session.move(RemoveMove(bet=bet, number=number or None))


async def _chip(session: "Session", table: Table, text: str) -> None:
    if (amount := read_amount(text) if text else table.chip) < 1:
        raise CommandError("A chip is worth 1 or more.")
    session.model.room = replace(session.room, memo={CHIP: amount})
    session.say(f"A bet with no amount is now {amount:,}.", "aside")


async def _odds(nicknames: Nicknames, session: "Session", table: Table, text: str) -> None:
    if not text:
        session.show(Sheet("Every bet at this table", _every_bet(table)))
        return
    name = read_spot(table, nicknames, text).name
    offer = table.offer(name)
    lines = [f"{table.title(name)} {words.terms(offer)}."] if offer else _listed(table, name)
    if not lines:
        raise CommandError(f"This table has no bet called {text}. Type odds for the list.")
    for line in lines:
        session.say(line, "notice")


def _listed(table: Table, bet: str) -> list[str]:
    """A line for the numbers of a bet that have the same terms."""
    offers = sorted((offer for offer in table.offers.values() if offer.bet == bet), key=words.terms)
    lines = []
    for terms, group in groupby(offers, key=words.terms):
        numbers = [offer.number for offer in group if offer.number]
        shown = ", ".join(numbers if len(numbers) <= 3 else [numbers[0], "...", numbers[-1]])
        lines.append(f"{bet} {shown}".strip() + f": {terms}")
    return lines


def _every_bet(table: Table) -> list[Row]:
    bets = dict.fromkeys(offer.bet for offer in table.offers.values())
    return [Row(line) for bet in bets for line in _listed(table, bet)]


async def _results(session: "Session", table: Table, text: str) -> None:
    if table.game.call is None:
        raise CommandError("No round has been played yet.")
    rows = []
    for seat in table.paid_seats():
        rows.append(Row(f"{table.name(seat)}: {words.money(words.net(table, seat), '+')}", "title"))
        rows += [Row(f"  {fate}") for fate in words.fates(table, seat)]
    session.show(Sheet(f"Round {table.game.round}: {table.game.call}", rows or [Row("No bet was decided.")]))


def _at_table(
    run: Callable[["Session", Table, str], Awaitable[None]],
) -> Callable[["Session", str], Awaitable[None]]:
    async def with_table(session: "Session", text: str) -> None:
        try:
            await run(session, await _table(session), text)
        except ValidationError:
            raise CommandError("No bet has such a long name. Type odds for the list.") from None
        except ValueError as error:
            raise CommandError(str(error)) from None

    return with_table


def _seen(model: Model) -> Table | None:
    return Table(model.room) if model.room and isinstance(model.room.state.game, TableGame) else None


def _when(holds: Callable[[Table], object]) -> Callable[[Model], bool]:
    return lambda model: (table := _seen(model)) is not None and bool(holds(table))


def _among(names: Callable[[Table], Sequence[str]]) -> Callable[[Model], Sequence[str]]:
    return lambda model: names(table) if (table := _seen(model)) else ()


def _open_bets(table: Table) -> list[str]:
    return [name for name in table.offers if name not in table.choices.closed]


def commands(kind: str, example: str, nicknames: Nicknames) -> Sequence[Command]:
    ask = partial(Command, needs=at_table(kind))
    move = partial(ask, is_move=True)
    return (
        move(
            "bet BET AMOUNT",
            f"Put chips on a bet: bet {example}",
            _at_table(partial(_bet, nicknames)),
            offered=_when(lambda table: table.seat is not None),
            arguments=_among(_open_bets),
        ),
        move(
            "remove BET",
            f"Take a bet back: remove {example.rpartition(' ')[0]}",
            _at_table(partial(_remove, nicknames)),
            offered=_when(lambda table: table.removable),
            aliases=("rm", "unbet"),
            arguments=_among(lambda table: table.removable),
        ),
        move("clear", "Take back every bet that you may", _at_table(_clear)),
        move(
            "repeat",
            "Put back your last round's bets (F2)",
            partial(_play, RepeatMove(), "repeat"),
            offered=_when(lambda table: table.choices.repeat),
            aliases=("rebet", "same"),
        ),
        move(
            "ready",
            "Finish betting, so that the round is played (F3)",
            partial(_play, ReadyMove(), "ready"),
            offered=_when(lambda table: table.may_move),
            aliases=("r", "spin", "roll", "throw", "done"),
        ),
        move(
            "rebuy",
            "Start afresh when you are broke",
            partial(_play, RebuyMove(), "rebuy"),
            offered=_when(lambda table: table.choices.rebuy),
            aliases=("afresh",),
        ),
        ask("chip AMOUNT", "Set what a click bets (Page Up, Page Down)", _at_table(_chip)),
        ask(
            "odds [BET]",
            "Show payouts and house edges",
            _at_table(partial(_odds, nicknames)),
            offered=always,
            aliases=("bets", "pays"),
            arguments=_among(lambda table: list(table.offers)),
        ),
        ask(
            "results",
            "Show what the last round did to every bet",
            _at_table(_results),
            offered=_when(lambda table: table.game.call),
        ),
    )
