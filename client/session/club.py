"""A server's lists: the lobby as it changes, the leaderboard, records and past matches."""

from client.session.core import Session
from client.state.actions import ShowHistory, ShowLeaderboard, ShowLobby, ShowRecord
from client.state.screens import InRoom
from client.views import listings
from protocol.replies import History, Leaderboard, Lobby, Record
from protocol.requests import GetHistory, GetLeaderboard, GetLobby, GetRecord


async def show_lobby(session: Session, action: ShowLobby) -> None:
    model = session.model
    listing = await session.ask(GetLobby(page=action.page, follow=True), Lobby)
    if model.lobby is None:
        session.spawn(_unfollow_once_closed(session))
    beneath = [screen for screen in model.screens if isinstance(screen, InRoom)]
    model.screens = [*beneath, listings.lobby(listing, model.server)]
    session.show()


async def _unfollow_once_closed(session: Session) -> None:
    await session.until(lambda: session.model.lobby is None)
    session.send(GetLobby(follow=False))


def update_lobby(session: Session, listing: Lobby) -> None:
    model = session.model
    model.people.update({one.player: one.name for room in listing.rooms for one in room.players})
    if (before := model.lobby) and before.page == listing.page:
        after = model.screens[model.screens.index(before)] = listings.lobby(listing, model.server)
        for news in listings.lobby_news(before, after) if model.screen is after else ():
            session.say(news, "aside")


async def show_leaderboard(session: Session, action: ShowLeaderboard) -> None:
    board = await session.ask(GetLeaderboard(page=action.page), Leaderboard)
    session.model.people.update({one.player: one.name for one in board.players})
    session.show(listings.leaderboard(board, session.model.players))


async def show_history(session: Session, action: ShowHistory) -> None:
    past = await session.ask(GetHistory(page=action.page), History)
    session.model.people.update({one.player: one.name for match in past.matches for one in match.players})
    session.show(listings.history(past, session.model.players))


async def show_record(session: Session, action: ShowRecord) -> None:
    session.say(listings.record(await session.ask(GetRecord(player=action.player), Record)), "notice")
