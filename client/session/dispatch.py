"""What carries out each action."""

from collections.abc import Awaitable, Callable
from typing import Any

from client.net.channel import move_request
from client.session import (
    admin,
    board,
    chat,
    club,
    devices,
    offline,
    people,
    rooms,
    servers,
    start,
    study,
    tournaments,
)
from client.session.core import Session
from client.state import actions
from client.state.action import Action
from client.state.command import room_of
from client.state.screens import Banner, InRoom
from client.views import room_words
from protocol.replies import Done


async def _play(session: Session, action: actions.Play) -> None:
    for move in action.moves:
        if session.model.board:
            await board.move(session, session.model.board, move)
        elif not await study.tutor_objects(session, move):
            await session.ask(move_request(room_of(session.model).state, move), Done)


async def _back(session: Session, _: actions.Back) -> None:
    model = session.model
    if model.is_covered:
        model.screens.pop()
    if not isinstance(model.screen, Banner):
        await _show_table(session, actions.ShowTable())
    elif model.is_networked:
        await club.show_lobby(session, actions.ShowLobby())
    else:
        await servers.go_home(session, actions.GoHome())


async def _show_table(session: Session, _: actions.ShowTable) -> None:
    model = session.model
    model.close_page()
    session.show()
    if isinstance(model.screen, InRoom) and model.is_networked:
        room = room_of(model)
        session.say(f"Room {room.code}: {', '.join(room_words.heading(room))}.", "aside")
        if open_question := room_words.situation(room, model.now):
            session.say(open_question, "aside")


async def _with_player(session: Session, action: actions.WithPlayer) -> None:
    await carry_out(session, action.then(await people.identify(session, action.typed)))


def _do_at_once(session: Session, action: Action) -> None:
    match action:
        case actions.Open(screen):
            session.show(screen)
        case actions.Tell(lines):
            for line in lines:
                session.say(line, "notice")
        case actions.Suggest(command):
            session.interface.suggest(command)
        case actions.Switch(setting, on, said):
            setattr(session.model, setting, on)
            session.say(said, "notice")
        case actions.Remember(name, value, said):
            session.model.notes[room_of(session.model).code].memo[name] = value
            session.say(said, "aside")
        case _:
            raise TypeError(f"nothing carries out {action}")


_HANDLERS: dict[type[Action], Callable[[Session, Any], Awaitable[object]]] = {
    actions.Back: _back,
    actions.ShowTable: _show_table,
    actions.Play: _play,
    actions.Send: lambda session, action: session.ask(action.request, Done),
    actions.Speak: chat.speak,
    actions.GiveUp: servers.give_up,
    actions.Start: start.start,
    actions.PlayBot: start.play_bot,
    actions.Visit: rooms.visit,
    actions.Consider: rooms.consider,
    actions.GoTo: rooms.go_to,
    actions.Connect: servers.connect,
    actions.Learn: offline.learn,
    actions.GoHome: servers.go_home,
    actions.Quit: servers.quit_client,
    actions.ShowLobby: club.show_lobby,
    actions.ShowLeaderboard: club.show_leaderboard,
    actions.ShowHistory: club.show_history,
    actions.WithPlayer: _with_player,
    actions.ShowRecord: people.show_record,
    actions.ShowPlayers: people.show_players,
    actions.ChallengePlayer: people.challenge,
    actions.SetBlock: people.set_block,
    actions.ShowBlocked: people.show_blocked,
    actions.ShowDeviceCode: devices.show_code,
    actions.ShowDevices: devices.show,
    actions.SignOutDevice: devices.sign_out,
    actions.Organise: tournaments.organise,
    actions.ShowTournament: tournaments.show,
    actions.ActInTournament: tournaments.act,
    actions.EraseSelf: admin.erase_self,
    actions.ListPlayers: admin.list_players,
    actions.Moderate: admin.moderate,
    actions.Hint: study.hint,
    actions.TakeBack: study.take_back,
    actions.Analyse: board.analyse,
    actions.PlayOn: board.play_on,
    actions.Undo: board.undo,
    actions.SetPuzzle: board.set_puzzle,
    actions.OpenReplay: study.open_replay,
    actions.Step: study.step,
    actions.Export: study.export,
}


async def carry_out(session: Session, action: Action) -> None:
    """Raises CommandError."""
    if handler := _HANDLERS.get(type(action)):
        await handler(session, action)
    else:
        _do_at_once(session, action)
