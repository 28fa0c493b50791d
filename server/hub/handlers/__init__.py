"""What each request does: one function, which answers or raises Refusal."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from protocol import requests
from protocol.errors import Code, Refusal
from protocol.replies import Left
from protocol.room_codes import new_code, normal_code
from server.hub import bots, limits, lookups
from server.hub.client import Client
from server.hub.handlers import identity, play, queries, rooms
from server.hub.hub import Hub
from server.hub.live_room import LATEST, Decide, LiveRoom, no_change
from server.rooms import decisions, match
from server.rooms.change import Change
from server.rooms.room import AnyRoom, Seat
from server.rooms.timing import Moment
from server.store import log, players

HANDLERS: dict[str, Callable[[Hub, Client, Any], Awaitable[None]]] = {
    "hello": identity.hello,
    "quick_match": rooms.quick_match,
    "create": rooms.create,
    "join": rooms.join,
    "watch": rooms.watch,
    "move": play.move,
    "chat": rooms.chat,
    "leave": rooms.leave,
    "resign": play.resign,
    "claim": play.claim,
    "add_bot": play.add_bot,
    "rematch": play.rematch,
    "get_transcript": queries.get_transcript,
    "get_guide": queries.get_guide,
    "get_lobby": queries.get_lobby,
    "get_leaderboard": queries.get_leaderboard,
    "get_record": queries.get_record,
    "get_history": queries.get_history,
}
