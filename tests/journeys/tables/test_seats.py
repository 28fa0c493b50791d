from server.rooms import storage
from tests.harness import ServerProcess, eventually
from tests.journeys.tables.support import READY, Gambler, Loaded, adds_up, bet, in_round, lying, seat_table

SEVEN, FOUR, SIX = (3, 4), (1, 3), (2, 4)


async def test_quick_match_joins_an_open_table_until_six_sit(url):
    gamblers = [await Gambler.open(url) for _ in range(7)]
    rooms = [(await one.ask(type="quick_match", game="craps"))["room"] for one in gamblers]
    assert rooms[:6] == [rooms[0]] * 6
    assert rooms[6] != rooms[0]
    assert (await gamblers[6].ask(type="join", room=rooms[0]))["code"] == "room_full"
    lobby = await gamblers[6].ask(type="get_lobby")
    assert [(room["kind"], room["joinable"]) for room in lobby["rooms"]] == [
        ("craps", True),
        ("craps", False),
    ]


async def test_an_idle_player_holds_up_the_table_only_for_the_countdown(serve):
    ann, bob = await seat_table((await serve(rng=Loaded("1"))).url, "roulette", 2, countdown=1)
    await bob.do(bet("red", 10))
    assert "countdown" not in bob.state
    await ann.do(READY)
    assert 0 <= (await bob.see(lambda state: state["game"]["ready"][0]))["countdown"] <= 1
    await bob.see(in_round(1))
    assert bob.game["chips"] == [1000, 1010]
    assert "countdown" not in bob.state


async def test_a_player_who_drops_is_not_waited_for_and_keeps_seat_and_winnings(serve):
    url = (await serve(rng=Loaded("1"))).url
    ann, bob = await seat_table(url, "roulette", 2, countdown=600)
    await bob.do(bet("red", 10))
    await ann.do(READY)
    await bob.close()
    await ann.see(in_round(1))
    back = await Gambler.open(url, "bob", bob.token)
    await back.look()
    assert (back.seat(back.state), back.own("chips")) == (1, 1010)


async def test_a_leavers_seat_stays_taken_until_their_bets_are_settled(serve):
    url = (await serve(rng=Loaded(FOUR, FOUR))).url
    ann, bob = await seat_table(url, "craps", 2)
    await bob.do(bet("pass", 10))
    await bob.leave()
    await ann.do(READY)
    assert (ann.state["seats"][1]["departed"], ann.game["bets"][1]) == (True, [lying("pass", 10)])

    await ann.do(READY)
    assert (ann.state["seats"][1]["player"], ann.game["settled"][1][0]["net"]) == (None, 10)
    assert adds_up(ann.game)
    cy = await Gambler.open(url, "cy")
    await cy.ask(type="join", room=ann.state["room"])
    assert (cy.seat(cy.state), cy.own("chips"), cy.own("settled")) == (1, 1000, [])


async def test_a_leaver_who_comes_back_in_time_has_their_chips_and_bets(url):
    ann, bob = await seat_table(url, "roulette", 2)
    await bob.do(bet("red", 10))
    await bob.leave()
    assert (await bob.attempt(bet("red", 10)))["code"] == "not_seated"
    await bob.ask(type="join", room=ann.state["room"])
    await bob.do(bet("red", 1))
    assert (bob.own("chips"), bob.own("bets")) == (989, [lying("red", 11)])


async def test_the_last_leavers_bets_are_played_out_and_the_table_closes(serve):
    url = (await serve(rng=Loaded(FOUR, SIX, FOUR))).url
    (ann,) = await seat_table(url, "craps")
    await ann.do(bet("pass", 10))
    await ann.leave()
    state = await ann.ask(type="watch", room=ann.state["room"])
    assert (state["status"], state["game"]["round"], state["game"]["house"]) == ("finished", 3, -10)
    assert adds_up(state["game"])


async def test_a_deserted_table_expires_with_its_bets_played_out(serve):
    server = await serve(rng=Loaded("2"), expire_after=0.05)
    (ann,) = await seat_table(server.url, "roulette")
    watcher = await Gambler.open(server.url)
    await ann.do(bet("red", 10))
    await watcher.ask(type="watch", room=ann.state["room"])
    await ann.close()
    await watcher.see(lambda state: state["status"] == "finished")
    assert watcher.game["house"] == 10
    await watcher.close()
    await eventually(lambda: not server.hub.registry.rooms)


async def test_a_full_table_gives_away_the_seat_of_someone_long_gone(serve):
    server = await serve(idle_after=1e-9)
    gamblers = await seat_table(server.url, "roulette", 6)
    await gamblers[3].close()
    newcomer = await Gambler.open(server.url)
    await gamblers[0].see(lambda state: not state["seats"][3]["online"])
    assert newcomer.seat(await newcomer.ask(type="join", room=gamblers[0].state["room"])) == 3


async def test_a_full_table_gives_away_one_seat_though_its_bets_delay_it(serve):
    url = (await serve(rng=Loaded("1"), idle_after=1e-9)).url
    *others, eve, fay = await seat_table(url, "roulette", 6)
    for gambler in eve, fay:
        await gambler.do(bet("red", 10))
    for gambler in eve, fay:
        await gambler.close()
    await others[0].see(lambda state: not any(seat["online"] for seat in state["seats"][4:]))
    newcomer, room = await Gambler.open(url), eve.state["room"]
    for _ in range(2):
        assert (await newcomer.ask(type="join", room=room))["code"] == "room_full"
    for gambler in others:
        await gambler.do(READY)
    assert sorted((await newcomer.ask(type="join", room=room))["game"]["chips"][4:]) == [1000, 1010]


async def test_the_shooter_passes_on_a_seven_out_or_on_leaving(serve):
    throws = SEVEN, FOUR, FOUR, SIX, SEVEN
    ann, bob, cy = await seat_table((await serve(rng=Loaded(*throws))).url, "craps", 3)
    shooters = []
    for _ in throws:
        for gambler in ann, bob, cy:
            await gambler.do(READY)
        shooters.append(cy.game["shooter"])
    assert shooters == [0, 0, 0, 0, 1]
    await bob.leave()
    assert (await ann.do())["shooter"] == 2
    await cy.leave()
    assert (await ann.do())["shooter"] == 0


async def test_a_table_resumes_after_kill_9_with_its_bets_and_its_point(tmp_path):
    with ServerProcess(tmp_path, "--seed", 1) as server:
        (ann,) = await seat_table(server.url, "craps")
        while ann.game["point"] is None:
            await ann.do(bet("pass", 10), READY)
        await ann.do(bet("pass_odds", 7), bet("buy", 13, "5"))
        server.kill()
        server.start()
        back = await Gambler.open(server.url, "player0", ann.token)
        await back.look()
        assert back.state == ann.state
        assert (await back.do(READY))["round"] == ann.game["round"] + 1


async def test_an_old_table_loads_from_a_checkpoint_and_a_bounded_tail(serve, monkeypatch):
    monkeypatch.setattr(storage, "CHECKPOINT_EVERY", 10)
    server = await serve(seed=3)
    (ann,) = await seat_table(server.url, "craps")
    for _ in range(21):
        await ann.do(bet("lay", 1, "4"), bet("field", 1), READY)
    await ann.close()
    await eventually(lambda: not server.hub.registry.rooms)

    read, read_entries = [], storage.read_entries
    monkeypatch.setattr(storage, "read_entries", lambda texts: read.extend(texts) or read_entries(texts))
    back = await Gambler.open(server.url, "player0", ann.token)
    await back.look()
    assert back.state == ann.state
    assert (ann.state["seq"], len(read)) == (64, 4)
