"""The real command: how it starts, how it stops, and what the system can do to it meanwhile."""

import asyncio
import signal
import socket
import sqlite3
import struct
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from tests.harness import PATIENCE, ServerProcess, Wire, command, isolated_env, start_match, wait_for
from tests.journeys.faults.players import WitnessedMatch
from tests.server.support import (
    answer,
    bare_client,
    close_code,
    come_back,
    framed,
    http,
    moved,
    moving,
    read_until,
    refusal,
    unread,
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture(params=["uvloop", "asyncio"])
def server(request, tmp_path):
    env = {"FLIP_BOT_PAUSE": "0", "FLIP_SEED": "1"}
    if request.param == "uvloop":
        pytest.importorskip("uvloop")
    else:
        (tmp_path / "uvloop.py").write_text("raise ImportError", encoding="utf-8")
        env["PYTHONPATH"] = str(tmp_path)
    with ServerProcess(tmp_path / "server", env=env) as server:
        yield server
    assert not [line for line in server.log().splitlines() if "error:" in line or "Traceback" in line]


def next_move(wires, state):
    return wires[state["game"]["to_act"]], state, state["game"]["legal"][0]


def spectator(port, room):
    sock = bare_client(port)
    sock.sendall(framed(type="hello", protocol=1, name="rude") + framed(type="watch", room=room))
    read_until(sock, b'"state"')
    return sock


def reset(sock):
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    sock.close()


async def test_clients_that_reset_their_connections_cost_the_others_nothing(server):
    *wires, state = await start_match(server.url)
    rude = [spectator(server.port, state["room"]) for _ in range(6)]
    wire, _, move = next_move(wires, state)

    # The server finds each request and the reset behind it at one and the same moment.
    server.process.send_signal(signal.SIGSTOP)
    for sock in rude:
        sock.sendall(framed(type="watch", room=state["room"]) * 3 + framed(type="leave", room=state["room"]))
        reset(sock)
    await wire.move(state, move)
    server.process.send_signal(signal.SIGCONT)

    for wire in wires:
        await wire.until("state", lambda it: it["seq"] > state["seq"] and not it["spectators"])
    await WitnessedMatch(server.url, seed=1, target=5).play()
    server.process.send_signal(signal.SIGINT)
    assert await asyncio.to_thread(server.process.wait, PATIENCE) == 0
    assert "warning" not in server.log().replace("warning: the open-file", "")


async def test_sigterm_tells_clients_and_exits_in_five_seconds_whatever_they_do(server):
    *wires, state = await start_match(server.url)
    state = await moved(*next_move(wires, state))
    against_bot = await Wire.open(server.url)
    first = await against_bot.ask(type="create", game="flip", options={"bot": "easy", "target": 1, "dice": 2})
    await against_bot.play_out(first)
    workers = psutil.Process(server.process.pid).children(recursive=True)
    half_spoken = socket.create_connection(("127.0.0.1", server.port))
    half_spoken.sendall(b"GET / HT")
    deaf = spectator(server.port, state["room"])
    deaf.sendall(framed(type="watch", room=state["room"]) * 150 + framed(type="get_record")[:5])

    with half_spoken, deaf, bare_client(server.port):
        server.process.terminate()
        assert await asyncio.to_thread(server.process.wait, 5) == 0

    for wire in wires:
        assert (await close_code(wire), wire.seen[-1]["code"]) == (1001, "shutting_down")
    assert workers
    assert not any(worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE for worker in workers)
    assert not server.store.with_name("flip.db-wal").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
async def test_on_a_full_disk_a_move_is_refused_unheard_and_play_goes_on_once_it_clears(tmp_path):
    with ServerProcess(tmp_path) as server:
        *wires, state = await start_match(server.url, clock=600)
        mover, _, move = next_move(wires, state)
        waiter = wires[1 - wires.index(mover)]
        process = psutil.Process(server.process.pid)
        unlimited = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (4096, unlimited[1]))  # room for the log, and not for the store

        for request in (
            moving(state, move),
            {"type": "chat", "room": state["room"], "text": "hi"},
            {"type": "leave", "room": state["room"]},
            {"type": "create", "game": "flip"},
        ):
            assert await refusal(mover, **request) == "unavailable"
        newcomer = await Wire.connect(server.url)
        assert (await newcomer.ask(type="hello", protocol=1, name="new"))["code"] == "unavailable"
        assert await unread(waiter) == []
        waiter, seen = await come_back(server.url, waiter)
        assert (seen["seq"], seen["game"]) == (state["seq"], state["game"])

        earlier = None
        while earlier != (clock := (await answer(mover, type="join", room=state["room"]))["clock"]):
            earlier = clock
            await asyncio.sleep(0.1)
        assert clock["left"][clock["running"]] > 500
        assert (await http(server.port, "/healthz"))[0] == 503

        process.rlimit(psutil.RLIMIT_FSIZE, unlimited)
        after = await moved(mover, state, move)
        await newcomer.hello()
        wait_for(lambda: "the store has recovered" in server.log())
        assert (await http(server.port, "/healthz"))[0] == 200
        assert "the store is failing" in server.log()

        # As the hosting page backs up a live server.
        with closing(sqlite3.connect(server.store)) as live:
            live.execute("VACUUM INTO ?", (str(tmp_path / "backup.db"),))
        server.kill()
        server.store = tmp_path / "backup.db"
        server.start()
        again, restored = await come_back(server.url, mover)
        assert (restored["seq"], restored["game"]) == (state["seq"] + 1, after["game"])
        assert (len(again.welcome["rooms"]), await unread(again)) == (1, [])


def test_a_port_in_use_is_one_clear_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        env = isolated_env(tmp_path) | {"FLIP_PORT": str(port)}
        arguments = [*command("flip-server"), "--host", "127.0.0.1"]
        done = subprocess.run(arguments, env=env, capture_output=True, text=True, timeout=PATIENCE)

    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    assert line.startswith(f"flip-server: port {port} is already in use")


def test_sigterm_ends_a_server_that_is_still_waiting_for_its_database(tmp_path):
    pytest.importorskip("psycopg")
    with socket.create_server(("127.0.0.1", 0)) as mute:
        mute.settimeout(PATIENCE)
        store = f"postgresql://127.0.0.1:{mute.getsockname()[1]}/flip?connect_timeout={10 * PATIENCE}"
        argv = [*command("flip-server"), "--host", "127.0.0.1", "--port", "0", "--store", store]
        with subprocess.Popen(argv, env=isolated_env(tmp_path)) as server:
            try:
                with mute.accept()[0]:
                    server.terminate()
                    assert server.wait(PATIENCE) == -signal.SIGTERM
            finally:
                server.kill()
