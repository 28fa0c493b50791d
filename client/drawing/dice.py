"""Draws dice, as large as there is room for."""

from collections.abc import Iterator
from typing import NamedTuple

from client.drawing.canvas import Canvas

HEIGHT = 5
_WIDTHS = (9, 7, 5, 3)
_PIPS = {
    1: ("   ", " o ", "   "),
    2: ("  o", "   ", "o  "),
    3: ("  o", " o ", "o  "),
    4: ("o o", "   ", "o o"),
    5: ("o o", " o ", "o o"),
    6: ("o o", "o o", "o o"),
}
# Top left, top, top right, left, right, bottom left, bottom, bottom right.
_SOLID, _OUTLINE, _DASHED, _DOUBLE = "▗▄▖▐▌▝▀▘", "╭─╮││╰─╯", "╭┄╮┆┆╰┄╯", "╔═╗║║╚═╝"


class Face(NamedTuple):
    pips: int
    style: str = "ivory"  # names `face.STYLE`, `edge.STYLE` and, for a hollow die, `line.STYLE`
    locked: bool = False
    focused: bool = False
    label: str = ""  # on its lower edge: what is about to happen to it
    mark: str = ""  # on its upper edge: what has just happened to it


def slots(band: Canvas, dice: int) -> Iterator[Canvas]:
    """A region for each die of a centred row. Where space is short they shrink, to numerals at the least."""
    fitting = [width for width in _WIDTHS if dice * (width + 1) <= band.width]
    if band.height >= HEIGHT and fitting:
        width, height, across = fitting[0], HEIGHT, dice
    else:
        width = 3 if dice * 4 <= band.width * band.height else 1
        height, across = 1, max(1, min(dice, band.width // (width + 1)))
    left = (band.width - across * (width + 1) + 2) // 2
    top = max(0, (band.height - height * -(-dice // max(across, 1))) // 2)
    for index in range(dice):
        row, column = divmod(index, across)
        yield band.region(left + column * (width + 1), top + row, width, height)


def draw_die(place: Canvas, face: Face) -> None:
    style = "gold" if face.focused else face.style
    solid = place.look.colour and place.look.unicode and not face.locked
    ink = f"face.{style}" if solid else f"line.{style}"
    if place.height < HEIGHT:
        _draw_numeral(place, face, ink)
        return
    edges = _SOLID if solid else _DOUBLE if face.focused else _DASHED if face.locked else _OUTLINE
    inner = place.width - 2
    rows = _inside(face, inner)
    top = (HEIGHT - len(rows) - 2) // 2
    below = ("locked", "lock", "*") if face.locked else (face.label, "^")
    edge = f"edge.{style}" if solid else ink
    place.put(0, top, edges[0] + edges[1] * inner + edges[2], edge)
    for y, row in enumerate(rows, top + 1):
        place.write(0, y, (edge, edges[3]), (ink, row), (edge, edges[4]))
    place.put(0, top + len(rows) + 1, edges[5] + edges[6] * inner + edges[7], edge)
    for y, texts, paint in (top, (face.mark, "new", "!"), "mark"), (top + len(rows) + 1, below, ink):
        text = next(text for text in texts if len(text) <= inner)
        place.put(1 + (inner - len(text)) // 2, y, text, paint)


def _inside(face: Face, width: int) -> list[str]:
    if width < 3:
        return [str(face.pips)]
    pip, gap = "○" if face.locked else "●", " " if width > 3 else ""
    return [gap.join(row).replace("o", pip).center(width) for row in _PIPS[face.pips]]


def _draw_numeral(place: Canvas, face: Face, ink: str) -> None:
    before = "▸" if face.focused else "^" if face.label else "<" if face.mark else " " if face.locked else "["
    text = f"{before}{face.pips}{'*' if face.locked else '>' if face.mark else ']'}"
    place.put(0, 0, text if place.width >= 3 else str(face.pips), ink)
