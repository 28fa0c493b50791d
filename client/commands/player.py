"""Commands about the player: their name, their devices and their other matches."""

from client.net.address import parse_address, read_code, with_device_code
from client.net.names import read_name
from client.session.rooms import FREE
from client.state.action import Action
from client.state.actions import Connect, GoTo, Open, Send, ShowDeviceCode, ShowDevices
from client.state.command import ON_SERVER, ON_SHARED_SERVER, Command, in_lobby
from client.state.model import Model
from client.state.screens import InRoom
from client.views import other_matches
from protocol.errors import CommandError
from protocol.requests import Rename


def _go(model: Model, text: str) -> Action:
    """To the match that needs us most, or else round all in turn."""
    codes = [room.code for room in model.our_rooms]
    if text:
        if (code := read_code(text)[0]) not in codes:
            raise CommandError(f"You have no seat in room {code}. Type matches to list those that you have.")
        return GoTo(code)
    if calls := other_matches.calls(model):
        return GoTo(calls[0].room)
    if isinstance(here := model.screen, InRoom) and here.code in codes:
        codes = codes[codes.index(here.code) + 1 :] + codes[: codes.index(here.code)]
    if not codes:
        raise CommandError("You have no other match.")
    return GoTo(codes[0])


def _link(model: Model, text: str) -> Action:
    if text.lower() in ("", "light", "dark"):
        return ShowDeviceCode(on_light=text.lower() == "light")
    FREE.check(model)
    if model.server is None or model.server.is_ours:
        raise CommandError("Linking would stop the server that you host. Type home first.")
    return Connect(with_device_code(parse_address(model.server.label), text))


def _rename(model: Model, text: str) -> Action:
    try:
        return Send(Rename(name=read_name(text)))
    except ValueError as error:
        raise CommandError(f"Give the new name after rename: {error}.") from None


GO = Command(
    "go [CODE]",
    "Go to the match that needs you, or to your next (also F4)",
    _go,
    (ON_SERVER,),
    lambda model: bool(other_matches.calls(model)),
    arguments=lambda model: [room.code for room in model.our_rooms],
)
COMMANDS = (
    GO,
    Command(
        "matches",
        "List the rooms in which you sit",
        lambda model, _: Open(other_matches.sheet(model)),
        (ON_SERVER,),
        lambda model: any(InRoom(room.code) != model.screens[0] for room in model.our_rooms),
    ),
    Command(
        "link [CODE]",
        "Be this player on another device too, or use its code",
        _link,
        ON_SHARED_SERVER,
        in_lobby,
    ),
    Command("devices", "List your devices, and sign one out", ShowDevices(), ON_SHARED_SERVER),
    Command("rename NAME", "Change your name on this server", _rename, ON_SHARED_SERVER),
)
