import json

import pytest

from tests.harness import ROOT

EXAMPLES = ROOT / "examples"
CLEAN = "bet dont_pass 10\nroll 3 3\nbet place 8 6\nroll 4 4\n"
CLEAN_RESULT = [{"cash": 990, "on_table": 10, "point": 6}, {"cash": 997, "on_table": 10, "point": 6}]


@pytest.fixture
def script(flip_sim, tmp_path):
    def run(content, flags="craps --json"):
        file = tmp_path / "night.txt"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return flip_sim(f"{flags} --stake 1000 --script", file)

    return run


def lines(ran):
    assert ran.status == 0, ran.err
    return [json.loads(line) for line in ran.out.splitlines()]


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN,
        CLEAN.upper().rstrip(),
        "# a night\n\n  Bet\tDon't Pass\t$10 # again\nRoll 3,3\n \nbet Place 8 $6.00\nroll 4-4",
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("dont_", "Don’t ").encode("cp1252"),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
    ],
)
def test_a_script_gives_the_same_result_however_it_was_typed_and_saved(script, typed):
    assert lines(script(typed)) == CLEAN_RESULT


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        ("craps", "bet come 5", "only while the point is on"),
        ("craps", "bet pas 5", "no bet called 'pas'. It has pass"),
        ("craps", "bet pass", "then its amount"),
        ("craps", "bet pass -5", "whole number"),
        ("craps", "bet pass 0", "whole number"),
        ("craps", "bet pass 2.5", "whole number"),
        ("craps", "bet place 6", "Place needs a number"),
        ("craps", "bet pass 101", "maximum is 100"),
        ("craps --maximum 1000", "bet buy 4 1000", "costs 1,050, and you have 1,000"),
        ("craps --minimum 5", "bet pass 4\nroll 1 1", "minimum is 5"),
        ("craps", "remove field", "no bet on Field"),
        ("craps", "roll 3 7", "two faces from 1 to 6"),
        ("craps", "spin 17", "'roll 3 4'"),
        ("craps", "version 2", "version 1"),
        ("craps", "\x1b[31mboo", "not 'boo'"),
        ("roulette", "spin 37", "0, 00 and 1 to 36"),
        ("roulette --european", "spin 00", "has 0 and 1 to 36"),
        ("roulette --european", "bet five 1", "no bet called 'five'"),
    ],
)
def test_a_wrong_line_is_reported_by_number_and_cause(script, game, text, cause):
    error = script(f"# first\r\n\r\n{text}", game).error
    assert error.startswith("flip-sim: line 3: ")
    assert cause in error


def test_fees_are_not_on_the_table_and_are_never_returned(script):
    assert lines(script("bet buy 4 10\nroll 1 1\nremove buy 4\nroll 1 1")) == [
        {"cash": 989.5, "on_table": 10, "point": None},
        {"cash": 999.5, "on_table": 0, "point": None},
    ]


def test_the_point_moves_even_for_a_player_who_is_broke(script):
    ran = script("bet field 1000\nroll 3 4\nroll 2 2", "craps --json --maximum 1000")
    assert lines(ran)[-1] == {"cash": 0, "on_table": 0, "point": 4}


def test_a_script_without_json_tells_what_each_bet_did(script):
    ran = script("bet red 5\nbet 0 1\nspin 0", "roulette --half-back")
    assert ran.out.splitlines()[1].endswith("1,032.50         0  Red loses 2.50, Straight 0 wins 35")


def test_a_script_with_no_result_says_so(script):
    assert script("")[1:] == ("", "flip-sim: the script has no throw, so nothing was played\n")


@pytest.mark.parametrize(("game", "cash"), [("craps", 1031), ("roulette", 1089)])
def test_the_examples_replay(flip_sim, game, cash):
    ran = flip_sim(f"{game} --json --stake 1000 --script", EXAMPLES / f"{game}_night.txt")
    assert lines(ran)[-1]["cash"] == cash
