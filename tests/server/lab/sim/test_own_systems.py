import pytest

from server.lab.sim.plan import House, Plan
from server.lab.sim.runs import enter
from tests.harness import ROOT
from tests.server.lab.sim.tables import blacks, play

EXAMPLE = ROOT / "examples" / "my_system.py"


@pytest.fixture
def mine(flip_sim, tmp_path):
    def run(base, body, game="roulette"):
        file = tmp_path / "mine.py"
        file.write_text(f"from server.lab.sim import *\nclass Mine({base}):\n {body}\n", encoding="utf-8")
        return flip_sim(f"{game} --samples 3 --rounds 20 --seed 1 --json --player", f"{file}:Mine")

    return run


def example(game, name):
    return enter(Plan(House(game), (), 100, 250, 1, 1), f"{EXAMPLE}:{name}").player


def test_the_example_strategy_plays_either_game():
    assert play(example("roulette", "GrandMartingale"), blacks("LLWL"))[0] == [1, 3, 7, 1]
    assert play(example("craps", "GrandMartingale@field"), [7, 7, 9, 7])[0] == [1, 3, 7, 1]


def test_the_example_player_presses_and_leaves():
    bets, stakes = play(example("craps", "PressTheSix"), [4, 6, 6, 6, 4, 7])
    assert (bets, stakes[-1]) == ([1, 6, 12, 18, 0, 0], 143)


def test_an_own_system_gets_the_same_spins_and_may_print(mine, flip_sim):
    ran = mine("RoulettePlayer", "def place_bets(self): print(self.last_result); self.bet('Black', 1)")
    flat = flip_sim("roulette --samples 3 --rounds 20 --seed 1 --json --player flat")

    assert ran.json["finals"] == flat.json["finals"]
    assert ran.err.splitlines().count("None") == 3


@pytest.mark.parametrize(
    ("base", "body", "report"),
    [
        ("CrapsPlayer", "def place_bets(self): self.bet('come', 1)", "round 1: Come can be bet only while"),
        ("CrapsPlayer", "def place_bets(self): self.bet_up_to('come', 1)", "round 1: Come can be bet only"),
        ("CrapsPlayer", "pass", "abstract method"),
        (
            "RoulettePlayer",
            "def place_bets(self): self.bet('red', 1 if self.rounds_to_go > 18 else 101)",
            "round 3: The table maximum is 100 for all your bets together; this one would make 101. "
            "(mine.py, line 3)",
        ),
        ("RoulettePlayer", "def place_bets(self): self.bet_up_to('red', -1)", "round 1: A bet is a whole"),
        ("RoulettePlayer", "def place_bets(self): self.bet('', 1)", "round 1: Name the bet"),
        ("RoulettePlayer", "def lose(self, bet): self.bet('red', 1)", "No more bets"),
        ("RoulettePlayer", "def lose(self, bet): self.take_back('black')", "before the result"),
        ("RoulettePlayer", "def win(self, bet): pass", "must call super().win(bet)"),
        ("RoulettePlayer", "def win(self, bet): super().win(bet); self.stake += 1", "alone collects"),
        ("RoulettePlayer", "def lose(self, bet): self.stake -= bet.amount", "lose() must not set stake"),
        ("RoulettePlayer", "def reset(self): self.stake = 500", "reset() must not set stake"),
        ("CrapsPlayer", "def place_bets(self): self.wagered += 1", "place_bets() must not set"),
        ("CrapsPlayer", "def place_bets(self): self.amount_on('plaec 6')", "no bet called 'plaec'"),
        ("RoulettePlayer", "def playing(self): return True", "long after the last round"),
        ("RoulettePlayer", "def place_bets(self): exit()", "round 1: SystemExit"),
        ("BettingStrategy", "def reset(self): self.size = 1.5", "round 1: A bet is a whole number"),
        ("BettingStrategy", "def lose(self, bet): 1 / 0", "division by zero (mine.py, line 3)"),
        ("BettingStrategy", "def reset(self): oops", "cannot start: NameError"),
        ("BettingStrategy", "def", "SyntaxError"),
        ("object", "pass", "has no subclass of BettingStrategy"),
    ],
)
def test_a_fault_in_an_own_system_is_one_line_with_the_round_and_the_rule(mine, base, body, report):
    assert report in mine(base, body, "craps" if base == "CrapsPlayer" else "roulette").error


@pytest.mark.parametrize(
    ("name", "report"),
    [
        (f"{EXAMPLE}:Nope", "It has GrandMartingale, PressTheSix"),
        (f"{EXAMPLE}:PressTheSix", "must be a BettingStrategy or a RoulettePlayer"),
        ("nowhere.py:Mine", "Cannot read nowhere.py"),
    ],
)
def test_a_system_that_cannot_be_found_or_cannot_play_is_refused(flip_sim, name, report):
    assert report in flip_sim("roulette --player", name).error


def test_a_player_may_ask_after_any_bet_that_can_lie_on_the_table(mine):
    asks = "[self.amount_on(name) for name in ('come 6', 'pass odds', 'hard 8')]"
    assert mine("CrapsPlayer", f"def place_bets(self): {asks}; self.bet('horn', 1)", "craps").json["wagered"]


def test_chips_that_were_taken_back_were_not_wagered(mine):
    body = "def place_bets(self): self.bet('red', 9); self.take_back('red'); self.bet('black', 1)"
    assert mine("RoulettePlayer", body).json["wagered"] == 20


def test_two_systems_of_one_name_are_told_apart(flip_sim, tmp_path):
    files = [tmp_path / "old.py", tmp_path / "new, better.py"]
    for file in files:
        file.write_text("from server.lab.sim import *\nclass Mine(BettingStrategy): pass", encoding="utf-8")

    run = flip_sim("craps --samples 2 --json --player", f"flat,{files[0]}", "--player", files[1]).json

    assert [player["player"] for player in run["players"]] == ["flat", *map(str, files)]
