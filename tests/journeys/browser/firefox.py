"""The stock Firefox, which Playwright cannot drive, over WebDriver BiDi."""

import asyncio
import contextlib
import itertools
import json
import re
import shutil

from websockets.asyncio.client import connect

from tests.harness import PATIENCE, isolated_env

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
# Firefox resolves no name and calls no service of its own, and it starts few processes.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "toolkit.telemetry.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
    "ui.prefersReducedMotion": 1,
}
WAYS = "Down", "Up"
CENTRE_OF = """(selector, text) => new Promise(function look(found) {
  const element = [...document.querySelectorAll(selector)].find(
    (it) => (it.getAttribute("aria-label") ?? it.textContent) === text,
  );
  if (!element) return setTimeout(look, 20, found);
  const { x, y, width, height } = element.getBoundingClientRect();
  found(JSON.stringify({ x: Math.round(x + width / 2), y: Math.round(y + height / 2) }));
})"""


@contextlib.asynccontextmanager
async def firefox(profile):
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines), encoding="utf-8")
    process = await asyncio.create_subprocess_exec(
        *[FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"],
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
        env=isolated_env(profile),
    )
    try:
        log = b""
        while not (listening := re.search(rb"BiDi listening on (ws://127\.0\.0\.1:\d+)\s", log)):
            line = await process.stderr.readline()
            assert line, log
            log += line
        async with connect(f"{listening[1].decode()}/session", proxy=None, max_size=None) as socket:
            yield await Tab(socket).start()
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.communicate()


class Tab:
    def __init__(self, socket):
        self.faults = []
        self._socket = socket
        self._ids = itertools.count()

    async def start(self):
        await self.call("session.new", capabilities={})
        await self.call("session.subscribe", events=["log.entryAdded"])
        self.context = (await self.call("browsingContext.getTree"))["contexts"][0]["context"]
        return self

    async def call(self, method, **params):
        asked = next(self._ids)
        await self._socket.send(json.dumps({"id": asked, "method": method, "params": params}))
        async with asyncio.timeout(2 * PATIENCE):
            while (message := json.loads(await self._socket.recv())).get("id") != asked:
                if message["params"]["level"] == "error":
                    self.faults.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    async def goto(self, url):
        await self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    async def find(self, selector, text):
        """Waits for an element with this label or text, and returns its centre."""
        answer = await self.call(
            "script.evaluate",
            expression=f"({CENTRE_OF})({json.dumps(selector)}, {json.dumps(text)})",
            target={"context": self.context},
            awaitPromise=True,
        )
        return json.loads(answer["result"]["value"])

    async def press(self, label):
        centre = await self.find("button:not([aria-disabled])", label)
        moves = [{"type": "pointerMove", **point} for point in ({"x": 0, "y": 0}, centre)]
        await self._perform("pointer", [*moves, *({"type": f"pointer{way}", "button": 0} for way in WAYS)])

    async def enter(self, text):
        keys = [{"type": f"key{way}", "value": key} for key in f"{text}\ue007" for way in WAYS]
        await self._perform("key", keys)

    async def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        await self.call("input.performActions", context=self.context, actions=[source])
