import re
from random import Random

import pytest

from server.games.errors import IllegalMove
from server.games.flip.notation import read_move, read_position
from server.games.flip.rules import legal_moves, roll
from server.lab.coach import hint, tutor_warning
from server.lab.solver.values import Unsolvable
from tests.server.lab import oracle


@pytest.mark.parametrize(
    ("position", "move", "why"),
    [
        ("66/1/2345", "play 1",
         "It takes their last die with no change to be had, and you win with 12 points."),
        ("44/144/11124", "play 1",
         "It gives them no change for their 1, and it is the only move that wins: "
         "you can score at least 1 point whatever they do."),
        ("1*/26/3445556", "play 2",
         "It unlocks your dice and gives them no change for their 2; "
         "every move loses to best play, but this one holds them to 6 points."),
    ],
)  # fmt: skip
def test_a_hint_is_the_best_move_and_a_sentence(position, move, why):
    advice = hint(read_position(position))

    assert (str(advice.move), advice.why) == (move, why)


def test_whatever_a_hint_claims_is_true():
    for table in oracle.small_positions(200):
        advice = hint(table)
        values = [oracle.move_value(table, move) for move in legal_moves(table)]

        assert advice.value == oracle.move_value(table, advice.move) == max(values)
        assert re.findall(r"(\d+) point", advice.why) == [str(abs(advice.value))]
        assert ("loses" in advice.why) == (advice.value < 0)
        if "you win with" not in advice.why:
            assert ("only move that wins" in advice.why) == (sum(value > 0 for value in values) == 1)


def test_the_tutor_warns_exactly_when_a_win_becomes_a_loss():
    for table in oracle.small_positions(200):
        for move in legal_moves(table):
            throws_win = oracle.value(table) > 0 > oracle.move_value(table, move)
            assert (tutor_warning(table, move) is not None) == throws_win


def test_the_tutor_says_what_is_at_stake_and_not_what_to_do():
    assert tutor_warning(read_position("44/144/11124"), read_move("flip 4")) == (
        "You can win this game with 1 point, but after flip 4 your opponent can win it with 7 points."
    )


def test_with_too_many_dice_a_hint_admits_its_doubt_and_the_tutor_is_silent():
    table = roll(9, Random(1))
    advice = hint(table)

    assert advice.move in legal_moves(table)
    assert advice.value is None
    assert "too many dice to be sure" in advice.why
    assert tutor_warning(table, advice.move) is None


def test_there_is_no_advice_on_a_finished_game_or_an_illegal_move():
    with pytest.raises(Unsolvable, match="the game is over"):
        hint(read_position("-/26/135"))
    with pytest.raises(IllegalMove):
        tutor_warning(read_position("1/2/-"), read_move("flip 3"))
