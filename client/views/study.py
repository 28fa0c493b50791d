"""A replay's place, and the review with its graph."""

from collections.abc import Sequence

from client.drawing.canvas import Canvas, Look
from client.drawing.text import clip, wrap
from client.state.actions import Step
from client.state.selection import Selection
from client.state.study import GameReview, Study

_AXIS = 5
_HALF = 4  # rows above the axis, and below


def game_review(study: Study) -> GameReview | None:
    games = study.review.games if study.review else []
    return next((game for game in games if game.number == study.game), None)


def _move(study: Study) -> int:
    return study.index - (study.start_of(study.game) or 0)


def caption(study: Study) -> str:
    frames = study.replay.frames
    move = f" (move {_move(study)})" if _move(study) else ""
    text = f"Step {study.index + 1} of {len(frames)}{move}. {frames[study.index].caption}"
    if (game := game_review(study)) and _move(study) < len(game.values):
        value = game.values[_move(study)]
        text += f" Best play from here: {study.room.names[value < 0]} by {abs(value)}."
    return text


def _graph(canvas: Canvas, values: Sequence[int], names: Sequence[str]) -> None:
    """Bars rise while the first player would win with best play, and hang while the second would."""
    half, most = (canvas.height - 3) // 2, max(map(abs, values), default=1) or 1
    axis, span = half + 1, canvas.width - _AXIS - 1
    columns = min(span, len(values) * 3) if len(values) > span else span // len(values) * len(values)
    columns = min(columns, len(values) * 4)
    canvas.put(_AXIS, 0, clip(f"▲ {names[0]} wins with best play", span), "graph.above")
    canvas.put(_AXIS, 2 * axis, clip(f"▼ {names[1]} wins with best play", span), "graph.below")
    for y, label in ((1, most), (axis, 0), (2 * axis - 1, most)):
        canvas.put(0, y, f"{label:>3}", "dim")
    canvas.put(_AXIS, axis, "─" * columns, "dim")
    for column in range(columns):
        value = values[column * len(values) // columns]
        halves = max(1, round(2 * half * abs(value) / most))
        step, tip, style = (-1, "▄", "graph.above") if value > 0 else (1, "▀", "graph.below")
        for row, block in enumerate("█" * (halves // 2) + tip * (halves % 2), 1):
            canvas.put(_AXIS + column, axis + step * row, block, style)
    for move in range(0, len(values), 5 if columns >= len(values) * 2 else 10):
        canvas.put(_AXIS + move * columns // len(values), axis, str(move), "dim")


def _sentences(study: Study) -> tuple[str, list[str]]:
    assert study.review is not None
    game = game_review(study)
    title = f"Review of game {study.game} of {study.replay.frames[-1].game}: the value, move by move"
    return title, [*(game.summary if game else []), "", *study.review.summary]


def draw_review(canvas: Canvas, study: Study) -> None:
    title, sentences = _sentences(study)
    lines = [line for text in sentences for line in wrap(text, canvas.width - 4)]
    canvas.put(2, 0, title, "title")
    height = max(5, min(2 * _HALF + 3, canvas.height - 2 - len(lines)))
    if (game := game_review(study)) and game.values:
        _graph(canvas.region(1, 1, canvas.width - 2, height), game.values, study.room.names)
    below = canvas.region(2, height + 2, canvas.width - 2, canvas.height)
    canvas.controls.most_scroll = max(0, len(lines) - below.height)
    for y, line in enumerate(lines[min(canvas.selection.scroll, canvas.controls.most_scroll) :]):
        below.put(0, y, line)
    canvas.controls.keys.update(left=Step(-1), right=Step(1))


def describe_review(study: Study) -> list[str]:
    title, sentences = _sentences(study)
    lines = [title]
    if (game := game_review(study)) and game.values:
        graph = Canvas(78, 2 * _HALF + 3, Look(colour=False, unicode=False), Selection())
        _graph(graph, game.values, study.room.names)
        lines += [
            *str(graph).splitlines(),
            f"Values for {study.room.names[0]}: {' '.join(map(str, game.values))}",
        ]
    return lines + [text for text in sentences if text]
