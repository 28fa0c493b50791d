"""Lets players in: the password, tokens, and one connection for each player."""

import asyncio
from collections.abc import Iterable
from hmac import compare_digest
from typing import TYPE_CHECKING

from protocol.errors import Code, Refusal
from protocol.replies import Welcome
from protocol.requests import Hello
from protocol.version import PROTOCOL_VERSION
from server.hub import limits
from server.hub.hall import Hall
from server.hub.limits import Allowances
from server.hub.services import TRY_AGAIN_LATER, Services
from server.logs import report_fault
from server.settings import Settings
from server.store import players
from server.store.batching import LARGEST_BATCH
from server.store.database import StoreError
from server.store.records import Login

if TYPE_CHECKING:
    from server.hub.session import Session

_RECENT_MATCHES = 10


class Door:
    def __init__(self, settings: Settings, services: Services, hall: Hall, allowances: Allowances) -> None:
        self._settings = settings
        self._store = services.store
        self._hall = hall
        self._allowances = allowances
        self.sessions: dict[str, Session] = {}

    async def admit(self, session: "Session", hello: Hello) -> None:
        self._check_password(session.address, hello.password)
        login, token = await self._identify(session.address, hello)
        session.player, session.login, session.name = login.player, login.number, hello.name
        old, self.sessions[login.player] = self.sessions.get(login.player), session
        try:
            if old:
                # The old session keeps its place until the new has taken it, so nobody sees the player go.
                await old.hand_over()
            await self._welcome(session, token, returning=hello.token is not None)
            if self._store.shared and hello.token:
                # The hint of a later login elsewhere may have come before there was a session to displace.
                self.displace(await self._store.ask(players.logins, [login.player]))
        except Exception:
            # The client is owed a welcome and a state for each of its rooms, so it must start over.
            session.stop_listening()
            asyncio.get_running_loop().call_soon(session.link.close, TRY_AGAIN_LATER, Code.UNAVAILABLE)
            raise
        finally:
            if old:
                old.release()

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

    async def _welcome(self, session: "Session", token: str, returning: bool) -> None:
        codes, finished = [], []
        if returning:
            codes = (await self._store.ask(players.seating, session.player)).rooms
            past = await self._store.ask(players.history, session.player, 0, _RECENT_MATCHES)
            finished = [code for code, _, _ in past]
        welcome = Welcome(
            protocol=PROTOCOL_VERSION,
            player=session.player,
            name=session.name,
            token=token,
            rooms=codes,
            finished=finished,
            addresses=session.invitations,
            web=self._settings.web,
            features=["ids"],
        )
        session.reply(welcome)
        await self._return_to(session, codes)

    async def _return_to(self, session: "Session", codes: list[str]) -> None:
        for code in codes:
            try:
                await self._hall.room(code).enter(session)
            except StoreError:
                raise
            except Exception as error:
                report_fault(f"loading room {code}", error)

    def forget(self, session: "Session") -> None:
        if self.sessions.get(session.player) is session:
            del self.sessions[session.player]

    def displace(self, logins: Iterable[Login]) -> None:
        """Drop the players who have since logged in to another server."""
        for player, number in logins:
            if (session := self.sessions.get(player)) and session.login < number:
                session.displace()

    async def check_all_logins(self) -> None:
        here = list(self.sessions)
        for start in range(0, len(here), LARGEST_BATCH):
            self.displace(await self._store.ask(players.logins, here[start : start + LARGEST_BATCH]))
