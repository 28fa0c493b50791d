"""A board away from any room: for analysis, for trying a position again, and for puzzles."""

from collections.abc import Iterable
from dataclasses import replace

from pydantic import BaseModel

from client.games.flip.words import narrate, table_of
from client.session import offline, rooms
from client.session.core import Session
from client.session.study import coach, require_fair_play, require_modern_server, require_no_rival
from client.state.actions import Analyse, PlayOn, SetPuzzle, Undo
from client.state.model import Model
from client.state.study import Board, Opponent
from protocol.errors import CommandError
from protocol.flip import FlipGame
from protocol.requests import GetPuzzle, PuzzleMove
from protocol.study import Puzzle


async def analyse(session: Session, action: Analyse) -> None:
    if action.position:
        require_no_rival(session.model)
        board = Board(("A", "B"), (coach(session).set_up(action.position),))
    else:
        board = replace(_on_show(session.model), opponent=None)
    await _show(session, board)


async def play_on(session: Session, action: PlayOn) -> None:
    """The player takes the side that is to move."""
    board = _on_show(session.model)
    if (seat := board.games[-1].to_act) is None:
        raise CommandError("That game is over. Type undo first.")
    bot = f"bot of level {action.level}" if action.level.isdigit() else f"{action.level} bot"
    said = f"You move for {board.names[seat]}, against the {bot}."
    await _show(session, replace(board, opponent=Opponent(1 - seat, action.level), said=[said]))


async def move(session: Session, board: Board, chosen: BaseModel) -> None:
    if board.puzzle:
        await _move_in_puzzle(session, board, board.puzzle, chosen)
    elif board.is_over:
        await _show(session, replace(board, games=board.games[:1], said=()))
    else:
        require_fair_play(session.model)
        verdict = await coach(session).weigh(board.games[-1], chosen)
        board = _after(replace(board, said=()), [verdict.line[0].game])
        if board.opponent and verdict.value is not None:
            board = replace(board, said=[*board.said, _judgement(verdict.value, verdict.throws_win)])
        await _show(session, board)


async def undo(session: Session, _: Undo) -> None:
    """Against a bot, back to the player's own last move."""
    board = _on_show(session.model)
    theirs = board.opponent.seat if board.opponent else None
    ours = [index for index, game in enumerate(board.games[:-1]) if game.to_act != theirs]
    if not ours:
        raise CommandError("There is no move to undo.")
    await _show(session, replace(board, games=board.games[: ours[-1] + 1]))


async def set_puzzle(session: Session, action: SetPuzzle) -> None:
    model = session.model
    rooms.FREE.check(model)
    before = model.board if model.board and model.board.puzzle else None
    with session.working("Finding a puzzle"):
        if not (model.is_networked or before):
            await offline.open_server(session)
        require_modern_server(session, "puzzles")
        puzzle = await session.ask(GetPuzzle(skip=action.skip), Puzzle)
        if action.skip and before and not before.is_over:
            missed = await coach(session).hint(before.games[-1])
            session.say(f"In the last puzzle, the move was {missed.move}.", "notice")
    name = session.channel.welcome.name if session.channel else "A"
    session.show(Board((name, "Solver"), (puzzle.game,), [puzzle.text], puzzle=puzzle))


async def _move_in_puzzle(session: Session, board: Board, puzzle: Puzzle, chosen: BaseModel) -> None:
    if board.is_over:
        await set_puzzle(session, SetPuzzle())
        return
    fields = {"position": puzzle.position, "move": chosen.model_dump(exclude_none=True)}
    puzzle = await session.ask(PuzzleMove.model_validate(fields), Puzzle)
    played = () if puzzle.status == "wrong" else [frame.game for frame in puzzle.frames]
    session.show(replace(board, games=(*board.games, *played), said=[puzzle.text], puzzle=puzzle))


def _on_show(model: Model) -> Board:
    """The table that the player is looking at, as a board of its own."""
    require_fair_play(model)
    if board := model.board:
        return replace(board, said=(), puzzle=None, games=board.games[:1] if board.puzzle else board.games)
    room = model.study.room if model.study else model.room
    if room is None or not isinstance(room.state.game, FlipGame):
        raise CommandError("Give a position, such as analyse 12*6/3*45/1123, or open a replay first.")
    if table_of(room).to_act is None:
        raise CommandError("That game is over. In its replay, step back to a move first.")
    return Board(room.names, (table_of(room),))


def _after(board: Board, games: Iterable[FlipGame]) -> Board:
    for game in games:
        before, board = board, replace(board, games=(*board.games, game))
        told = [line.text for line in narrate(before.room, board.room) if line.tone == "move"]
        board = replace(board, said=[*board.said, *told])
    return board


def _judgement(value: int, throws_win: bool) -> str:
    if value > 0:
        return f"That wins, by {value} with best play."
    return f"That {'throws the win away: it loses' if throws_win else 'loses'} by {-value} to best play."


async def _show(session: Session, board: Board) -> None:
    """Once the bot has answered, or the moves have their values."""
    board, game = replace(board, analysis=None), board.games[-1]
    with session.working("Thinking"):
        if board.opponent and game.to_act == board.opponent.seat:
            frames = await coach(session).bot_turn(game, board.opponent.level)
            board = _after(board, (frame.game for frame in frames))
        elif not (board.opponent or board.is_over):
            try:
                board = replace(board, analysis=await coach(session).analyse(game))
            except CommandError as error:
                board = replace(board, said=[*board.said, str(error)])
    session.show(board)
