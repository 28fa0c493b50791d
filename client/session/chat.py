"""Chat is shown once, though a server repeats it after a reconnect, and waits until its room is on show."""

from collections.abc import Sequence

from client.session.core import Session
from client.state.room import tag
from protocol.replies import ChatLine

_MOST_KEPT = 100


def hear(session: Session, code: str, lines: Sequence[ChatLine] = ()) -> None:
    model = session.model
    if code not in model.rooms:
        return
    chat, room = model.notes[code].chat, model.room
    for line in lines:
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
