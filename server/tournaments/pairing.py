"""Who plays whom. No two meet twice, and nobody has two byes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from random import Random

from server.tournaments.standings import standings
from server.tournaments.tournament import Tournament

Pair = tuple[str, str]

_NOBODY = ""  # the opponent of whoever has the bye
_SHUFFLE = 100  # the most by which chance prefers one pair to another
_POINT = 100 * _SHUFFLE  # more than chance comes to over all the tables


def planned_rounds(tournament: Tournament) -> int:
    """Late entries and withdrawals can change it."""
    played, size, asked = len(tournament.rounds), len(tournament.entrants), tournament.terms.rounds
    if tournament.status == "finished":
        return played
    if size < 2:
        return asked or 0
    if tournament.terms.format == "swiss":
        return min(asked or (size - 1).bit_length(), _rounds_for_all_to_meet(size))
    unmet = _unmet(tournament, tournament.entrants)
    needed = played + max(-(-len(unmet) // (size // 2)), *_matches_left(unmet).values(), 0)
    return min(asked or needed, needed)


def pair(tournament: Tournament, rng: Random) -> tuple[list[Pair], list[str]]:
    """The next round's pairs, the leaders' first, and its byes. With no pairs, the tournament is over."""
    if len(tournament.rounds) >= planned_rounds(tournament):
        return [], []
    is_swiss = tournament.terms.format == "swiss"
    field = tournament.active if is_swiss else tournament.entrants
    unmet = _unmet(tournament, field)
    had_bye = {player for it in tournament.rounds for player in it.byes}
    pairs = _around_the_circle(field, len(tournament.rounds))
    all_meet = not is_swiss or planned_rounds(tournament) >= _rounds_for_all_to_meet(len(field))
    if not (all_meet and _fits(tournament, field, pairs, unmet)):
        weights = _by_points(tournament, unmet, had_bye, rng) if is_swiss else _by_matches_left(unmet)
        pairs = _best_matching(weights)
    place = {it.player: index for index, it in enumerate(standings(tournament))}
    in_order = [sorted(it, key=place.__getitem__) for it in pairs if _NOBODY not in it]
    in_order.sort(key=lambda it: place[it[0]])
    busy = had_bye.union(*in_order)
    return [(a, b) for a, b in in_order], [player for player in tournament.active if player not in busy]


def _rounds_for_all_to_meet(size: int) -> int:
    return size - 1 + size % 2


def _unmet(tournament: Tournament, field: Sequence[str]) -> list[Pair]:
    met = {table.players for table in tournament.tables()}
    return [(a, b) for a, b in combinations(field, 2) if (a, b) not in met and (b, a) not in met]


def _matches_left(unmet: list[Pair]) -> Counter[str]:
    return Counter(player for it in unmet for player in it)


def _around_the_circle(field: Sequence[str], turns: int) -> list[Pair]:
    """One stays put while the rest move round a place, so all meet in the fewest rounds."""
    seats = [*field, *[_NOBODY] * (len(field) % 2)]
    seats[1:] = seats[1 + turns :] + seats[1 : 1 + turns]
    return [(seats[index], seats[-1 - index]) for index in range(len(seats) // 2)]


def _fits(tournament: Tournament, field: Sequence[str], pairs: list[Pair], unmet: list[Pair]) -> bool:
    """The circle serves only for as long as the field is the one that began."""
    first = tournament.rounds[:1]
    began = {player for it in first for table in it.tables for player in table.players}
    began.update(*(it.byes for it in first))
    free = set(map(frozenset, unmet))
    return began in (set(), set(field)) and all(_NOBODY in it or frozenset(it) in free for it in pairs)


def _by_points(tournament: Tournament, unmet: list[Pair], had_bye: set[str], rng: Random) -> dict[Pair, int]:
    """Swiss: like meets like, and the bye goes as low as it can."""
    points = {it.player: it.points for it in standings(tournament)} | {_NOBODY: -1}
    if len(tournament.active) % 2:
        unmet = unmet + [(player, _NOBODY) for player in tournament.active if player not in had_bye]
    return {(a, b): rng.randrange(_SHUFFLE) - _POINT * (points[a] - points[b]) ** 2 for a, b in unmet}


def _by_matches_left(unmet: list[Pair]) -> dict[Pair, int]:
    """A round robin that someone joined late: those with the most still to play go first."""
    left = _matches_left(unmet)
    return {(a, b): left[a] + left[b] for a, b in unmet}


def _best_matching(weights: Mapping[Pair, int]) -> list[Pair]:
    """As many pairs as can be, and of those the heaviest."""
    import networkx  # slow to import, and only the process that pairs needs it

    graph = networkx.Graph()
    graph.add_weighted_edges_from((a, b, weight) for (a, b), weight in weights.items())
    return list(networkx.max_weight_matching(graph, maxcardinality=True))
