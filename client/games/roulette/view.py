"""The Roulette layout. A bet on several numbers lies on the line or the corner between them."""

from client.drawing.canvas import Canvas
from client.games.casino.felt import SPOT, draw_spot
from client.games.casino.table import SeenTable
from protocol.casino import RouletteGame

STYLES = {
    "pocket.red": "bg:#af0000 #ffffff bold",
    "pocket.black": "bg:#121212 #ffffff bold",
    "pocket.green": "bg:#008700 #ffffff bold",
    "pocket.red covered": "bg:#ff5f5f #080808",
    "pocket.black covered": "bg:#9e9e9e #080808",
    "pocket.green covered": "bg:#5fd75f #080808",
    "ball": "bg:#ffffff #080808 bold",
}
_LEFT, _PITCH, _STREETS = 3, 6, 12  # the first upright line, the columns to the next, and how many follow
_RIGHT = _LEFT + _STREETS * _PITCH
_FOOT = 6  # the row of the bottom line
_BESIDE_ONE_ZERO = "split 0-3", "street 0-2-3", "split 0-2", "street 0-1-2", "split 0-1", "corner 0-1-2-3"
_BESIDE_TWO_ZEROS = "split 00-3", "street 00-2-3", "street 0-00-2", "street 0-1-2", "split 0-1"
_EVEN_MONEY = {"low": "1-18", "even": "EVEN", "red": "RED", "black": "BLACK", "odd": "ODD", "high": "19-36"}


def game_of(table: SeenTable) -> RouletteGame:
    assert isinstance(table.game, RouletteGame)
    return table.game


def colour(table: SeenTable, pocket: str) -> str:
    offers = (offer for name in ("red", "black") if (offer := table.offers.get(name)))
    return next((offer.bet for offer in offers if pocket in offer.covers), "green")


def draw(canvas: Canvas, table: SeenTable) -> None:
    _draw_recent(canvas.row(0, "rail"), table)
    layout = canvas.region(0, 1, canvas.width, canvas.height)
    layout.prefer(f"{SPOT}straight 17")
    _draw_lines(layout)
    _draw_pockets(layout, table)
    if table.is_casino:
        _draw_beside_the_zeros(layout, table)
    for street in range(_STREETS):
        _draw_between(layout, table, street)
    _draw_outside(layout, table)


def _draw_recent(line: Canvas, table: SeenTable) -> None:
    game = game_of(table)
    if game.last is None:
        line.put(1, 0, "No spin yet", "faint")
        return
    line.put(1, 0, f"Spin {game.round}", "faint")
    line.put(11, 0, f" {game.call} ".upper().center(12), f"pocket.{colour(table, game.last.pocket)}")
    for x, spin in zip(range(28, line.width - 3, 5), game.recent[1:], strict=False):
        line.put(x, 0, _marked(line, table, spin.pocket).center(4), f"pocket.{colour(table, spin.pocket)}")


def _marked(canvas: Canvas, table: SeenTable, pocket: str) -> str:
    """Where there are no colours, their initials."""
    return pocket if canvas.look.colour else pocket + colour(table, pocket)[0].strip("g")


def _draw_lines(layout: Canvas) -> None:
    across = "─" * (_PITCH - 1)
    for y in range(_FOOT + 1):
        if y % 2:
            row = " " * _LEFT + f"│{' ' * (_PITCH - 1)}" * _STREETS + "│"
        else:
            edge, joint = {0: ("┬", "┬"), _FOOT: ("┼", "┴")}.get(y, ("├", "┼"))
            row = (" " if edge == "├" else "─") * _LEFT + edge + joint.join([across] * _STREETS)
            row += ("┬" if y == 0 else "┼") + "────"
        layout.put(0, y, row, "baize.line")
    for y, span in (_FOOT + 1, 4 * _PITCH), (_FOOT + 3, 2 * _PITCH):
        for x in range(_LEFT, _RIGHT + 1, span):
            layout.put(x, y, "│", "baize.line")
    layout.put(_LEFT, _FOOT + 2, ("─" * (2 * _PITCH - 1)).join("├┬┼┬┼┬┤"), "baize.line")


def _draw_pockets(layout: Canvas, table: SeenTable) -> None:
    places = {
        str(3 * street + row + 1): layout.region(_LEFT + 1 + street * _PITCH, 5 - 2 * row, _PITCH - 1, 1)
        for street in range(_STREETS)
        for row in range(3)
    }
    if table.room.state.options.get("european"):
        places["0"] = layout.region(0, 1, _LEFT, 5)
    else:
        width = _LEFT - table.is_casino  # A column goes to the splits with the 2.
        places |= {"00": layout.region(0, 1, width, 2), "0": layout.region(0, 4, width, 2)}
        layout.put(0, 3, "───┤", "baize.line")
        draw_spot(layout.region(_LEFT, _FOOT, 1, 1), table, "five")
    selected = table.offers.get((layout.selection.focus or "").removeprefix(SPOT))
    last = game_of(table).last
    for pocket, place in places.items():
        name, ground = f"straight {pocket}", f"pocket.{colour(table, pocket)}"
        label = pocket if name in table.stakes else _marked(layout, table, pocket)
        if selected and pocket in selected.covers:
            ground += " covered"
        elif last and pocket == last.pocket:
            ground += " ball"
        draw_spot(place, table, name, label, ground)


def _draw_beside_the_zeros(layout: Canvas, table: SeenTable) -> None:
    is_european = table.room.state.options.get("european")
    for y, name in enumerate(_BESIDE_ONE_ZERO if is_european else _BESIDE_TWO_ZEROS, 1):
        draw_spot(layout.region(_LEFT, y, 1, 1), table, name)
    if not is_european:
        draw_spot(layout.region(0, 3, _LEFT, 1), table, "split 0-00")
        for y, name in (2, "split 00-2"), (4, "split 0-2"):
            draw_spot(layout.region(_LEFT - 1, y, 1, 1), table, name, "" if name in table.stakes else "·")


def _draw_between(layout: Canvas, table: SeenTable, street: int) -> None:
    """The bets on the lines under one street's numbers, and on the upright line to their right."""
    x, first = _LEFT + 1 + street * _PITCH, 3 * street + 1

    def spot(place: Canvas, bet: str, *offsets: int) -> None:
        draw_spot(place, table, f"{bet} {'-'.join(str(first + offset) for offset in offsets)}")

    spot(layout.region(x, _FOOT, _PITCH - 1, 1), "street", 0, 1, 2)
    for row in range(2):
        spot(layout.region(x, 4 - 2 * row, _PITCH - 1, 1), "split", row, row + 1)
    if street == _STREETS - 1:
        return
    upright = layout.region(x + _PITCH - 1, 0, 1, layout.height)
    spot(upright.row(_FOOT), "line", *range(6))
    for row in range(3):
        spot(upright.row(5 - 2 * row), "split", row, row + 3)
    for row in range(2):
        spot(upright.row(4 - 2 * row), "corner", row, row + 1, row + 3, row + 4)


def _draw_outside(layout: Canvas, table: SeenTable) -> None:
    for index, ordinal in enumerate(("1st", "2nd", "3rd")):
        column = f"column {index + 1}"
        offer = table.offers.get(column)
        label = offer.pays if offer and column not in table.stakes else ""
        draw_spot(layout.region(_RIGHT + 1, 5 - 2 * index, 4, 1), table, column, label)
        place = layout.region(_LEFT + 1 + index * 4 * _PITCH, _FOOT + 1, 4 * _PITCH - 1, 1)
        draw_spot(place, table, f"dozen {index + 1}", f"{ordinal} 12", ink="strong")
    for index, (bet, label) in enumerate(_EVEN_MONEY.items()):
        place = layout.region(_LEFT + 1 + index * 2 * _PITCH, _FOOT + 3, 2 * _PITCH - 1, 1)
        draw_spot(place, table, bet, label, f"pocket.{bet}" if bet in ("red", "black") else "", "strong")
