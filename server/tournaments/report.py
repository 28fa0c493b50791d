"""A tournament as it is shown: on the wire, and in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Mapping

from protocol import tournaments as wire
from server.tournaments.pairing import planned_rounds
from server.tournaments.standings import TIEBREAKS, standings
from server.tournaments.tournament import PairedTable, Tournament

UNKNOWN_NAME = "(gone)"

_COLUMNS = "rank", "name", "points", "played", "tiebreak", "margin", "withdrawn", "program", "player"


def report(code: str, seq: int, tournament: Tournament, known: Iterable[wire.Named]) -> wire.Tournament:
    terms = tournament.terms
    named = {it: wire.Named(player=it, name=UNKNOWN_NAME) for it in tournament.members}
    named |= {it.player: it for it in known}
    return wire.Tournament(
        code=code,
        seq=seq,
        name=terms.name,
        format=terms.format,
        status=tournament.status,
        round=len(tournament.rounds),
        rounds=planned_rounds(tournament),
        organiser=named[terms.organiser],
        options=terms.options,
        wait=terms.wait,
        tiebreak=TIEBREAKS[terms.format],
        standings=[
            wire.Entrant(**it._asdict() | dict(named[it.player]), withdrawn=it.player in tournament.withdrawn)
            for it in standings(tournament)
        ],
        tables=[_pairing(table, named) for table in tournament.current.tables],
        byes=[named[player] for player in tournament.current.byes],
    )


def _pairing(table: PairedTable, named: Mapping[str, wire.Named]) -> wire.Pairing:
    (first, second), room, result = table
    return wire.Pairing(
        players=(named[first], named[second]),
        room=room,
        finished=result is not None,
        winner=None if result is None or result.winner is None else table.players[result.winner],
        scores=result.scores if result else None,
        reason=result.reason if result else None,
    )


def csv_lines(shown: wire.Tournament) -> list[str]:
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS, extrasaction="ignore")
    writer.writeheader()
    for it in shown.standings:
        marks = {"withdrawn": "yes" * it.withdrawn, "program": "yes" * it.program}
        writer.writerow(it.model_dump() | marks | {"name": _as_text(it.name), "player": f"#{it.player}"})
    return text.getvalue().splitlines()


def _as_text(name: str) -> str:
    """With an apostrophe wherever a spreadsheet might see a formula or a number. Some split at semicolons."""
    return re.sub(r"(^|;)(?! ?[^\W\d_])", r"\1'", name)
