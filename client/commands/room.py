"""Commands for a room of any game."""

from client.commands.base import IN_ROOM, NO_REPLAY, ON_SERVER, Command
from client.games import game_in, is_mid_match
from client.session import lobby, places
from client.session.core import Session
from client.state.model import Model, QrCode
from client.views import pages, room_words
from client.views import room as room_view
from protocol.errors import CommandError
from protocol.limits import MOST_CHAT_CHARACTERS
from protocol.replies import Chat, Left
from protocol.requests import Claim, Leave, Rematch, Resign, Say
from protocol.state import State
from protocol.text import is_visible


async def _say(session: Session, text: str) -> None:
    if not is_visible(text):
        raise CommandError("Say what? For example: say good luck")
    if len(text) > MOST_CHAT_CHARACTERS:
        raise CommandError(
            f"A line of chat has at most {MOST_CHAT_CHARACTERS} characters; that has {len(text)}."
        )
    await session.ask(Say(room=session.room.code, text=text), Chat)


async def _mute(session: Session, _: str) -> None:
    session.model.muted = True
    session.say("Chat is muted. Type unmute to see it again.", "notice")


async def _unmute(session: Session, _: str) -> None:
    session.model.muted = False
    session.say("Chat is shown again.", "notice")


async def _invite(session: Session, _: str) -> None:
    lines = [
        text for part in room_words.invitation(session.model.server, session.room) for text in part if text
    ]
    session.show(pages.paragraphs("Invitation", lines))


async def _qr(session: Session, background: str) -> None:
    if (link := room_words.link_to(session.model.server, session.room)) is None:
        raise CommandError("This server has no page for browsers. Type invite for the command.")
    session.show(QrCode(link, on_light=background.lower() == "light"))


async def _resign(session: Session, _: str) -> None:
    await session.ask(Resign(room=session.room.code), State)


async def _claim(session: Session, _: str) -> None:
    await session.ask(Claim(room=session.room.code), State)


async def _rematch(session: Session, _: str) -> None:
    await session.ask(Rematch(room=session.room.code), State)


async def _leave(session: Session, _: str) -> None:
    room = session.room
    if not session.model.is_networked:
        await places.go_home(session)
        return
    await session.ask(Leave(room=room.code), Left)
    session.say(f"You {'resigned and ' * is_mid_match(room)}left room {room.code}.", "notice")
    await lobby.follow(session)


def _may_rematch(model: Model) -> bool:
    room, game = model.room, game_in(model.room)
    if room is None or game is None or not game.is_duel or model.lesson:
        return False
    offer = room.state.rematch
    return room.seated_while("finished") and not (offer and room.is_you(offer.offered_by))


def _is_waiting(model: Model) -> bool:
    return room_view.wants_opponent(model.room)


_AT_TABLE = (NO_REPLAY, IN_ROOM)
URGENT = (  # first on the bar, where a narrow window cannot crowd them out
    Command(
        "claim",
        "Win against an opponent who stays away",
        _claim,
        (*_AT_TABLE, ON_SERVER),
        lambda model: bool(model.room and model.room.may_claim(model.now)),
    ),
    Command("rematch", "Offer or accept another match", _rematch, _AT_TABLE, _may_rematch, ("again",)),
)
COMMANDS = (
    Command("say TEXT", "Chat with the room", _say, _AT_TABLE, lambda model: model.is_networked, ("chat",)),
    Command("mute", "Hide chat", _mute, (ON_SERVER,)),
    Command("unmute", "Show chat again", _unmute, (ON_SERVER,), lambda model: model.muted),
    Command("invite", "Show how a friend gets to this room", _invite, (*_AT_TABLE, ON_SERVER)),
    Command("qr [light]", "Show the room's link as a QR code", _qr, (*_AT_TABLE, ON_SERVER), _is_waiting),
    Command(
        "resign",
        "Give up the match, and stay in the room",
        _resign,
        _AT_TABLE,
        lambda model: is_mid_match(model.room),
        is_drastic=True,
    ),
    Command(
        "leave",
        "Leave the room, resigning a match in play",
        _leave,
        _AT_TABLE,
        lambda model: not is_mid_match(model.room),
    ),
)
