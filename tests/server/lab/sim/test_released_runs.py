"""released_runs.json was written by the first release, and is never regenerated."""

import json
from pathlib import Path

import pytest

from server.lab.sim.arguments import parse

RELEASED = json.loads(Path(__file__).with_name("released_runs.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("flags", RELEASED)
def test_a_seeded_run_of_the_release_keeps_its_results(flip_sim, flags):
    run = flip_sim(f"{flags} --json").json
    players = {player["player"]: player for player in run.get("players", [run])}

    for name, figures in RELEASED[flags].items():
        sums = [round(sum(players[name][key]), 3) for key in ("durations", "maxima", "finals")]
        assert [*sums, players[name]["wagered"]] == figures, name


RELEASED_FLAGS = {
    **dict.fromkeys(["help", "version"]),
    **dict.fromkeys(["european", "half-back", "triple-field", "json"], ""),
    **dict.fromkeys(["stake", "base-bet", "stop-loss", "stop-win", "minimum", "maximum", "odds"], "=2"),
    **dict.fromkeys(["samples", "rounds", "seed", "jobs"], "=2"),
    **dict.fromkeys(["script", "csv", "plot"], "=a.svg"),
    "player": " flat",
    "bet": " field",
}


@pytest.mark.parametrize("flag", [flag for flag, value in RELEASED_FLAGS.items() if value is not None])
def test_every_abbreviation_that_the_release_took_keeps_its_meaning(flag):
    def read(name):
        game = "roulette" if flag in ("european", "half-back") else "craps"
        return parse(f"{game} --seed 1 --{name}{RELEASED_FLAGS[flag]}".split()).each

    meant = read(flag)
    for length in range(1, len(flag)):
        if sum(other.startswith(flag[:length]) for other in RELEASED_FLAGS) == 1:
            assert read(flag[:length]) == meant, flag[:length]
