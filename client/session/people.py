"""Finding other players by name, challenging them and blocking them."""

from collections.abc import Iterable

from client.games import is_mid_match
from client.games.options import checked
from client.session import club, rooms
from client.session.core import Session
from client.state.actions import ChallengePlayer, SetBlock, ShowBlocked, ShowPlayers, ShowRecord
from client.state.model import Model
from client.state.room import tag
from client.state.screens import InRoom, LobbySheet, Sheet
from client.views import people, room_words
from protocol.errors import CommandError
from protocol.limits import MOST_NAME_CHARACTERS
from protocol.replies import Blocked, Challenges, Person, Players, Record
from protocol.requests import Block, Challenge, GetBlocked, GetPlayers, GetRecord, Unblock
from protocol.state import State
from protocol.text import is_visible, name_key

_LONGEST_ID = 64


def _note(model: Model, met: Iterable[Person]) -> None:
    model.people.update({one.player: one.name for one in met})


async def identify(session: Session, typed: str) -> str:
    """The id meant by NAME, NAME#ID or #ID, among those who are online and those whom we have seen."""
    model = session.model
    name, _, piece = typed.rpartition("#") if "#" in typed else (typed, "", "")
    if model.server and model.server.has_people and is_visible(name[:MOST_NAME_CHARACTERS]):
        await session.ask(GetPlayers(name=name[:MOST_NAME_CHARACTERS]), Players)
    found = [
        player
        for player, known in model.people.items()
        if name_key(known) == name_key(typed)
        or (name_key(name) in ("", name_key(known)) and player.startswith(piece))
    ]
    if len(found) > 1:
        raise CommandError(f"Which one? {', '.join(model.people[one] + tag(one) for one in found[:8])}")
    if not found and not piece:
        raise CommandError(f"You have not come across {typed}. Look in the lobby or the leaderboard.")
    return (found[0] if found else piece)[:_LONGEST_ID]


def hear_of_players(session: Session, listing: Players) -> None:
    _note(session.model, listing.players)
    if listing.page == 1 and listing.name is None:
        session.model.online = listing
        club.redraw_lobby(session)


def hear_of_challenges(session: Session, now: Challenges) -> None:
    model = session.model
    _note(model, [*now.received, *now.sent])
    before, model.challenges = {one.room: one for one in model.challenges}, now.received
    for offer in now.received:
        if before.pop(offer.room, None) is None:
            session.say(people.challenge(offer), "notice" if is_mid_match(model.room) else "aside")
            session.ring()
    for gone in before.values():
        if gone.room not in model.rooms and not any(isinstance(it, Block) for it in session.unanswered):
            session.say(f"The challenge from {gone.name} is off.", "notice")


def hear_of_refusal(session: Session, state: State) -> None:
    """Of a challenge that is not on show."""
    if session.model.screens[0] != InRoom(state.room):
        session.say(room_words.without_table(session.model.seen(state), session.model.people), "notice")


async def show_players(session: Session, action: ShowPlayers) -> None:
    session.show(people.online(await session.ask(GetPlayers(page=action.page, name=action.name), Players)))


async def show_record(session: Session, action: ShowRecord) -> None:
    record = await session.ask(GetRecord(player=action.player), Record)
    session.model.people[record.player] = record.name
    _note(session.model, (match.opponent for match in record.recent))
    session.show(people.record(record))


async def challenge(session: Session, action: ChallengePlayer) -> None:
    options = checked(action.wish).options
    await rooms.go(session, Challenge.model_validate({"player": action.player, "options": options or None}))


async def set_block(session: Session, action: SetBlock) -> None:
    model, request = session.model, Block if action.blocked else Unblock
    _note(model, (await session.ask(request(player=action.player), Blocked)).players)
    name = model.people.get(action.player, tag(action.player))
    if isinstance(model.screen, Sheet) and not isinstance(model.screen, LobbySheet):
        model.close_page()
    said = f"{name} is blocked. Type unblock to undo it." if action.blocked else f"{name} is not blocked now."
    session.say(said, "notice")


async def show_blocked(session: Session, _: ShowBlocked) -> None:
    listing = await session.ask(GetBlocked(), Blocked)
    _note(session.model, listing.players)
    session.show(people.blocked(listing))
