import tracemalloc
from contextlib import closing
from random import Random

import pytest

from client import play_offline
from client.local.coach import Coach
from client.local.hotseat import HotSeat
from client.local.replay import load_replay, replay_of, save_transcript
from protocol.errors import CommandError
from protocol.flip import FlipMove, FlipOptions, PlayMove
from protocol.requests import GetTranscript
from protocol.state import State
from tests.client.support import ask, next_move, until

HEADING = ["Flip transcript, version 1", 'A is "Ann"', 'B is "Bob"', "First to 5"]
THROWN_AWAY = [
    *HEADING,
    "Game 1: A starts from 1/2/-",
    "A flip 1, B play 6*",
    "Result: B wins by resignation",
]


def table(game):
    return game.model_dump(
        include={
            "phase",
            "scores",
            "to_act",
            "hands",
            "middle",
            "played",
            "legal",
            "winner",
            "change",
            "last",
        }
    )


async def test_a_replay_shows_the_tables_that_the_players_saw(tmp_path):
    async with HotSeat().open(("ann", "bob"), FlipOptions(dice=3, target=12), rng=Random(3)) as channel:
        live = [await until(channel, State)]
        while live[-1].status == "playing":
            live.append(await ask(channel, next_move(live[-1])))
        lines = (await ask(channel, GetTranscript(room=live[0].room))).lines
    save_transcript(tmp_path / "match.txt", lines)
    replay = load_replay(tmp_path / "match.txt")
    assert [table(frame.state.game) for frame in replay.frames] == [table(state.game) for state in live]
    assert replay.lines == lines


def test_captions_tell_the_story():
    assert [frame.caption for frame in replay_of(THROWN_AWAY).frames] == [
        "Game 1: Ann has the lower total, and starts.",
        "Ann flips a 1 to a 6.",
        "Bob plays Ann's 6. Bob wins the game and 2 points. Bob wins the match by resignation.",
    ]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([line.replace("flip 1", "flip 4") for line in THROWN_AWAY], "line 6: A flip 4 is illegal"),
        ([*HEADING, "Result: abandoned"], "holds no game"),
        (
            [*HEADING, f"Game 1: A starts from {'1' * 30}/{'2' * 30}/-", "Result: under way"],
            "more than 9 dice",
        ),
        (["x" * 3_000_000], "too large"),
    ],
)
def test_a_bad_transcript_is_refused_by_file_and_cause(tmp_path, lines, cause):
    save_transcript(tmp_path / "match.txt", lines)
    with pytest.raises(CommandError, match=f"match.txt.*{cause}"):
        load_replay(tmp_path / "match.txt")


def test_a_long_replay_takes_little_more_memory_than_its_moves(tmp_path):
    result = play_offline("easy", "easy", target=500, seed=1)
    (tmp_path / "match.txt").write_text(result.transcript, encoding="utf-8")

    tracemalloc.start()
    replay = load_replay(tmp_path / "match.txt")
    last = replay.frames[-1].state.game
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert last.scores == (result.score, result.opponent_score)
    assert peak < 100 * len(result.transcript)


def test_saving_overwrites_nothing_and_a_missing_file_is_named(tmp_path):
    save_transcript(tmp_path / "match.txt", THROWN_AWAY)
    with pytest.raises(CommandError, match="already exists"):
        save_transcript(tmp_path / "match.txt", [])
    with pytest.raises(CommandError, match=r"cannot read .*other\.txt"):
        load_replay(tmp_path / "other.txt")


async def test_the_coach_hints_warns_and_reviews():
    opening, _, ending = (frame.state.game for frame in replay_of(THROWN_AWAY).frames)
    with closing(Coach()) as coach:
        hint = (await coach.hint(opening)).text
        assert (hint.startswith("Try play 2."), "you win with 1 point" in hint) == (True, True)
        assert "after flip 1 your opponent can win" in (await coach.weigh(opening, FlipMove(face=1))).text
        assert not (await coach.weigh(opening, PlayMove(face=2))).throws_win
        with pytest.raises(CommandError, match="no 5"):
            await coach.weigh(opening, PlayMove(face=5))
        with pytest.raises(CommandError, match="no move"):
            await coach.hint(ending)
        progress = []
        review = await coach.review(THROWN_AWAY, lambda *counts: progress.append(counts))
    assert (review.games[0].values, progress) == ([1, -2, -2], [(1, 1)])
    assert [line.split(" over")[0] for line in review.summary[:2]] == [
        "Ann: accuracy 0%",
        "Bob: accuracy 100%",
    ]
    assert review.games[0].summary[1] == "Ann lost it at move 1, with flip 1; play 2 would have won 1 point."
    assert "roll was worth 1 point to Ann, and the play 3 points to Bob" in review.summary[-1]


async def test_a_later_review_solves_only_the_games_that_are_new():
    longer = [*THROWN_AWAY[:-1], "Game 2: A starts from 1/3/-", "A play 3", THROWN_AWAY[-1]]
    solved = []
    with closing(Coach()) as coach:
        reviews = [
            await coach.review(lines, lambda *counts: solved.append(counts))
            for lines in (THROWN_AWAY, longer, longer)
        ]
    assert solved == [(1, 1), (2, 2)]
    assert [[game.values for game in review.games] for review in reviews[1:]] == [[[1, -2, -2], [1, 1]]] * 2


async def test_the_coach_says_when_there_are_too_many_dice():
    lines = [*HEADING, "Game 1: A starts from 112233445/223344556/-", "Result: under way"]
    state = replay_of(lines).frames[0].state
    with closing(Coach()) as coach:
        assert "too many dice" in (await coach.hint(state.game)).text
        with pytest.raises(CommandError, match="dice"):
            await coach.review(lines, print)
