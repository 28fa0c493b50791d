"""Brings a room up to date with its stored log."""

from protocol.errors import Code, Refusal
from server.rooms import storage
from server.rooms.room import AnyRoom, fold
from server.store.records import Bookmark, RoomNews
from server.store.store import Store


async def read_room(store: Store, room: AnyRoom, chat_number: int) -> tuple[AnyRoom, RoomNews]:
    """The very same room if its log has not grown. Raises Refusal if it has no log."""
    news = await store.read(Bookmark(room.code, room.seq or None, chat_number))
    if news and news.checkpoint:
        if checkpoint := storage.read_checkpoint(news.checkpoint):
            room = checkpoint
        else:
            news = await store.read(Bookmark(room.code, 0))
    if news is None:
        raise Refusal(Code.NO_SUCH_ROOM, f"There is no room {room.code} here. Check the code.")
    return fold(room, storage.read_entries(news.entries)), news
