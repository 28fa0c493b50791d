"""Commands for a room of any game."""

from collections.abc import Callable

from client.games import game_in, is_mid_match
from client.state.action import Action
from client.state.actions import GiveUp, Open, Send, Speak, Switch
from client.state.command import AT_TABLE, ON_SERVER, Command, room_of
from client.state.model import Model
from client.state.screens import QrCode
from client.views import listings, room_words
from client.views.room import wants_opponent
from protocol.errors import CommandError
from protocol.limits import MOST_CHAT_CHARACTERS
from protocol.requests import Claim, Rematch
from protocol.text import is_visible


def _say(model: Model, text: str) -> Action:
    if not is_visible(text):
        raise CommandError("Say what? For example: say good luck")
    if len(text) > MOST_CHAT_CHARACTERS:
        raise CommandError(
            f"Chat has at most {MOST_CHAT_CHARACTERS} characters a line; that has {len(text)}."
        )
    return Speak(text)


def _invite(model: Model, _: str) -> Action:
    parts = room_words.invitation(model.server, room_of(model))
    return Open(listings.paragraphs("Invitation", [text for part in parts for text in part if text]))


def _qr(model: Model, background: str) -> Action:
    if (link := room_words.link_to(model.server, room_of(model))) is None:
        raise CommandError("This server has no page for browsers. Type invite for the command.")
    return Open(QrCode(link, on_light=background.lower() == "light"))


def _send(request: type[Claim | Rematch]) -> Callable[[Model, str], Action]:
    return lambda model, _: Send(request(room=room_of(model).code))


def _may_claim(model: Model) -> bool:
    return room_of(model).may_claim(model.now)


def _may_rematch(model: Model) -> bool:
    room, game = room_of(model), game_in(model.room)
    if game is None or not game.is_duel or model.lesson or room.state.tournament:
        return False
    offer = room.state.rematch
    return room.seated_while("finished") and not (offer and room.is_you(offer.offered_by))


def _is_waiting(model: Model) -> bool:
    return wants_opponent(model.room)


def _is_playing(model: Model) -> bool:
    return is_mid_match(model.room)


_ONLINE = (*AT_TABLE, ON_SERVER)
_MUTE = Switch("muted", True, "Chat is muted. Type unmute to see it again.")
_UNMUTE = Switch("muted", False, "Chat is shown again.")
URGENT = (
    Command("claim", "Win against someone who stays away", _send(Claim), _ONLINE, _may_claim, is_final=True),
    Command("rematch", "Offer or accept another match", _send(Rematch), AT_TABLE, _may_rematch, ("again",)),
)
COMMANDS = (
    Command("say TEXT", "Chat with the room", _say, AT_TABLE, lambda model: model.is_networked, ("chat",)),
    Command("mute", "Hide chat", _MUTE, (ON_SERVER,)),
    Command("unmute", "Show chat again", _UNMUTE, (ON_SERVER,), lambda model: model.muted),
    Command("invite", "Show how a friend gets to this room", _invite, _ONLINE),
    Command("qr [light]", "Show the room's link as a QR code", _qr, _ONLINE, _is_waiting),
    *URGENT,
    Command(
        "resign", "Give up the match, and stay", GiveUp(leave=False), AT_TABLE, _is_playing, is_final=True
    ),
    Command(
        "leave",
        "Leave the room, resigning a match in play",
        GiveUp(leave=True),
        AT_TABLE,
        lambda model: not _is_playing(model),
        is_final=True,
    ),
)
