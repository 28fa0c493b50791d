"""Chat is shown once, though a server repeats it after a reconnect, and waits until its room is on show."""

from collections.abc import Sequence

from client.net.channel import Refused
from client.session.core import Session
from client.state.actions import Speak
from client.state.command import room_of
from client.state.room import tag
from protocol.errors import CommandError
from protocol.replies import ChatLine, Done
from protocol.requests import Say

_MOST_KEPT = 100


async def speak(session: Session, action: Speak) -> None:
    """A line that fails is given back, so that it need not be written again."""
    room, server = room_of(session.model), session.model.server
    try:
        await session.ask(Say(room=room.code, text=action.text), Done)
    except Refused as refusal:
        raise CommandError(f"{refusal} You typed: say {action.text}") from None
    if (
        server
        and server.has_people
        and not room.seats
        and room.state.rated
        and room.state.status == "playing"
    ):
        session.say("The players will see that once their rated match is over.", "notice")


def hear(session: Session, code: str, lines: Sequence[ChatLine] = ()) -> None:
    model = session.model
    if code not in model.rooms:
        return
    chat, room = model.notes[code].chat, model.room
    for line in lines:
        if line.player:
            model.people.setdefault(line.player, line.name)
        chat.setdefault((line.number, line.player, line.name, line.text), False)
    for old in list(chat)[:-_MOST_KEPT]:
        del chat[old]
    if room is None or room.code != code:
        return
    for said in [said for said, is_shown in chat.items() if not is_shown]:
        (_, player, name, text), chat[said] = said, True
        seat = room.state.seat_of(player) if player else None
        if not model.muted or player in model.players:
            who = f"{name}{tag(player)}, watching" if seat is None else room.names[seat]
            session.say(f"<{who}> {text}", "chat")
