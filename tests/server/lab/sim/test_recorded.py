import pytest

from protocol.errors import CommandError
from server.lab.sim.plan import House
from server.lab.sim.recording import read_results
from tests.harness import ROOT

SPINS = ["17", "00", "2", "36", "0", "5", "8"]
THROWS = [(1, 4), (2, 2), (3, 6), (6, 1)]


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (file := tmp_path / "results.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return str(file)

    return save


def rows(form, results):
    return "".join(form.format(result, n=n) + "\n" for n, result in enumerate(results, 1))


@pytest.mark.parametrize(
    "text",
    [
        *(mark.join(SPINS) for mark in ("\n", "\r\n", ",", ", ", ";", " ", "\t")),
        "17, 00, 2,\n36, 0, 5,\n8",
        "Table 3\n\n" + rows("{}", SPINS),
        "Friday, 4 May\nSpin,Number\n" + rows("{n},{}", SPINS),
        "Our night;;\n;;\nResult;#;Colour;Won\n" + rows('"{}";{n};red;10', SPINS),
        ",result\n" + rows("{n},{}.0", SPINS).replace("00.0", "00"),
        rows("{n} {}", SPINS),
        rows("Spin {n}: {} black", SPINS),
        "".join(reversed(rows("{n},{},21:05", SPINS).splitlines(keepends=True))),
        ("spin\tpocket\n" + rows("{n}\t{}", SPINS)).encode("utf-16"),
        str(SPINS),
        "# A night out\n" + rows("{}", SPINS),
        *("Spin,Number\n" + rows("{n},{}", SPINS).replace(cell, "#REF!,") for cell in ("1,", "4,")),
    ],
)
def test_spins_are_read_however_they_were_saved(saved, text):
    assert [one.results[0] for one in read_results(House("roulette"), saved(text))] == SPINS


@pytest.mark.parametrize(
    "text",
    [
        *(
            rows(form, THROWS)
            for form in ("{0[0]} {0[1]}", "{0[0]}-{0[1]}", "{0[0]},{0[1]}", "[{0[0]}, {0[1]}]")
        ),
        "Dice\nroll,die 1,die 2\n" + rows("{n},{0[0]},{0[1]}", THROWS),
        "#,Throw\n" + rows('{n},"[{0[0]}, {0[1]}]"', THROWS),
        "1,4,5\n2,2,4\n3,6,9\n6,1,7",
        "1 4, 2 2, 3 6, 6 1",
        "1,4 2,2 3,6 6,1",
        "1-4 2-2 3-6 6-1",
        "14 22 36 61",
        "1 4 2 2 3 6 6 1",
        "[[1, 4], [2, 2], [3, 6], [6, 1]]",
    ],
)
def test_throws_are_read_however_they_were_saved(saved, text):
    assert [one.results for one in read_results(House("craps"), saved(text))] == [[one] for one in THROWS]


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        ("roulette", "17\n37", "line 2: This wheel has 0, 00 and 1 to 36, not '37'"),
        ("roulette", "17, oops, 3", "line 1: .* not 'oops'"),
        ("roulette", "n,result\n1,n/a\n2,5\n3,9", "line 2: .* not 'n/a'"),
        ("roulette", "17\n#N/A\n5", "line 2: .* not '#N/A'"),
        ("roulette", "n,result\n1,4\n2,\n3,9", "line 3: This row has no spin"),
        ("roulette", "left,right\n7,4\n2,9", "'left', 'right' could hold the results"),
        ("roulette", rows("{n}", SPINS), "count its rows"),
        ("roulette", "nothing", "no results"),
        ("roulette", b"PK\3\4", "Save it as CSV"),
        ("craps", "3 4\n3 7", "line 2: A throw is two dice"),
        ("craps", "3-4\n4-Mar", "may have made a date of it"),
        ("craps", "3 4 5 2", "could be dice or totals"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused_with_the_cause(saved, game, text, cause):
    with pytest.raises(CommandError, match=cause):
        read_results(House(game), saved(text))


def test_a_system_plays_the_results_once(flip_sim, saved):
    run = flip_sim("craps --player martingale --json --results", saved("4 7 3 6 7 5 5")).json
    assert (run["durations"], run["maxima"], run["finals"], run["samples"]) == ([7], [101], [101], 1)


def test_bets_that_the_results_leave_undecided_are_still_the_players(flip_sim, saved):
    run = flip_sim("craps --player pass --json --results", saved("7\n4")).json
    assert (run["finals"], run["on_table"], run["endings"]) == ([101], 1, {"results": 1})


def test_a_total_will_not_do_for_a_hardway(flip_sim, saved):
    flags = "craps --player flat@hard6 --json --results"
    assert flip_sim(flags, saved("8\n7\n3-3")).json["finals"] == [108]
    assert "line 2 has only the total, 6, but the bet on Hard 6" in flip_sim(flags, saved("8\n6")).error


def test_the_example_is_played_to_its_end(flip_sim):
    ran = flip_sim("roulette --player flat --results", ROOT / "examples" / "spins.csv")
    assert "after 20 spins you have 98, which is 2 behind" in " ".join(ran.out.split())
