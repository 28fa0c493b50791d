"""One player on several devices: linking another, listing them, and signing one out."""

from contextlib import suppress

from client.drawing.text import count
from client.net.address import device_link
from client.session.core import Session
from client.state.actions import ShowDeviceCode, ShowDevices, SignOutDevice
from client.state.model import Question
from client.state.screens import QrCode
from client.views import listings, room_words
from protocol.device_codes import read_device_code
from protocol.errors import CommandError
from protocol.replies import DeviceCode, Devices
from protocol.requests import GetDevices, LinkDevice, SignOut


async def show_code(session: Session, action: ShowDeviceCode) -> None:
    present_code(session, await session.ask(LinkDevice(), DeviceCode), "you", action.on_light)


def present_code(session: Session, reply: DeviceCode, whose: str, on_light: bool = False) -> None:
    server = session.model.server
    if not (server and server.invite_url and (code := read_device_code(reply.code))):
        raise CommandError("The server's answer made no sense.")
    notes = (
        f"Code {code} is good once, for {count(reply.seconds // 60, 'minute')}. Whoever uses it is {whose}.",
        f"{room_words.command_for(server.invite_url)} --link {code}",
    )
    session.show(QrCode(device_link(server.invite_url, code), on_light, "link", notes))


async def show(session: Session, _: ShowDevices) -> None:
    session.show(listings.devices(await session.ask(GetDevices(), Devices)))


async def sign_out(session: Session, action: SignOutDevice) -> None:
    if not action.is_sure:
        answers = {"yes": SignOutDevice(action.device, action.label, is_sure=True), "no": ShowDevices()}
        session.pose(Question(f"Sign out {action.label}? Type yes or no.", answers))
        return
    left = await session.ask(SignOut(device=action.device), Devices)
    session.say(f"{action.label} is signed out.", "notice")
    session.show(listings.devices(left))


async def has_others(session: Session) -> bool:
    """Whether a seat that this terminal does not use may be in use elsewhere."""
    if session.model.server and session.model.server.is_shared:
        with suppress(CommandError):
            return len((await session.ask(GetDevices(), Devices)).devices) > 1
    return False
