"""Organising a tournament, taking part in one, and keeping its standings on show."""

from collections.abc import Callable
from pathlib import Path

from client.session.core import Session
from client.state.actions import ActInTournament, Organise, ShowTable, ShowTournament, Visit
from client.state.model import Model, Question
from client.state.screens import InRoom, QrCode, Screen, TournamentSheet
from client.views import tournament as view
from protocol import requests
from protocol.errors import CommandError
from protocol.tournaments import Tournament, TournamentCsv

_MOST_KEPT = 16
_BYTE_ORDER_MARK = "\ufeff"  # or Excel misreads names that are not ASCII
_REQUESTS: dict[str, Callable[..., requests.Request]] = {
    "join": requests.JoinTournament,
    "withdraw": requests.LeaveTournament,
    "start": requests.StartTournament,
    "end": requests.EndTournament,
}


def _require_tournaments(session: Session) -> None:
    if session.channel and "tournaments" not in session.channel.welcome.features:
        raise CommandError("This server is too old for tournaments.")


def _sheet(model: Model, tournament: Tournament) -> TournamentSheet:
    return view.sheet(tournament, model.server, model.players[0])


def _put_on_show(session: Session, tournament: Tournament) -> None:
    model = session.model
    beneath = [screen for screen in model.screens if isinstance(screen, InRoom)]
    model.screens = [*beneath, _sheet(model, tournament)]
    session.show()


async def _follow(session: Session, code: str) -> Tournament:
    _require_tournaments(session)
    return await session.ask(requests.GetTournament(code=code, follow=True), Tournament)


async def show(session: Session, action: ShowTournament) -> None:
    base = session.model.screens[0]
    tournament = await _follow(session, action.code)
    if not _is_called_away(session.model, base):
        _put_on_show(session, tournament)


def _is_called_away(model: Model, base: Screen) -> bool:
    """A round may begin while a request is on its way, and the table then comes first."""
    return isinstance(model.screens[0], InRoom) and model.screens[0] != base


async def visit(session: Session, action: Visit) -> str | None:
    """Join, or look on. Says in which room the player is due, if in any."""
    tournament = await _follow(session, action.room)
    if not action.to_watch and tournament.status != "finished":
        tournament = await session.ask(requests.JoinTournament(code=tournament.code), Tournament)
        if (table := tournament.table_of(session.model.players[0])) and not table.finished:
            return table.room
    _put_on_show(session, tournament)
    return None


async def organise(session: Session, action: Organise) -> None:
    _require_tournaments(session)
    await show(session, ShowTournament((await session.ask(action.request, Tournament)).code))


async def act(session: Session, action: ActInTournament) -> None:
    model = session.model
    if action.verb == "export":
        await _export(session, action)
    elif action.verb == "qr":
        if (link := view.link_to(model.server, await _follow(session, action.code))) is None:
            raise CommandError(f"This server has no page for browsers. Pass on the code, {action.code}.")
        session.show(QrCode(link, on_light=action.on_light, command="tournament qr"))
    elif action.verb == "end" and not (action.is_sure or session.interface.is_piped):
        answers = {"yes": ActInTournament(action.code, "end", is_sure=True), "no": ShowTable()}
        session.pose(Question("End the tournament, with the standings as they are? Type yes or no.", answers))
    else:
        base = model.screens[0]
        tournament = await session.ask(_REQUESTS[action.verb](code=action.code), Tournament)
        if not _is_called_away(model, base) and action.verb != "start":
            _put_on_show(session, tournament)


async def _export(session: Session, action: ActInTournament) -> None:
    from client.local.replay import save_transcript

    export = await session.ask(requests.ExportTournament(code=action.code), TournamentCsv)
    path = action.path or Path(f"flip-{''.join(filter(str.isalnum, action.code))}.csv")
    save_transcript(path, [_BYTE_ORDER_MARK + "\n".join(export.lines)])
    session.say(f"Saved the standings as {path}.", "notice")


def hear(session: Session, after: Tournament) -> None:
    model = session.model
    before = model.tournaments.pop(after.code, None)
    model.tournaments = dict([*model.tournaments.items(), (after.code, after)][-_MOST_KEPT:])
    model.people.update({one.player: one.name for one in after.standings})
    model.screens = [
        _sheet(model, after) if isinstance(screen, TournamentSheet) and screen.code == after.code else screen
        for screen in model.screens
    ]
    if before is None:
        return
    is_on_show = isinstance(model.screen, TournamentSheet) and model.screen.code == after.code
    is_new_stage = (before.status, before.round) != (after.status, after.round)
    was, now = before.entrant(model.players[0]), after.entrant(model.players[0])
    if is_on_show and is_new_stage:
        session.show()
    elif is_on_show:
        for line in view.news(before, after):
            session.say(line, "aside")
    elif now and was and (now.withdrawn > was.withdrawn or after.status == "finished" != before.status):
        session.say(f"{view.own_part(after, now.player)} Type tournament for the standings.", "notice")
