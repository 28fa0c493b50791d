from collections import Counter
from itertools import product
from random import Random

import pytest

from server.games.errors import IllegalMove
from server.games.flip.dice import Dice, Die, Player
from server.games.flip.notation import NotationError, read_dice, read_move, read_position, write_position
from server.games.flip.rules import Win, first_to_move, judge, legal_moves, outcome, roll, step
from server.games.flip.table import Flip, Play, Take


def play_out(position, *moves):
    table = read_position(position)
    for move in moves:
        table = step(table, read_move(move))
    return table


def after(position, *moves):
    return write_position(play_out(position, *moves))


def moves_in(position):
    return [str(move) for move in legal_moves(read_position(position))]


class Loaded(Random):
    def __init__(self, faces):
        super().__init__()
        self.faces = iter(faces)

    def randint(self, low, high):
        return next(self.faces)


def test_the_lower_total_moves_first():
    assert first_to_move(read_dice("16"), read_dice("44")) == 0
    assert first_to_move(read_dice("44"), read_dice("16")) == 1
    assert first_to_move(read_dice("16"), read_dice("34")) is None


def test_equal_totals_are_both_rolled_again():
    table = roll(2, Loaded([1, 6, 3, 4, 5, 5, 2, 1]))

    assert (write_position(table), table.to_act) == ("12/55/-", 1)


@pytest.mark.parametrize("face", range(1, 7))
def test_a_flip_turns_a_die_over_locks_it_and_ends_the_turn(face):
    assert after(f"{face}/25/-", f"flip {face}") == f"25/{7 - face}*/-"


def test_a_flip_turns_only_one_of_two_equal_dice():
    assert after("22/6/-", "flip 2") == "6/25*/-"


def test_a_free_die_can_be_flipped_beside_a_locked_one_of_its_face():
    assert after("22*/6/-", "flip 2") == "6/2*5*/-"


def test_a_play_unlocks_the_players_dice_and_not_the_opponents():
    assert after("1*2*/3*45*/-", "play 4") == "3*5*/12/4"


def test_a_locked_die_can_be_played_and_lies_free_in_the_middle():
    assert after("1/3*4/-", "play 3*") == after("1/3*4/-", "play 3") == "4/1/3"


def test_a_play_means_the_free_die_unless_it_says_otherwise():
    assert after("1/33*/-", "play 3") == "3*/1/3"
    assert after("1/33*/-", "play 3*") == "3/1/3"


def test_nobody_may_pass_so_a_locked_hand_must_play():
    assert moves_in("1*2*/34/-") == ["play 3", "play 4"]


def test_change_is_due_only_if_the_middle_holds_something_smaller():
    assert after("1/46/3", "play 4") == "6/1/34/4"
    assert after("1/46/4", "play 4") == "6/1/44"
    assert after("1/16/1", "play 1") == "6/1/11"


def test_change_must_total_less_than_the_die_played():
    assert after("6/4/1235/5", "take 1 3") == "136/4/25"
    with pytest.raises(IllegalMove, match="less than 5; yours totals 5"):
        after("6/4/1235/5", "take 2 3")


def test_change_arrives_free_and_its_taker_then_has_their_turn():
    table = play_out("1/5*6/2", "play 6", "take 2")

    assert (write_position(table), table.to_act) == ("25*/1/6", 1)


def test_change_may_be_declined_or_named_in_any_order():
    assert after("6/4/125/5", "take none") == "6/4/125"
    assert judge(read_position("6/4/125/5"), Take((2, 1))) == Take((1, 2))


def test_equal_dice_give_one_move():
    assert moves_in("11/33*3/-") == ["flip 1", "play 3", "play 3*"]
    assert moves_in("6/4/1113/3") == ["take none", "take 1", "take 1 1"]


def test_a_player_with_no_dice_loses_only_after_taking_change():
    assert outcome(play_out("25*/4/1", "play 4")) is None
    assert outcome(play_out("25*/4/1", "play 4", "take 1")) is None
    assert outcome(play_out("25*/4/1", "play 4", "take none")) == Win(seat=0, points=7)


def test_the_last_die_with_no_change_ends_the_game_at_once():
    table = play_out("25/4/4", "play 4")

    assert outcome(table) == Win(seat=0, points=7)
    assert legal_moves(table) == ()


@pytest.mark.parametrize(
    ("position", "move", "code", "reason"),
    [
        ("12*6/3/-", Flip(2), "die_locked",
         "Your 2 is locked until you play one of your opponent's dice. You can flip 1 or 6."),
        ("2*/3/-", Flip(2), "die_locked",
         "Your 2 is locked until you play one of your opponent's dice. "
         "All your dice are locked, so you must play."),
        ("1226/3/-", Flip(3), "no_such_die",
         "You flip your own dice, and you have no 3. You can flip 1, 2 or 6."),
        ("1/3*45/-", Play(1), "no_such_die",
         "You play your opponent's dice, and they have no 1. You can play 3*, 4 or 5."),
        ("1/3/-", Play(3, True), "no_such_die",
         "You play your opponent's dice, and they have no locked 3. You can play 3."),
        ("1/3*/-", Play(3, False), "no_such_die",
         "You play your opponent's dice, and they have no unlocked 3. You can play 3*."),
        ("1/3/12", Take(), "wrong_phase",
         "You take change only after one of your dice is played. Now flip or play a die."),
        ("1/3/14/4", Flip(1), "wrong_phase", "First take change totalling less than 4, or take none."),
        ("1/3/14/4", Play(3), "wrong_phase", "First take change totalling less than 4, or take none."),
        ("1/3/14/4", Take((1, 1)), "no_such_die",
         "Change comes from the middle, which holds 1 and 4. Take less than 4 from those, or none."),
        ("1/3/14/4", Take((6,)), "no_such_die",
         "Change comes from the middle, which holds 1 and 4. Take less than 4 from those, or none."),
        ("1/3/14/4", Take((4,)), "too_much_change",
         "Change must total less than 4; yours totals 4. Take at most 3, or none."),
        ("-/3/14", Play(3), "wrong_phase", "This game is over."),
    ],
)  # fmt: skip
def test_a_refusal_has_a_code_and_teaches_the_rule(position, move, code, reason):
    with pytest.raises(IllegalMove) as refusal:
        step(read_position(position), move)

    assert (refusal.value.code, str(refusal.value)) == (code, reason)


def test_dice_are_interchangeable():
    assert Dice.showing([3, 1, 3]) == Dice.showing([1, 3, 3]) != Dice.showing([1, 3])
    assert len({Dice.showing([2, 1]), Dice.showing([1, 2])}) == 1


def test_dice_count_and_total_locked_or_not():
    dice = read_dice("12*6")

    assert (dice.count(), dice.total(), dice.faces()) == (3, 9, (1, 2, 6))
    assert (Dice().count(), Dice().total(), bool(Dice())) == (0, 0, False)
    assert [face for face in range(1, 7) if dice.is_flippable(face)] == [1, 6]


def test_dice_give_new_collections_and_stay_as_they_were():
    dice = read_dice("12*6")

    assert dice.flip(6) == read_dice("11*2*")
    assert dice.unlock_all() == read_dice("126")
    assert dice.add(Die(4), Die(1)) == read_dice("112*46")
    assert dice.remove(Die(2, locked=True)) == read_dice("16")
    assert dice == read_dice("12*6")


def test_a_die_that_is_not_there_cannot_be_removed():
    with pytest.raises(ValueError, match="not in list"):
        read_dice("12*").remove(Die(2))


def test_a_roll_shows_every_face_about_equally():
    faces = Counter(Dice.roll(6000, Random(1)))

    assert set(faces) == {Die(face) for face in range(1, 7)}
    assert all(900 < count < 1100 for count in faces.values())


def test_a_player_keeps_their_id_through_new_dice_and_points():
    player = Player(1).holding(read_dice("12")).scoring(3).scoring(4).holding(read_dice("6"))

    assert player == Player(id=1, score=7, dice=read_dice("6"))


@pytest.mark.parametrize("text", ["11235/44446/-", "12*6/3*45/1123", "4/2*6/1112356/6", "-/26/135/5"])
def test_a_position_is_written_as_it_was_read(text):
    assert after(text) == text


def test_a_position_may_be_typed_in_any_order_and_with_spaces():
    assert after(" 62*1 / 543* / 3211 ") == "12*6/3*45/1123"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "mover/other/middle"),
        ("12/34", "mover/other/middle"),
        ("1/2/13/3/3", "mover/other/middle"),
        ("17/2/-", "'17' is not dice"),
        ("*1/2/-", "is not dice"),
        ("1**/2/-", "is not dice"),
        ("1/2/", "is not dice"),
        ("1/2/3*", "never locked"),
        ("1/-/3", "no dice"),
        ("1/2/13/7", "fourth field"),
        ("1/2/13/4", "must be in the middle"),
        ("1/2/34/3", "no change is due"),
    ],
)
def test_a_malformed_or_impossible_position_is_refused_with_its_cause(text, cause):
    with pytest.raises(NotationError, match=cause):
        read_position(text)


@pytest.mark.parametrize("text", ["flip 6", "play 4", "play 3*", "take 1 2", "take none"])
def test_a_move_is_written_as_players_type_it(text):
    assert str(read_move(text)) == str(read_move(f" {text.upper()}  ")) == text


@pytest.mark.parametrize("text", ["", "flip", "flip 7", "flip 2*", "play 1 2", "take", "take 0", "pass"])
def test_other_text_is_not_a_move(text):
    with pytest.raises(NotationError, match="is not a move"):
        read_move(text)


@pytest.mark.parametrize(
    ("position", "counts"),
    [
        ("11235/44446/-", [6, 36, 180, 863, 3631, 16362]),
        ("23456/34566/-", [9, 78, 571, 3713, 22002, 121275]),
        ("12*6/3*45/1123", [5, 28, 140, 737, 3368, 15806]),
        ("4/2*6/1112356/6", [13, 57, 242, 885, 3456, 13447]),
    ],
)
def test_the_counts_of_move_sequences_are_the_known_ones(position, counts):
    def sequences_one_longer(ways):
        return sum(len(legal_moves(table)) * count for table, count in ways.items())

    ways = Counter([read_position(position)])
    found = [sequences_one_longer(ways)]
    while len(found) < len(counts):
        ways, shorter = Counter(), ways
        for table, count in shorter.items():
            for move in legal_moves(table):
                ways[step(table, move)] += count
        found.append(sequences_one_longer(ways))

    assert found == counts


def random_steps(dice_each, games):
    rng = Random(dice_each)
    for _ in range(games):
        table = roll(dice_each, rng)
        while outcome(table) is None:
            move = rng.choice(legal_moves(table))
            before, table = table, step(table, move)
            yield before, move, table


@pytest.mark.parametrize("dice_each", [1, 2, 5, 9])
def test_random_games_keep_their_dice_and_every_play_raises_the_middle(dice_each):
    settled = 0
    for before, move, table in random_steps(dice_each, games=30):
        assert table.mover.dice.count() + table.other.dice.count() + table.middle.count() == 2 * dice_each
        assert not any(die.locked for die in table.middle)
        assert (table.to_act == before.to_act) == isinstance(move, Take)
        assert bool(legal_moves(table)) == (outcome(table) is None)
        assert after(write_position(table)) == write_position(table)
        if before.played is None:
            settled = before.middle.total()
        if table.played is None:
            assert table.middle == before.middle if isinstance(move, Flip) else table.middle.total() > settled


def test_the_judge_accepts_exactly_the_legal_moves():
    faces = range(1, 7)
    candidates = [*map(Flip, faces), *(Play(*die) for die in product(faces, (False, True)))]
    candidates += [Take(), *(Take((face,)) for face in faces), Take((1, 1)), Take((1, 2)), Take((2, 3))]
    for table, _, _ in random_steps(5, games=8):
        for move in candidates:
            if move in legal_moves(table):
                assert judge(table, move) == move
            else:
                with pytest.raises(IllegalMove):
                    judge(table, move)
