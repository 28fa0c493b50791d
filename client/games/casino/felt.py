"""Draws a place on the layout, with everyone's chips on it."""

from client.drawing.canvas import Canvas, Span
from client.drawing.text import width_of
from client.games.casino.table import SeenTable
from client.games.casino.words import odds
from client.state.actions import Tell

SPOT = "spot "  # starts the key of a bet's target
_COLOURS = "#5fd7ff", "#ff87ff", "#ffaf5f", "#afff5f", "#ffffff", "#af87ff"
STYLES = {
    "baize": "bg:#005f00 #eeeeee",
    "stale baize": "bg:#444444",
    "baize.line": "#87d787",
    "baize.light": "bg:#008700",
    "closed": "#87af87 nobold",
    "won": "#87ff87 bold",
    "lost": "#ff8787 bold",
    **{f"chip.{seat}": f"bg:{colour} #080808 bold" for seat, colour in enumerate(_COLOURS)},
}


def token(seat: int, amount: str = "") -> Span:
    """A player's chip bears a letter as well as a colour, as a terminal may have none."""
    return f"chip.{seat % len(_COLOURS)}", chr(ord("A") + seat % 26) + amount


def _stack(stakes: dict[int, int], room: int) -> list[Span]:
    """With amounts if they fit, else with letters alone, else as many as fit."""
    in_full = [token(seat, str(amount)) for seat, amount in stakes.items()]
    if sum(len(text) for _, text in in_full) <= room:
        return in_full
    letters = [token(seat) for seat in stakes]
    return letters if len(letters) <= room else [*letters[: room - 1], (letters[room - 1][0], "+")]


def draw_spot(
    place: Canvas, table: SeenTable, name: str, label: str = "", ground: str = "", ink: str = ""
) -> None:
    """Make `place` the target for a bet. Chips lie under the label, or beside it where there is one row."""
    takes_chips = table.seat is not None and (name in table.offers or not table.offers)
    focused = place.target(SPOT + name, table.put_chip(name) if takes_chips else Tell(odds(table, name)))
    if ground or focused:
        place = place.region(0, 0, place.width, place.height, "focus" if focused else ground)
    ink = "" if focused else "closed" if name in table.choices.closed and name not in table.stakes else ink
    beside = place.height == 1
    stack = _stack(table.stakes.get(name, {}), max(1, place.width - beside * width_of(label)))
    stack_width, y = sum(len(text) for _, text in stack), (place.height - 1) // 2
    if not beside:
        place.centre(y, label, ink)
        place.write((place.width - stack_width) // 2, y + 1, *stack)
        return
    gap = " " * bool(label and stack and width_of(label) + stack_width < place.width)
    x = max(0, (place.width - width_of(label + gap) - stack_width) // 2)
    place.write(x, 0, (ink, label + gap), *stack)
    if focused and not label and not stack:
        place.centre(0, "●")
