"""What each request does. A handler answers, or raises Refusal."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from protocol import requests
from protocol.errors import Code, Refusal
from protocol.replies import Left
from protocol.room_codes import new_code, normal_code
from server.hub import bots, limits, lookups
from server.hub.client import Client
from server.hub.hub import Hub
from server.hub.live_room import LATEST, Decide, LiveRoom, no_change
from server.rooms import decisions, match
from server.rooms.change import Change
from server.rooms.room import AnyRoom, Seat
from server.rooms.timing import Moment
from server.store import log, players


class Stale(Refusal):
    """The current state follows its error."""

    def __init__(self, refusal: Refusal, state: bytes) -> None:
        super().__init__(refusal.code, refusal.message)
        self.state = state


async def find(hub: Hub, client: Client, typed: str) -> LiveRoom:
    code = normal_code(typed)
    if code in client.rooms:
        return hub.registry.attended[code]
    # Checked before looking, or a guesser who has run out could still tell right from wrong.
    hub.allowances.check(limits.CODE_GUESSES, client.address)
    if not (code.isascii() and code.isalnum()):
        raise Refusal(Code.NO_SUCH_ROOM, "A room's code is made of letters and digits. Check the code.")
    live = hub.registry.get(code)
    try:
        await live.submit(no_change)
    except Refusal:
        hub.allowances.charge(limits.CODE_GUESSES, client.address)
        raise
    return live


async def find_own(hub: Hub, client: Client, typed: str, even_finished: bool = False) -> LiveRoom:
    """A player who acts in a room of theirs must be in it to hear the answer.

    In a finished room most requests can only be refused, and nobody else must notice.
    """
    live = await find(hub, client, typed)
    is_outside = live.code not in client.rooms and live.room.seat_of(client.player) is not None
    if is_outside and (even_finished or live.room.status != "finished"):
        await hub.registry.enter(live, [client])
    return live


async def decide(hub: Hub, client: Client, live: LiveRoom, decision: Decide) -> None:
    if not await live.submit(decision, hub.registry.current):
        client.outbox.send(live.state())


def look_up(hub: Hub, client: Client) -> None:
    hub.allowances.spend(limits.LOOKUPS, client.key)


async def hello(hub: Hub, client: Client, request: requests.Hello) -> None:
    if client.player:
        raise Refusal(Code.BAD_MESSAGE, "You have already said hello on this connection.")
    await hub.logins.log_in(client, request)


async def quick_match(hub: Hub, client: Client, request: requests.QuickMatch) -> None:
    look_up(hub, client)
    await hub.matchmaker.quick_match(client, request.game, request.options)


async def create(hub: Hub, client: Client, request: requests.Create) -> None:
    await hub.matchmaker.create(client, request.game, request.options, request.private)


async def join(hub: Hub, client: Client, request: requests.Join) -> None:
    look_up(hub, client)
    await hub.matchmaker.join(client, await find(hub, client, request.room))


async def watch(hub: Hub, client: Client, request: requests.Watch) -> None:
    look_up(hub, client)
    live = await find(hub, client, request.room)
    if len(client.rooms) >= 2 * limits.MOST_ROOMS_A_PLAYER and live.code not in client.rooms:
        raise Refusal(Code.TOO_MANY_ROOMS, f"You are already in {len(client.rooms)} rooms. Leave one first.")
    await hub.registry.enter(live, [client])


async def move(hub: Hub, client: Client, request: requests.MakeMove) -> None:
    live = await find_own(hub, client, request.room)
    player, seq, chosen = client.player, request.seq, request.move
    try:
        await live.submit(lambda room, moment: decisions.move(room, moment, player, seq, chosen), seen=seq)
    except Refusal as refusal:
        if refusal.code != Code.STALE:
            raise
        raise Stale(refusal, live.state()) from None
    hub.metrics.moves.value += 1
    if client.refused_lately:
        # A bot at full speed loses many a harmless race, and must not be dropped for it.
        client.refused_lately = not hub.allowances.refund(limits.REFUSALS, client.key)


async def chat(hub: Hub, client: Client, request: requests.Say) -> None:
    live = await find(hub, client, request.room)
    if live.code not in client.rooms:
        raise Refusal(Code.NOT_IN_ROOM, f"Join or watch room {live.code} before you chat in it.")
    hub.allowances.spend(limits.CHAT, client.key)
    line = await hub.store.ask(log.say, live.code, client.player, client.name, request.text)
    if line.number > live.audience.last_chat_number + 1:
        await live.submit(no_change, LATEST)  # something was said on another server meanwhile
    live.audience.hear([line])


async def leave(hub: Hub, client: Client, request: requests.Leave) -> None:
    if normal_code(request.room) not in client.rooms:
        look_up(hub, client)
    live = await find(hub, client, request.room)
    await live.submit(partial(decisions.leave, player=client.player), leaving=[client])
    client.reply(Left(room=live.code))


async def resign(hub: Hub, client: Client, request: requests.Resign) -> None:
    live = await find_own(hub, client, request.room)
    await decide(hub, client, live, partial(match.resign, player=client.player))


async def claim(hub: Hub, client: Client, request: requests.Claim) -> None:
    live = await find_own(hub, client, request.room)
    await decide(hub, client, live, partial(match.claim, player=client.player))


async def add_bot(hub: Hub, client: Client, request: requests.AddBot) -> None:
    live = await find_own(hub, client, request.room)
    if live.room.seat_of(client.player) is not None and live.room.status == "waiting":
        bots.check_level(live.room.kind, request.level, live.room.options)
    await decide(hub, client, live, partial(match.add_bot, player=client.player, level=request.level))


async def rematch(hub: Hub, client: Client, request: requests.Rematch) -> None:
    look_up(hub, client)
    live = await find_own(hub, client, request.room, even_finished=True)
    await hub.matchmaker.sitter(client)
    today = {}
    for seat in live.room.sitters().values():
        if not seat.bot:
            seating = await hub.store.ask(players.seating, seat.player)
            today[seat.player] = Seat(seat.player, seat.name, seating.rating)
    code = new_code()

    def ask_for_rematch(room: AnyRoom, moment: Moment) -> Change | None:
        change = match.rematch(room, moment, client.player, code, today)
        if change and change.opens:
            hub.allowances.check(limits.ROOMS, client.address)
        return change

    await decide(hub, client, live, ask_for_rematch)
    if live.room.rematch_room == code:
        hub.allowances.charge(limits.ROOMS, client.address)
        await hub.auto_join.bring_in(code, list(today))


async def get_transcript(hub: Hub, client: Client, request: requests.GetTranscript) -> None:
    hub.allowances.spend(limits.TRANSCRIPTS, client.key)
    live = await find(hub, client, request.room)
    client.reply(await lookups.transcript(hub.store, live.room))


async def get_guide(hub: Hub, client: Client, request: requests.GetGuide) -> None:
    look_up(hub, client)
    room = (await find(hub, client, request.room)).room
    client.reply(await lookups.guide(room))


async def get_lobby(hub: Hub, client: Client, request: requests.GetLobby) -> None:
    look_up(hub, client)
    await hub.lobby.show(client, request.page, request.follow)


async def get_leaderboard(hub: Hub, client: Client, request: requests.GetLeaderboard) -> None:
    look_up(hub, client)
    client.reply(await lookups.leaderboard(hub.store, request.page))


async def get_record(hub: Hub, client: Client, request: requests.GetRecord) -> None:
    look_up(hub, client)
    client.reply(await lookups.record(hub.store, request.player or client.player))


async def get_history(hub: Hub, client: Client, request: requests.GetHistory) -> None:
    look_up(hub, client)
    client.reply(await lookups.history(hub.store, client.player, request.page))


HANDLERS: dict[str, Callable[[Hub, Client, Any], Awaitable[None]]] = {
    "hello": hello,
    "quick_match": quick_match,
    "create": create,
    "join": join,
    "watch": watch,
    "move": move,
    "chat": chat,
    "leave": leave,
    "resign": resign,
    "claim": claim,
    "add_bot": add_bot,
    "rematch": rematch,
    "get_transcript": get_transcript,
    "get_guide": get_guide,
    "get_lobby": get_lobby,
    "get_leaderboard": get_leaderboard,
    "get_record": get_record,
    "get_history": get_history,
}
