"""Real servers, and a client that speaks the wire and nothing else."""

import asyncio
import json
import os
import random
import re
import subprocess
import sysconfig
import time
from pathlib import Path

from websockets.asyncio.client import connect

PATIENCE = 30
ROOT = Path(__file__).resolve().parents[1]
RELEASED = ROOT / "tests" / "released" / "data"


def command(name):
    return [str(Path(sysconfig.get_path("scripts")) / name)]


def isolated_env(home):
    env = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("FLIP_", "XDG_")) and not name.lower().endswith("_proxy")
    }
    folders = "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA"
    return env | dict.fromkeys(folders, str(home))


def wait_for(condition, what="a condition"):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return value


async def eventually(condition, what="a condition"):
    """`wait_for`, with the event loop left running."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        await asyncio.sleep(0.005)
    return value


class ServerProcess:
    """A flip-server on loopback, which comes back on the same port and store when started again."""

    def __init__(self, folder, *flags, env=None):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.store = self.folder / "flip.db"
        self.flags = [str(flag) for flag in flags]
        self.env = isolated_env(self.folder) | (env or {})
        self.port = 0
        self.process = None
        self._log = self.folder / "server.log"

    @property
    def url(self):
        return f"ws://127.0.0.1:{self.port}/"

    def start(self):
        own = ["--host", "127.0.0.1", "--port", str(self.port), "--store", str(self.store)]
        with self._log.open("ab") as log:
            before = len(self.log())
            self.process = subprocess.Popen(
                [*command("flip-server"), *own, *self.flags],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=self.env,
            )

        def serving():
            assert self.process.poll() is None, self.log()
            return re.search(r"serving on port (\d+)\.", self.log()[before:])

        self.port = int(wait_for(serving, "the server to start")[1])
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        """Returns the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.kill()

    def log(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


class Wire:
    """`seen` holds every message that has been read, and `sent` every one that was sent."""

    def __init__(self, socket):
        self.socket = socket
        self.seen = []
        self.sent = []

    @classmethod
    async def connect(cls, url, **options):
        return cls(await connect(url, proxy=None, open_timeout=PATIENCE, max_queue=None, **options))

    @classmethod
    async def open(cls, url, name="north", token=None, **hello):
        return await (await cls.connect(url)).hello(name, token, **hello)

    async def hello(self, name="north", token=None, **more):
        returning = {"token": token} if token else {}
        self.welcome = await self.ask(type="hello", protocol=1, name=name, **returning, **more)
        assert self.welcome["type"] == "welcome", self.welcome
        self.player, self.token = self.welcome["player"], self.welcome["token"]
        return self

    async def send(self, **message):
        self.sent.append(message)
        await self.socket.send(json.dumps(message))

    async def next(self):
        async with asyncio.timeout(PATIENCE):
            self.seen.append(json.loads(await self.socket.recv()))
        return self.seen[-1]

    async def ask(self, **message):
        """Send, and return the very next message."""
        await self.send(**message)
        return await self.next()

    async def until(self, kind, where=None):
        while True:
            message = await self.next()
            if message["type"] == kind and (where is None or where(message)):
                return message

    async def move(self, state, move):
        await self.send(type="move", room=state["room"], seq=state["seq"], move=move)

    def seat(self, state):
        return [seat["player"] for seat in state["seats"]].index(self.player)

    async def play_out(self, state, rng=None):
        """Play random legal moves from `state` on, and return the match's last state."""
        rng, answered = rng or random.Random(0), None
        while state["status"] != "finished":
            game, seat = state["game"], self.seat(state)
            ready_due = game and game["phase"] == "game_over" and not game["ready"][seat]
            decision = ("ready", game["number"]) if ready_due else state["seq"]
            if game and (ready_due or game["to_act"] == seat) and decision != answered:
                answered = decision
                await self.move(state, rng.choice(game["legal"]))
            room = state["room"]
            while (state := await self.next())["type"] != "state" or state["room"] != room:
                assert state["type"] != "error", state
        return state

    async def close(self):
        await self.socket.close()


async def start_match(url, other_url=None, private=True, **options):
    """Two players, in seat order, and the first state of their match, which both have read."""
    north, south = await Wire.open(url, "north"), await Wire.open(other_url or url, "south")
    waiting = await north.ask(type="create", game="flip", private=private, options=options)
    state = await south.ask(type="join", room=waiting["room"])
    await north.until("state", lambda it: it["game"] and all(seat["online"] for seat in it["seats"]))
    return north, south, state
