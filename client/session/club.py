"""A server's lists: the lobby as it changes, the leaderboard and past matches."""

from contextlib import suppress

from client.net.channel import Refused
from client.session.core import Session
from client.state.actions import ShowHistory, ShowLeaderboard, ShowLobby
from client.state.screens import InRoom
from client.views import listings, people
from protocol.replies import History, Leaderboard, Lobby, Players
from protocol.requests import GetHistory, GetLeaderboard, GetLobby, GetPlayers


async def show_lobby(session: Session, action: ShowLobby) -> None:
    model = session.model
    if model.server and model.server.has_people:
        with suppress(Refused):  # the rooms can be shown without them
            await session.ask(GetPlayers(follow=True), Players)
    listing = await session.ask(GetLobby(page=action.page, follow=True), Lobby)
    if model.lobby is None:
        session.spawn(_unfollow_once_closed(session))
    beneath = [screen for screen in model.screens if isinstance(screen, InRoom)]
    model.screens = [*beneath, listings.lobby(listing, model.server, people.in_lobby(model))]
    session.show()


async def _unfollow_once_closed(session: Session) -> None:
    await session.until(lambda: session.model.lobby is None)
    session.send(GetLobby(follow=False))
    if session.model.server and session.model.server.has_people:
        session.send(GetPlayers(follow=False))


def update_lobby(session: Session, listing: Lobby) -> None:
    model = session.model
    model.people.update({one.player: one.name for room in listing.rooms for one in room.players})
    model.listed = listing
    redraw_lobby(session)


def redraw_lobby(session: Session) -> None:
    model = session.model
    if (before := model.lobby) and model.listed and before.page == model.listed.page:
        after = listings.lobby(model.listed, model.server, people.in_lobby(model))
        model.screens[model.screens.index(before)] = after
        for news in listings.lobby_news(before, after) if model.screen is after else ():
            session.say(news, "aside")


async def show_leaderboard(session: Session, action: ShowLeaderboard) -> None:
    board = await session.ask(GetLeaderboard(page=action.page), Leaderboard)
    session.model.people.update({one.player: one.name for one in (*board.players, *board.programs)})
    session.show(listings.leaderboard(board, session.model.players))


async def show_history(session: Session, action: ShowHistory) -> None:
    past = await session.ask(GetHistory(page=action.page), History)
    session.model.people.update({one.player: one.name for match in past.matches for one in match.players})
    session.show(listings.history(past, session.model.players))
