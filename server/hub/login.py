"""Lets players in: the password, tokens, and one connection for each player."""

import asyncio
from collections.abc import Iterable
from hmac import compare_digest

from protocol.errors import Code, Refusal
from protocol.replies import Welcome
from protocol.requests import Hello
from protocol.version import PROTOCOL_VERSION
from server.hub import limits
from server.hub.client import NORMAL, Client
from server.hub.limits import Allowances
from server.hub.room_registry import RoomRegistry
from server.logs import report_fault
from server.settings import Settings
from server.store import players
from server.store.batching import LARGEST_BATCH
from server.store.database import StoreError
from server.store.records import Login
from server.store.store import Store

FEATURES = ["ids", "analysis"]

_RECENT_MATCHES = 10
_REPLACED = Refusal(Code.REPLACED, "You have connected from somewhere else, so this connection is closing.")


class Logins:
    def __init__(
        self, settings: Settings, store: Store, registry: RoomRegistry, allowances: Allowances
    ) -> None:
        self._settings = settings
        self._store = store
        self._registry = registry
        self._allowances = allowances
        self.online: dict[str, list[Client]] = {}  # by player

    async def log_in(self, client: Client, hello: Hello) -> None:
        self._check_password(client.address, hello.password)
        login, token = await self._identify(client.address, hello)
        client.player, client.login, client.name = login.player, login.number, hello.name
        replaced, self.online[login.player] = self.online.get(login.player, []), [client]
        try:
            # They keep their places until the new client has taken them, so nobody sees the player go.
            for old in replaced:
                old.keeps_place = True
                old.dismiss(_REPLACED, NORMAL)
            if replaced:
                await asyncio.wait([old.task for old in replaced])
            await self._welcome(client, token, returning=hello.token is not None)
            if self._store.shared and hello.token:
                # The hint of a later login elsewhere may have come before there was a client to displace.
                self.displace(await self._store.ask(players.logins, [login.player]))
        finally:
            for old in replaced:
                self._registry.release(old)

    def log_out(self, client: Client) -> None:
        if client in (clients := self.online.get(client.player, [])):
            clients.remove(client)
            if not clients:
                del self.online[client.player]
        if not client.keeps_place:
            self._registry.release(client)

    def _check_password(self, address: str, offered: str | None) -> None:
        if not (password := self._settings.password):
            return
        if offered is None:
            raise Refusal(Code.BAD_PASSWORD, "This server needs a password. Ask its host.")
        self._allowances.check(limits.PASSWORD_GUESSES, address)
        if not compare_digest(offered.encode(), password.encode(errors="replace")):
            self._allowances.charge(limits.PASSWORD_GUESSES, address)
            raise Refusal(Code.BAD_PASSWORD, "That is not this server's password.")

    async def _identify(self, address: str, hello: Hello) -> tuple[Login, str]:
        if hello.token is None:
            self._allowances.spend(limits.IDENTITIES, address)
            return await self._store.ask(players.register, hello.name)
        # A good token is let in regardless, so that a guesser cannot lock out those who share its address.
        if login := await self._store.ask(players.log_in, hello.token, hello.name):
            return login, hello.token
        self._allowances.spend(limits.TOKEN_GUESSES, address)
        raise Refusal(Code.BAD_TOKEN, "This server does not know that token. Say hello without one.")

    async def _welcome(self, client: Client, token: str, returning: bool) -> None:
        codes, finished = [], []
        if returning:
            past = await self._store.ask(players.history, client.player, 0, _RECENT_MATCHES)
            finished = [code for code, _, _ in past]
            # Last, as from now on the client is brought to any seat that is taken in its name.
            codes = (await self._store.ask(players.seating, client.player)).rooms
        welcome = Welcome(
            protocol=PROTOCOL_VERSION,
            player=client.player,
            name=client.name,
            token=token,
            rooms=codes,
            finished=finished,
            addresses=client.invitations,
            web=self._settings.web,
            features=FEATURES,
        )
        client.reply(welcome)
        client.welcomed = True
        for code in codes:
            try:
                await self._registry.enter(self._registry.get(code), [client])
            except StoreError:
                raise
            except Exception as error:
                report_fault(f"loading room {code}", error)

    def displace(self, logins: Iterable[Login]) -> None:
        """Drop the players who have since logged in to another server."""
        for player, number in logins:
            for client in self.online.get(player, ()):
                if client.login < number:
                    client.dismiss(_REPLACED, NORMAL)

    async def check_all(self) -> None:
        here = list(self.online)
        for start in range(0, len(here), LARGEST_BATCH):
            self.displace(await self._store.ask(players.logins, here[start : start + LARGEST_BATCH]))
