"""The felt with a row of dice that the client opens on."""

from client.drawing.canvas import Canvas
from client.drawing.dice import HEIGHT, Face, draw_die, slots

BANNER_HEIGHT = HEIGHT + 4
_FACES = (Face(6, "coral"), Face(1), Face(5, "coral"), Face(2), Face(4, "coral"), Face(3))


def draw_banner(canvas: Canvas) -> None:
    felt = canvas.region(0, 0, canvas.width, BANNER_HEIGHT, "felt")
    for face, place in zip(_FACES, slots(felt.region(0, 1, felt.width, HEIGHT), len(_FACES)), strict=True):
        draw_die(place, face)
    felt.centre(HEIGHT + 1, "F L I P", "acting")
    felt.centre(HEIGHT + 2, "a dice game of making change", "faint")
