"""Commands for learning: hints, the tutor, replays, reviews, the analysis board, puzzles and transcripts."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from client.commands.club import read_number
from client.commands.general import on_or_off, read_switch
from client.games.flip.commands import COMMANDS as MOVES
from client.games.flip.words import is_under_way
from client.session.rooms import FREE
from client.state.action import Action
from client.state.actions import (
    Analyse,
    Export,
    Hint,
    Open,
    OpenReplay,
    Play,
    PlayOn,
    SetPuzzle,
    Step,
    Switch,
    TakeBack,
    Undo,
)
from client.state.command import Command, Need, always
from client.state.model import Model
from client.state.screens import Sheet
from client.state.study import Study
from client.views.listings import BOT_LEVELS, NUMBERED_LEVELS
from protocol.errors import CommandError
from protocol.flip import FlipGame
from protocol.room_codes import LENGTH, normal_code
from protocol.study import Review

_FAIR_PLAY = "The coach helps only against a bot or at one keyboard, never in a match between people online."


def _tutor(model: Model, text: str) -> Action:
    on = read_switch("tutor", text, model.tutor)
    said = "on: it warns before a move that turns a win into a loss" if on else "off"
    return Switch("tutor", on, f"The tutor is {said}.")


def _or_with_a_diary(need: Need) -> Need:
    return need._replace(holds=lambda model: model.diary is not None or need.holds(model))


def read_path(text: str) -> Path:
    path = Path(text.strip("\"'"))
    return path.expanduser() if path.parts[:1] == ("~",) else path


def _replay(model: Model, text: str, review: bool = False) -> Action:
    code = normal_code(text)
    is_code = len(code) == LENGTH and code.isalnum() and model.server and not read_path(text).exists()
    return OpenReplay(code if is_code else read_path(text) if text else None, review)


def _step(by: int, model: Model, _: str) -> Action:
    action = model.screen.turn(by) if isinstance(model.screen, Sheet) else Step(by)
    if action is None:
        raise CommandError(f"This is the {'end' if by > 0 else 'start'}.")
    return action


def _study(model: Model) -> Study:
    assert isinstance(model.study, Study)
    return model.study


def _review(model: Model) -> Review | None:
    return model.study.replay.review if isinstance(model.study, Study) else None


def _hint(model: Model, text: str) -> Action:
    kind, _, rest = text.lower().partition(" ")
    if not text:
        return Hint()
    for command in MOVES:
        if kind in (command.name, *command.aliases) and isinstance(
            play := command.read(model, rest.strip()), Play
        ):
            return Hint(play.moves[0])
    raise CommandError("Type hint alone for the best move, or with a move of yours: hint flip 4.")


def _worst(model: Model, text: str) -> Action:
    """Without a number, the worst, or the next after the one on show."""
    study, review = _study(model), _review(model)
    worst = review.worst if review else []
    following = worst.index(study.mistake) + 1 if study.mistake in worst and not study.graph else 0
    place = read_number(text, "mistake") - 1 if text else following % max(1, len(worst))
    if not 0 <= place < len(worst):
        raise CommandError(
            f"The review names only {len(worst)} as the worst." if worst else "There was no mistake."
        )
    return Open(replace(study, index=study.index_of(worst[place]), graph=False))


def _next_mistake(model: Model, _: str) -> Action:
    study, review = _study(model), _review(model)
    start = study.index - study.step if study.graph else study.index + 1
    for game in review.games if review else ():
        for mistake in game.mistakes:
            if study.index_of(mistake) >= start:
                return Open(replace(study, index=study.index_of(mistake), graph=False))
    raise CommandError("There is no later mistake.")


def _play_on(model: Model, text: str) -> Action:
    levels = [level for level in BOT_LEVELS if level != "auto"]
    if text and text.lower() not in (*levels, *NUMBERED_LEVELS):
        raise CommandError(f"Name a level: {', '.join(levels)}, or 1 to 12.")
    return PlayOn(text.lower() or "perfect")


def _in_puzzle(model: Model) -> bool:
    return model.board is not None and model.board.puzzle is not None


def _is_puzzling(model: Model) -> bool:
    return _in_puzzle(model) and model.board is not None and not model.board.is_over


def _can_undo(model: Model) -> bool:
    if board := model.board:
        return board.puzzle is None
    return not model.study and model.may_be_coached and model.room is not None and model.room.has_bot


def _has_move(model: Model) -> bool:
    room = model.study.room if model.study else model.room
    return room is not None and is_under_way(room.state) and not _is_graph(model)


def _is_graph(model: Model) -> bool:
    return isinstance(model.study, Study) and model.study.graph


def _go_to(end: int | None, model: Model, text: str) -> Action:
    """The first step or the last, or else the start of the game that was typed."""
    study = _study(model)
    index = study.start_of(read_number(text, "game")) if end is None else end % len(study.replay.frames)
    if index is None:
        raise CommandError(f"There is no game {text}.")
    return Open(replace(study, index=index))


def _has_pages(model: Model) -> bool:
    screen = model.screen
    return isinstance(screen, Study) or (isinstance(screen, Sheet) and (screen.more or screen.page > 1))


def _is_stepping(model: Model) -> bool:
    return isinstance(model.study, Study) and not model.study.graph


def _is_after_game(model: Model) -> bool:
    state = model.room and model.room.state
    return bool(state and isinstance(state.game, FlipGame) and not is_under_way(state))


def _is_after_match(model: Model) -> bool:
    return _is_after_game(model) and model.room is not None and model.room.state.status == "finished"


_PAGED = (Need(_has_pages, "There are no pages or moves to step through here."),)
_STUDYING = (
    Need(lambda model: isinstance(model.study, Study), "That is for a replay. Type replay to open one."),
)
_NO_LESSON = Need(
    lambda model: bool(model.study) or not model.lesson,
    "The lesson names each move itself. Against a bot you have the coach.",
)
_COACHED = (
    _NO_LESSON,
    Need(lambda model: model.may_be_coached and model.study is None, _FAIR_PLAY),
)
_REVIEWED = (
    Need(lambda model: _review(model) is not None, "That is for a review. Type review to open one."),
)
_UNAIDED = Need(
    lambda model: not _is_puzzling(model), "A puzzle is solved unaided. Type skip to see the move."
)
_NO_GRAPH = Need(
    lambda model: not _is_graph(model), "That needs a table. Type worst, mistake or replay first."
)
_UNDOING = (Need(_can_undo, "A move can be undone against a bot, or on the analysis board."),)
_OF_A_MATCH = (
    Need(
        lambda model: not model.board and bool(model.study or model.room), "There is no match here to export."
    ),
)
HINT = Command(
    "hint [MOVE]",
    "The best move and why, or the reply to yours: hint flip 4",
    _hint,
    (
        _UNAIDED,
        _NO_GRAPH,
        _NO_LESSON,
        Need(lambda model: bool(model.study) or model.may_be_coached, _FAIR_PLAY),
    ),
    _has_move,
    is_move=True,
)
COMMANDS = (
    Command("next", "The next move, game or page", partial(_step, 1), _PAGED, always, ("n",)),
    Command("prev", "The one before", partial(_step, -1), _PAGED, always, ("previous", "b")),
    Command("worst [NUMBER]", "Go to one of the three worst mistakes", _worst, _REVIEWED, always),
    Command("mistake", "Go to the next mistake", _next_mistake, _REVIEWED, always),
    Command(
        "try [LEVEL]",
        "Play on from this table, against a bot",
        _play_on,
        (
            _UNAIDED,
            _NO_GRAPH,
            Need(lambda model: bool(model.study), "That is for a replay or the analysis board."),
        ),
        lambda model: _has_move(model) and not (model.board and model.board.opponent),
        ("retry",),
    ),
    Command(
        "analyse [POSITION]",
        "Every move's value, on a board where you move for both",
        lambda model, text: Analyse(text.strip("\"'")),
        (_UNAIDED, _NO_GRAPH),
        lambda model: not model.board.analysis if model.board else _is_stepping(model),
        ("analyze", "analysis"),
    ),
    Command("first", "Go to the start of the replay", partial(_go_to, 0), _STUDYING, _is_stepping),
    Command("last", "Go to its end", partial(_go_to, -1), _STUDYING, _is_stepping),
    Command("game NUMBER", "Go to one of its games", partial(_go_to, None), _STUDYING, _is_stepping),
    HINT,
    Command(
        "undo",
        "Take your last move back",
        lambda model, _: Undo() if model.board else TakeBack(),
        _UNDOING,
        lambda model: len(model.board.games) > 1 if model.board else _has_move(model),
        ("takeback",),
    ),
    Command("puzzle", "Find the only move that wins", SetPuzzle(), (FREE,), aliases=("puzzles",)),
    Command(
        "skip",
        "Give up this puzzle",
        SetPuzzle(skip=True),
        (Need(_is_puzzling, "There is no puzzle here."),),
        always,
    ),
    Command("tutor [on|off]", "Be warned before you throw away a win", _tutor, _COACHED, arguments=on_or_off),
    Command(
        "review [CODE|FILE]",
        "Compare a match with perfect play",
        partial(_replay, review=True),
        offered=lambda model: _is_stepping(model) if model.study else _is_after_game(model),
    ),
    Command(
        "replay [CODE|FILE]",
        "Step through a match",
        _replay,
        offered=lambda model: _is_graph(model) if model.study else _is_after_match(model),
    ),
    Command(
        "export [FILE]",
        "Save the match as a transcript, or the night as a script",
        lambda model, text: Export(read_path(text) if text else None),
        [_or_with_a_diary(need) for need in _OF_A_MATCH],
        lambda model: bool(model.study) or _is_after_match(model),
        ("save",),
    ),
)
