"""The host's powers, and erasing oneself. The admin password is asked for when it is needed, and not kept."""

import os

from msgspec.structs import replace

from client.net.channel import Refused, Reply
from client.session import devices
from client.session.core import Session
from client.state.actions import EraseSelf, ListPlayers, Moderate, Tell
from client.state.model import Question
from client.terminal import Ending
from client.views import admin
from protocol import requests
from protocol.errors import Code, CommandError
from protocol.moderation import AdminPlayer, AdminPlayers, Erased, ManagedPlayer
from protocol.replies import DeviceCode, Done
from protocol.text import name_key

_NOTHING = Tell(["Nothing was done."])


async def _ask(session: Session, request: requests.Request, kind: type[Reply]) -> Reply:
    try:
        return await session.ask(request, kind)
    except Refused as refusal:
        if refusal.code != Code.ADMIN_ONLY:
            raise
    await _log_in(session)
    return await session.ask(request, kind)


async def _log_in(session: Session) -> None:
    address = session.channel and session.channel.address
    if address and not address.keeps_secrets:
        raise CommandError(
            f"The way to {address.label} is not encrypted, so the admin password is not sent. "
            "Connect with https://, or to localhost on the server's own machine."
        )
    password = None  # The first try only asks whether the server would take one over this connection.
    while True:
        try:
            await session.ask(requests.AdminLogin(password=password), Done)
            return
        except Refused as refusal:
            if refusal.code != Code.BAD_PASSWORD or (password and session.interface.is_piped):
                raise
        password = (await _password(session, is_again=bool(password)))[:256]


async def _password(session: Session, is_again: bool) -> str:
    """After a wrong one it asks again, or the next try would be typed as a command, for all to see."""
    if session.interface.is_piped:
        if not (password := os.environ.get("FLIP_ADMIN_PASSWORD")):
            raise CommandError("Piped input gives the admin password in FLIP_ADMIN_PASSWORD.")
        return password
    text = f"{'That is wrong. ' * is_again}Type the admin password, or Enter alone to give up."
    if not (password := await session.ask_secret(text)):
        raise CommandError("No password was given.")
    return password


async def list_players(session: Session, action: ListPlayers) -> None:
    request = requests.AdminList(search=action.search, banned=action.banned, page=action.page)
    session.show(admin.players(await _ask(session, request, AdminPlayers), action))


async def _find(session: Session, who: str) -> ManagedPlayer:
    """By id before name, as anybody may take another's id for a name."""
    listing = await _ask(session, requests.AdminList(search=who), AdminPlayers)
    found = [one for one in listing.players if one.player == who]
    found = found or [one for one in listing.players if name_key(one.name) == name_key(who)]
    if len(found) == 1 and (found[0].player == who or not listing.more):
        return found[0]
    if not listing.players:
        raise CommandError(f"Nobody here has the name or id {who}.")
    session.show(admin.players(listing, ListPlayers(who)))
    raise CommandError("Choose which player you mean, or give their id.")


async def moderate(session: Session, action: Moderate) -> None:
    one = await _find(session, action.who)
    if action.verb == "show":
        session.show(admin.player(one))
    elif action.verb == "link":
        code = await _ask(session, requests.AdminLink(player=one.player), DeviceCode)
        devices.present_code(session, code, admin.called(one))
    elif action.verb == "erase":
        await _erase(session, action, one)
    else:
        request, done = _deed(action, one.player)
        after = await _ask(session, request, AdminPlayer)
        session.say(f"{admin.called(one)} {done}.", "notice")
        if not session.interface.is_linear:
            session.show(admin.player(after))


def _deed(action: Moderate, player: str) -> tuple[requests.Request, str]:
    match action.verb:
        case "rename":
            return requests.AdminRename(player=player, name=action.name), f"is now called {action.name}"
        case "unlock":
            return requests.AdminRename(player=player), "may choose their name again"
        case "remove":
            return requests.AdminRemove(player=player, room=action.room), f"is out of room {action.room}"
        case "ban":
            also = f", and their address for {action.hours:g} h" * bool(action.hours)
            return requests.AdminBan(player=player, address_hours=action.hours), f"is banned{also}"
    return requests.AdminUnban(player=player), "is under no ban or removal now"


async def _erase(session: Session, action: Moderate, one: ManagedPlayer) -> None:
    if session.model.server and one.player in session.model.server.players:
        await erase_self(session, EraseSelf())
    elif not action.is_sure:
        text = f"Erase {admin.called(one)} for good, with their chat and rating? Type yes or no."
        session.pose(Question(text, {"yes": replace(action, who=one.player, is_sure=True), "no": _NOTHING}))
    else:
        erased = await _ask(session, requests.Erase(player=one.player), Erased)
        still = (
            "" if erased.finished else " The server is still clearing its store, and logs when it is done."
        )
        session.say(f"{admin.called(one)} is erased. Backups still hold them.{still}", "notice")


async def erase_self(session: Session, action: EraseSelf) -> None:
    if not (server := session.model.server):
        return
    if not action.is_sure:
        text = "Resign your matches and erase your name, chat and rating here, for good? Type yes or no."
        session.pose(Question(text, {"yes": EraseSelf(is_sure=True), "no": _NOTHING}))
        return
    await session.ask(requests.Erase(player=server.players[0]), Erased)
    session.end(
        Ending([f"You are erased from {server.label}. Its host's backups may still hold your name."], 0)
    )
