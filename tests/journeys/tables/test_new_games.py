"""What a game can count on when it is added as docs/adding-a-game.md says."""

from random import Random

import pytest

from protocol.errors import Refusal
from server.games.casino.table import Drawn
from server.rooms import decisions, storage
from server.rooms.events import Entry, Opened
from server.rooms.room import Seat
from server.rooms.timing import Moment, Patience


@pytest.mark.parametrize("result", ["00", 7, (3, 4), (1, 2, 6)])
def test_the_log_reads_back_a_result_that_is_a_word_a_number_or_any_dice(result):
    drawn = Drawn(result, None, ())
    (entry,) = storage.read_entries([storage.write_entry(Entry(0.0, None, [drawn]))])
    assert entry.events == [drawn]


def test_no_bot_sits_down_to_a_game_that_has_no_option_for_one():
    moment = Moment(0.0, frozenset(), {}, Patience(60, 600, 3600), Random(0))
    room = decisions.open_room("ROOM", moment, Opened("flip", {}, False), Seat("a", "ann")).room
    with pytest.raises(Refusal, match="No bot plays"):
        decisions.add_bot(room, moment, "a", "easy")
