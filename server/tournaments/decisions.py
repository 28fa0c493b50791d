"""The ways in which a tournament changes. Each returns the events to commit, or raises Refusal."""

from collections.abc import Mapping
from random import Random

from protocol.errors import Code, Refusal
from protocol.room_codes import new_code
from protocol.tournaments import MOST_ENTRANTS
from server.games.base import Outcome
from server.tournaments import events, pairing
from server.tournaments.events import TournamentEvent
from server.tournaments.tournament import Tournament

Events = list[TournamentEvent]

_FORFEITS = ("absence", "abandoned")


def join(tournament: Tournament, player: str) -> Events:
    """Also late, and also after withdrawing."""
    if player in tournament.active:
        return []
    _check_unfinished(tournament)
    if player not in tournament.entrants and len(tournament.entrants) >= MOST_ENTRANTS:
        raise Refusal(Code.TOURNAMENT_FULL, f"A tournament holds {MOST_ENTRANTS} players. You can watch it.")
    return [events.Joined(player)]


def withdraw(tournament: Tournament, player: str) -> Events:
    """From the next round on. A match in play is still theirs to finish or resign."""
    _check_unfinished(tournament)
    return [events.Withdrew(player)] if player in tournament.active else []


def expel(tournament: Tournament, player: str) -> Events:
    """They are banned or erased. Nobody else could start what they organise, so it is called off."""
    called_off = lapse(tournament) if player == tournament.terms.organiser else []
    return withdraw(tournament, player) + called_off


def start(tournament: Tournament, player: str) -> Events:
    _check_organiser(tournament, player, "start")
    if tournament.status == "playing":
        return []
    _check_unfinished(tournament)
    if len(tournament.active) < 2:
        raise Refusal(Code.WRONG_PHASE, "A tournament needs two players before it can start.")
    return [events.Started()]


def end(tournament: Tournament, player: str) -> Events:
    _check_organiser(tournament, player, "end")
    return [] if tournament.status == "finished" else [events.Ended()]


def lapse(tournament: Tournament) -> Events:
    return [events.Ended()] if tournament.status == "waiting" else []


def score(tournament: Tournament, outcomes: Mapping[str, Outcome]) -> Events:
    """Count the matches that have ended. Whoever forfeits is withdrawn, or each round would wait."""
    happened: Events = []
    waited_for, active = tournament.open_tables(), tournament.active
    for index, (players, room, _) in enumerate(tournament.current.tables):
        if room and room in waited_for and (outcome := outcomes.get(room)):
            happened.append(events.Scored(index, outcome.winner, outcome.scores, outcome.reason))
            if outcome.reason in _FORFEITS:
                gone = [player for seat, player in enumerate(players) if seat != outcome.winner]
                happened += [events.Withdrew(player) for player in gone if player in active]
    return happened


def next_round(tournament: Tournament, seed: int) -> Events:
    """Or else the end. It can take a second."""
    pairs, byes = pairing.pair(tournament, Random(seed))
    if not pairs:
        return [events.Ended()]
    tables, walkovers = [], []
    for index, players in enumerate(pairs):
        there = [seat for seat, player in enumerate(players) if player not in tournament.withdrawn]
        tables.append((*players, new_code() if len(there) == 2 else None))
        if len(there) < 2:
            walkovers.append(events.Scored(index, there[0] if there else None, (0, 0), "withdrawal"))
    return [events.Paired(tuple(tables), tuple(byes)), *walkovers]


def _check_unfinished(tournament: Tournament) -> None:
    if tournament.status == "finished":
        raise Refusal(Code.WRONG_PHASE, "That tournament is over.")


def _check_organiser(tournament: Tournament, player: str, verb: str) -> None:
    if player != tournament.terms.organiser:
        raise Refusal(Code.NOT_ORGANISER, f"Only the organiser can {verb} the tournament.")
