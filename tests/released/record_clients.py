"""Records what a release's terminal client and example bot say to that release's server, and its answers.

    python -m tests.released.record_clients CHECKOUT NUMBER

Run it once for each release. The recordings of a release are never made again.
"""

import asyncio
import json
import shutil
import sys
import tempfile
from contextlib import asynccontextmanager, suppress
from itertools import count
from pathlib import Path
from subprocess import DEVNULL, PIPE

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from tests.harness import RELEASED, ServerProcess, command, eventually, isolated_env

SEED = 1
QUIET = 0.15  # seconds in which a server has said all that it has to say


class Studio:
    """A relay that writes down every frame. It passes on one request at a time, so their order is certain."""

    def __init__(self, checkout, server):
        self.checkout, self.server = checkout, server
        self.lines, self.sockets, self.programs = [], [], []
        self.host = None
        self._numbers, self._turn = count(1), asyncio.Lock()

    async def relay(self, near):
        number = next(self._numbers)
        self.sockets.append(near)

        async def pass_answers():
            with suppress(ConnectionClosed):
                async for frame in far:
                    self.lines.append({"socket": number, "gets": json.loads(frame)})
                    await near.send(frame)

        async with connect(self.server.url, proxy=None) as far:
            answering = asyncio.create_task(pass_answers())
            with suppress(ConnectionClosed):
                async for frame in near:
                    async with self._turn:
                        self.lines.append({"socket": number, "sends": json.loads(frame)})
                        await far.send(frame)
                        await asyncio.sleep(QUIET)
            async with self._turn:
                self.lines.append({"socket": number, "closes": True})
                await far.close()
                await asyncio.sleep(QUIET)
            await answering

    async def run(self, *words):
        env = isolated_env(self.server.folder) | {"PYTHONPATH": str(self.checkout)}
        program = await asyncio.create_subprocess_exec(
            *words, cwd=self.checkout, env=env, stdin=PIPE, stdout=DEVNULL
        )
        self.programs.append(program)
        await self.greeting()
        return program

    async def terminal(self, name, *flags):
        return await self.run(*command("flip-client"), "--host", self.host, "--name", name, *flags)

    async def greeting(self):
        known = len(self.got("welcome"))
        await eventually(lambda: len(self.got("welcome")) > known)
        await self.quiet()

    async def quiet(self):
        known = None
        while known != len(self.lines):
            known = len(self.lines)
            await asyncio.sleep(3 * QUIET)

    async def type(self, program, *lines):
        for line in lines:
            program.stdin.write(f"{line}\n".encode())
            await self.quiet()

    def got(self, kind):
        return [line["gets"] for line in self.lines if line.get("gets", {}).get("type") == kind]

    @property
    def state(self):
        return self.got("state")[-1]

    async def move(self, terminals):
        """The last listed move, or `ready`, from whichever of these is due. They are given by name."""
        game, seats = self.state["game"], self.state["seats"]
        if game["phase"] == "game_over":
            for terminal in terminals.values():
                await self.type(terminal, "ready")
        elif terminal := terminals.get(seats[game["to_act"]]["name"]):
            move = game["legal"][-1]
            dice = f"{move['face']}{'*' * move.get('locked', 0)}" if move.get("face") else "none"
            await self.type(terminal, f"{move['kind']} {' '.join(map(str, move.get('faces') or [dice]))}")
        else:
            await self.quiet()


async def match(studio):
    north = await studio.terminal("north", "--new", "--target", "6", "--dice", "2", "--clock", "5+3")
    south = await studio.terminal("south", "--join", studio.state["room"])
    both = {"north": north, "south": south}
    await studio.type(north, "say good luck 🎲", "flip 9", "claim")
    await studio.move(both)
    await studio.sockets[1].close()
    await studio.greeting()
    while studio.state["status"] != "finished":
        await studio.move(both)
    await studio.type(south, "say again?", "replay", "back", "rematch")
    await studio.type(north, "rematch")
    for _ in range(3):
        await studio.move(both)
    await studio.type(south, "resign", "record", "history", "leaderboard", "leave", "quit")
    await studio.type(north, "quit")


async def table(studio):
    north = await studio.terminal("north", "--game", "roulette")
    south = await studio.terminal("south", "--game", "roulette")
    await studio.type(north, "bet red 5", "bet straight 17 1", "bet black 500", "ready")
    await studio.type(
        south, "bet odd 2", "remove odd", "bet dozen 1 3", "ready", "repeat", "clear", "leave", "quit"
    )
    await studio.type(north, "leave", "create craps", "bet pass 10", "ready", "bet field 2", "ready", "quit")


async def bot(studio):
    north = await studio.terminal("north", "--target", "8", "--dice", "3")
    await studio.run(sys.executable, "examples/bot.py", studio.host)
    while studio.state["status"] != "finished":
        await studio.move({"north": north})
    await studio.type(north, "quit")


@asynccontextmanager
async def studio_for(checkout):
    with (
        tempfile.TemporaryDirectory() as home,
        ServerProcess(home, "--seed", SEED, env={"PYTHONPATH": str(checkout)}) as server,
    ):
        studio = Studio(checkout, server)
        async with serve(studio.relay, "127.0.0.1", 0) as relay:
            studio.host = f"127.0.0.1:{relay.sockets[0].getsockname()[1]}"
            try:
                yield studio
                assert not any([await asyncio.wait_for(one.wait(), 10) for one in studio.programs])
            finally:
                for program in studio.programs:
                    with suppress(ProcessLookupError):
                        program.kill()


async def record(checkout, release, scene):
    async with studio_for(checkout) as studio:
        await scene(studio)
    with (RELEASED / f"frames-{release}-{scene.__name__}.jsonl").open("x", encoding="utf-8") as file:
        file.writelines(json.dumps(line, separators=(",", ":")) + "\n" for line in studio.lines)


async def main(checkout, release):
    for scene in match, table, bot:
        await record(checkout, release, scene)
    shutil.copy(checkout / "protocol" / "schema.json", RELEASED / f"schema-{release}.json")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]).resolve(), sys.argv[2]))
