"""Whole tournaments, played by lot without a server."""

import csv
from collections import Counter
from itertools import combinations
from random import Random

import pytest

from protocol.errors import Refusal
from protocol.tournaments import Named
from server.games.base import Outcome
from server.tournaments import decisions
from server.tournaments.events import Created, Paired, Scored, read_entries, write_entry
from server.tournaments.report import csv_lines, report
from server.tournaments.standings import standings
from server.tournaments.tournament import fold


def after(tournament, decide, *arguments):
    return fold(tournament, read_entries([write_entry(decide(tournament, *arguments))]))


def started(kind, players, rounds=None):
    tournament = fold(None, [Created("Cup", kind, "host", rounds, {}, 120)])
    for player in players if isinstance(players, str) else map(str, range(players)):
        tournament = after(tournament, decisions.join, player)
    return after(tournament, decisions.start, "host")


def play_round(tournament, rng):
    tournament = after(tournament, decisions.next_round, rng.getrandbits(32))
    outcomes = {room: Outcome(rng.randrange(2), "points", (0, 0)) for room in tournament.open_tables()}
    return after(tournament, decisions.score, outcomes)


def play_out(tournament, rng):
    while tournament.status != "finished":
        tournament = play_round(tournament, rng)
    return tournament


def meetings(tournament):
    """Who met, having checked what must hold of any tournament."""
    met = [frozenset(table.players) for table in tournament.tables()]
    assert len(met) == len(set(met))
    assert max(Counter(player for it in tournament.rounds for player in it.byes).values(), default=0) <= 1
    for it in tournament.rounds:
        placed = [*it.byes, *(player for table in it.tables for player in table.players)]
        assert len(placed) == len(set(placed))
    return set(met)


@pytest.mark.parametrize("kind", ["round_robin", "swiss"])
@pytest.mark.parametrize("size", [2, 3, 6, 7, 12])
def test_given_the_rounds_everyone_meets_everyone_in_the_fewest(kind, size):
    end = play_out(started(kind, size, rounds=100), Random(size))

    assert meetings(end) == set(map(frozenset, combinations(end.entrants, 2)))
    assert len(end.rounds) == size - 1 + size % 2


@pytest.mark.parametrize(("size", "rounds"), [(4, 2), (5, 3), (16, 4), (33, 6)])
def test_a_swiss_places_everyone_in_every_round_and_a_bye_scores(size, rounds):
    end = play_out(started("swiss", size), Random(size))

    assert (len(end.rounds), len(meetings(end))) == (rounds, rounds * (size // 2))
    assert sum(it.points for it in standings(end)) == rounds * ((size + 1) // 2)


def test_in_a_swiss_like_meets_like_and_the_bye_goes_low():
    rng = Random(1)
    end = play_out(started("swiss", 16), rng)
    assert Counter(it.points for it in standings(end)) == {4: 1, 3: 4, 2: 6, 1: 4, 0: 1}

    first = play_round(started("swiss", 9), rng)
    (bye,) = play_round(first, rng).current.byes
    assert {it.player: it.points for it in standings(first)}[bye] == 0


@pytest.mark.parametrize("kind", ["round_robin", "swiss"])
def test_it_ends_without_a_repeat_however_people_come_and_go(kind):
    for seed in range(40):
        rng = Random(seed)
        tournament = started(kind, rng.randint(2, 8), rng.choice([None, 4, 6]) if kind == "swiss" else None)
        while (tournament := play_round(tournament, rng)).status != "finished":
            assert not tournament.withdrawn & {
                p for it in tournament.current.tables if it.room for p in it.players
            }
            change = rng.choice([decisions.join, decisions.withdraw])
            tournament = after(tournament, change, str(rng.randrange(10)))
        met = meetings(tournament)
        if kind == "round_robin":
            assert met == set(map(frozenset, combinations(tournament.entrants, 2)))


def test_in_a_round_robin_the_opponents_of_one_who_withdrew_win_without_play():
    end = play_out(after(started("round_robin", "abcd"), decisions.withdraw, "a"), Random(0))

    theirs = [table for table in end.tables() if "a" in table.players]
    assert [(it.room, it.players[1 - it.result.winner]) for it in theirs] == [(None, "a")] * 3


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("swiss", [("a", 1, 2, 2), ("c", 2, 1, 2), ("b", 3, 1, 2), ("d", 4, 0, 2)]),
        ("round_robin", [("a", 1, 2, 2), ("c", 2, 1, 0), ("b", 3, 1, 0), ("d", 4, 0, 0)]),
    ],
)
def test_points_come_first_then_the_tiebreak_then_the_margin(kind, expected):
    tournament = started(kind, "abcd")
    assert [it.rank for it in standings(tournament)] == [1, 1, 1, 1]
    for pairs, loser_scores in ((("ab", "cd"), (1, 0)), (("ac", "bd"), (9, 9))):
        scored = [Scored(index, 0, (10, score), "points") for index, score in enumerate(loser_scores)]
        tournament = fold(tournament, [Paired(tuple((*it, "ROOM") for it in pairs), ()), *scored])

    assert [(it.player, it.rank, it.points, it.tiebreak) for it in standings(tournament)] == expected


def test_the_129th_is_refused_but_one_who_withdrew_can_return():
    full = after(started("swiss", 128), decisions.withdraw, "0")

    with pytest.raises(Refusal, match="holds 128"):
        decisions.join(full, "late")
    assert len(after(full, decisions.join, "0").active) == 128


def test_names_stay_text_in_a_spreadsheet():
    safe = {
        "=1+1": "'=1+1",
        "@A1": "'@A1",
        "-2": "'-2",
        "007": "'007",
        "a;=1": "a;'=1",
        'Zoë, "Z"': 'Zoë, "Z"',
    }
    names = [Named(player=player, name=name) for player, name in zip("abcdef", safe, strict=True)]

    rows = csv.DictReader(csv_lines(report("T", 1, started("swiss", "abcdef"), names)))

    assert [row["name"] for row in rows] == list(safe.values())


def test_a_spreadsheet_tells_namesakes_apart_and_marks_a_program():
    names = [Named(player="a", name="Ann"), Named(player="b", name="Ann", program=True)]

    rows = csv.DictReader(csv_lines(report("T", 1, started("swiss", "ab"), names)))

    assert [(row["player"], row["program"]) for row in rows] == [("#a", ""), ("#b", "yes")]
