"""The list of public rooms, for those who ask and those who follow it."""

import asyncio
import time

from protocol import replies
from protocol.codec import encode
from server.hub.client import Client
from server.hub.live_room import LiveRoom
from server.hub.lookups import PAGE_SIZE, first_of, listed
from server.hub.tasks import Tasks
from server.rooms.room import AnyRoom, is_relisted
from server.store import presence
from server.store.store import Store

# Listing thousands of rooms takes a while, and moves wait for the same thread.
_REST_FACTOR = 10
_FOLLOW_SECONDS = 0.25


class Lobby:
    def __init__(self, store: Store, tasks: Tasks) -> None:
        self._store = store
        self._tasks = tasks
        self._version = 0
        self._pages: dict[int, tuple[int, bytes]] = {}
        self._followers: dict[Client, tuple[int, bytes]] = {}  # the page of each, and what it was last sent
        self._reading = asyncio.Lock()
        self._rest_until = 0.0
        self._updating: asyncio.Task[None] | None = None

    def on_change(self, live: LiveRoom, before: AnyRoom, presence_changed: bool) -> None:
        if not live.room.private and (presence_changed or is_relisted(before, live.room)):
            self.changed()

    def changed(self) -> None:
        self._version += 1
        if self._followers and (self._updating is None or self._updating.done()):
            self._updating = self._tasks.spawn("updating the lobby", self._update_followers())

    async def show(self, client: Client, page: int, follow: bool) -> None:
        self.unfollow(client)
        version = self._version
        message = await self._page(page)
        client.outbox.send(message, outdates="lobby")
        if follow:
            self._followers[client] = page, message
            if version != self._version:
                self.changed()

    def unfollow(self, client: Client) -> None:
        self._followers.pop(client, None)

    async def _update_followers(self) -> None:
        version = None
        while version != self._version:
            version = self._version
            for wanted in {page for page, _ in self._followers.values()}:
                message = await self._page(wanted)
                behind = [
                    client
                    for client, (page, sent) in self._followers.items()
                    if page == wanted and sent != message
                ]
                self._followers.update(dict.fromkeys(behind, (wanted, message)))
                for client in behind:
                    client.outbox.send_when_free(message, "lobby")
            await asyncio.sleep(_FOLLOW_SECONDS)

    async def _page(self, page: int) -> bytes:
        """No older than the moment of asking. Those who ask together share one reading."""
        asked = self._version
        async with self._reading:
            if page not in self._pages or self._pages[page][0] < asked:
                await asyncio.sleep(self._rest_until - time.monotonic())
                version = self._version
                message = await self._read(page)
                fresh = {number: kept for number, kept in self._pages.items() if kept[0] == version}
                self._pages = dict(list(fresh.items())[-PAGE_SIZE:]) | {page: (version, message)}
            return self._pages[page][1]

    async def _read(self, page: int) -> bytes:
        began = time.monotonic()
        total, found = await self._store.ask(presence.lobby, first_of(page), PAGE_SIZE + 1)
        self._rest_until = time.monotonic() + min(1.0, _REST_FACTOR * (time.monotonic() - began))
        rooms = [listed(code, listing) for code, listing in found[:PAGE_SIZE]]
        return encode(
            replies.Lobby(page=page, more=len(found) > PAGE_SIZE, rooms=rooms, total=total)
        ).encode()
