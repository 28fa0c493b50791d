"""Two connections to one database: hints, heartbeats and races."""

import queue
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest

from server.store import log, players, presence
from server.store.batching import LARGEST_BATCH
from server.store.database import LONGEST_BEAT, StoreError
from server.store.records import Append, Bookmark, Hint
from server.store.store import open_database
from tests.harness import PATIENCE
from tests.postgres import sql
from tests.server.store.support import ending, news, opening, register

EVERYTHING = Hint(everything=True)


@pytest.fixture
def pair(postgres, opened):
    return opened(postgres), opened(postgres)


def hints_to(database):
    """A function that waits for the next."""
    heard = queue.SimpleQueue()
    database.listen(heard.put)
    next_hint = partial(heard.get, timeout=PATIENCE)
    assert next_hint() == EVERYTHING
    return next_hint


def pass_time(url, seconds):
    sql(url, "UPDATE servers SET beat_at = beat_at - make_interval(secs => %s)", seconds)


def together(*jobs):
    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(lambda job: job(), jobs))


def test_the_largest_batch_is_one_hint_to_others_and_none_to_its_sender(pair):
    here, there = pair
    heard_here, heard_there = hints_to(here), hints_to(there)
    rooms = tuple(f"ROOM{number:04}" for number in range(LARGEST_BATCH))

    log.append(here, [opening(room) for room in rooms])
    log.append(here, [Append(rooms[0], 2, "a move")])
    log.append(there, [Append("it's \\ ?", 1, "a move")])

    assert [heard_there(), heard_there()] == [Hint(rooms, lobby=True), Hint(rooms[:1])]
    assert heard_here() == Hint(("it's \\ ?",))


def test_a_hint_too_long_to_send_or_to_understand_means_everything(pair, postgres):
    heard = hints_to(pair[1])

    presence.record(pair[0], {(f"ROOM{number:04}", "ann"): True for number in range(800)})
    sql(postgres, "NOTIFY flip, 'from a later release'")

    assert [heard(), heard()] == [EVERYTHING, EVERYTHING]


def test_a_transaction_that_fails_announces_nothing(pair):
    here, there = pair
    heard = hints_to(there)

    with suppress(StoreError), here.transaction():
        here.announce(Hint(("LOST",)))
        here.execute("SELECT 1 / 0")
    log.say(here, "KEPT", "ann", "Ann", "hi")

    assert heard() == Hint(("KEPT",))


def test_a_gap_in_listening_is_followed_by_everything(postgres, proxy, opened):
    heard = hints_to(opened(proxy.url))

    proxy.go_deaf()

    assert heard() == EVERYTHING


def test_the_clock_counts_time_once_however_many_beat_and_not_at_all_if_none_does(pair, postgres):
    start = pair[0].beat(True).served
    for _ in range(40):
        pass_time(postgres, 1)
        running = [database.beat(True).served for database in pair][-1]
    pass_time(postgres, 3600)

    assert 40 <= running - start < 40 + PATIENCE
    assert pair[0].beat(True).served == running
    assert not pair[1].beat(True).forgotten


def test_the_clock_never_runs_back_and_goes_on_when_the_time_of_day_does(pair, postgres):
    before = pair[0].beat(True).served
    pass_time(postgres, -3600)
    assert pair[0].beat(True).served == before

    pass_time(postgres, 1)
    assert pair[0].beat(True).served >= before + 1


def test_a_server_that_stops_beating_loses_its_presence_and_is_told_so_if_it_returns(pair, postgres):
    silent, alive = pair
    log.append(silent, [opening("A", "ann")])
    presence.record(silent, {("A", "ann"): True})
    heard = hints_to(alive)
    assert (news(alive, "A").elsewhere, news(silent, "A").elsewhere) == ({"ann"}, set())

    for _ in range(5):
        assert news(alive, "A").elsewhere == {"ann"}
        pass_time(postgres, LONGEST_BEAT / 2)
        alive.beat(True)

    assert news(alive, "A").elsewhere == set()
    assert heard() == EVERYTHING
    assert [silent.beat(True).forgotten, silent.beat(True).forgotten] == [True, False]


def test_a_clean_stop_leaves_no_trace(postgres, opened):
    leaving = open_database(postgres)
    presence.record(leaving, {("A", "ann"): True})
    heard = hints_to(opened(postgres))

    leaving.close()

    assert heard() == EVERYTHING
    for rows in ("presence WHERE server", "servers WHERE id", "receipts WHERE server"):
        assert sql(postgres, f"SELECT * FROM {rows} = %s", leaving.server) == []


def test_of_two_servers_appending_to_the_same_rooms_one_wins_each(pair):
    rooms = [f"ROOM{number}" for number in range(20)]
    log.append(pair[0], [opening(room) for room in rooms])

    for seq in range(2, 12):
        batches = [[Append(room, seq, "x") for room in order] for order in (rooms, rooms[::-1])]
        first, second = together(*map(partial, [log.append] * 2, pair, batches))

        assert first == [not kept for kept in reversed(second)]


def test_of_two_servers_with_the_same_ticket_one_opens_a_room(pair):
    for ticket in range(20):
        batches = [[opening(f"{side}{ticket}", ticket=ticket)] for side in "AB"]

        assert sorted(together(*map(partial, [log.append] * 2, pair, batches))) == [[False], [True]]


def test_matches_that_end_at_once_on_two_servers_are_rated_one_after_the_other(pair):
    ann, bob, cy, di = register(pair[0], "ann", "bob", "cy", "di")

    def finish(database, rooms, winner, loser):
        for room in rooms:
            log.append(database, [ending(room, winner, loser, seq=1)])

    together(partial(finish, pair[0], "ABCDEFGH", ann, bob), partial(finish, pair[1], "IJKLMNOP", ann, bob))
    finish(pair[0], "abcdefghijklmnop", cy, di)

    assert players.standing(pair[0], ann)[2:6] == players.standing(pair[0], cy)[2:6]


def test_the_loser_of_a_deadlock_tries_again(postgres, opened):
    pair = [opened(f"{postgres}?options=-cdeadlock_timeout%3D20ms") for _ in range(2)]
    each_holds_one, attempts = threading.Barrier(2), []

    def work(first, second, database):
        attempts.append(first)
        with database.transaction():
            database.lock(first)
            if len(attempts) <= 2:
                each_holds_one.wait(PATIENCE)
            database.lock(second)
        return first

    jobs = partial(work, "a", "b"), partial(work, "b", "a")

    assert together(*(partial(it.run, job, pytest.fail) for it, job in zip(pair, jobs, strict=True))) == [
        "a",
        "b",
    ]
    assert len(attempts) == 3


def test_a_reading_planned_on_a_small_store_does_not_scan_it_once_it_has_grown(postgres, opened):
    database, rooms = opened(postgres), [f"ROOM{number}" for number in range(100)]
    log.append(database, [opening(room) for room in rooms])
    for _ in range(10):
        log.read(database, [Bookmark(room, 0) for room in rooms])
    sql(postgres, "INSERT INTO entries SELECT 'OLD' || n, 1, '' FROM generate_series(1, 5000) n")
    sql(
        postgres, "INSERT INTO rooms SELECT 'OLD' || n, '', 0, 0, 0, NULL, '' FROM generate_series(1, 5000) n"
    )
    rows_read = (
        "SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE relname ~ '^(entries|rooms)'"
    )

    with database.transaction():
        ((before,),) = database.execute(rows_read)
        log.read(database, [Bookmark(room, 0) for room in rooms])
        ((after,),) = database.execute(rows_read)

    assert after - before == 2 * len(rooms)
