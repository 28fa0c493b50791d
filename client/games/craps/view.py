"""The Craps felt: the numbers with the puck, the lines, and the dice above the centre bets."""

from client.drawing import dice
from client.drawing.canvas import Canvas
from client.games.casino.felt import SPOT, draw_spot, token
from client.games.casino.table import SeenTable
from protocol.casino import CrapsGame

STYLES = {
    "box": "bg:#008700 #ffff87 bold",
    "band.come": "bg:#008700 #ffd7af bold",
    "band.field": "#ffff87 bold",
    "band.dont": "bg:#121212 #ffffff",
    "band.pass": "bg:#008700 #ffffff bold",
    "puck.on": "bg:#ffffff #080808 bold",
    "puck.off": "bg:#080808 #ffffff bold",
    "total.seven": "bg:#af0000 #ffffff bold",
}
_BOXES = {4: "4", 5: "5", 6: "SIX", 8: "8", 9: "NINE", 10: "10"}
_LEGEND, _PITCH = 11, 8
_SIDE = _LEGEND + len(_BOXES) * _PITCH  # the upright line before the centre bets
_ODDS_WIDTH = 2 * _PITCH - 1
_CENTRE = (
    {"hardway 4": "Hard 4", "hardway 10": "Hard 10"},
    {"hardway 6": "Hard 6", "hardway 8": "Hard 8"},
    {"two": "Two", "twelve": "Twelve"},
    {"three": "Three", "eleven": "Eleven"},
    {"any_seven": "Any 7", "any_craps": "Craps"},
    {"horn": "Horn"},
)


def game_of(table: SeenTable) -> CrapsGame:
    assert isinstance(table.game, CrapsGame)
    return table.game


def draw(canvas: Canvas, table: SeenTable) -> None:
    game = game_of(table)
    canvas.prefer(SPOT + ("come" if game.point else "pass"))
    _draw_recent(canvas.region(0, 0, _SIDE + 1, 1, "rail"), game)
    felt = canvas.region(0, 1, _SIDE + 1, canvas.height)
    for y in range(felt.height):
        felt.put(_SIDE, y, "│", "baize.line")
    _draw_legend(felt.region(0, 0, _LEGEND, 6), table)
    for index, number in enumerate(_BOXES):
        _draw_number(felt.region(_LEGEND + index * _PITCH, 0, _PITCH, 6), table, number)
    _draw_bands(felt.region(0, 6, _SIDE, 4), table)
    side = canvas.region(_SIDE + 1, 0, canvas.width, canvas.height)
    _draw_dice(side.region(0, 0, side.width, dice.HEIGHT, "rail"), game)
    _draw_centre(side.region(0, dice.HEIGHT, side.width, side.height), table)


def _draw_recent(line: Canvas, game: CrapsGame) -> None:
    line.put(1, 0, game.call or "No throw yet", "acting" if game.call else "faint")
    for x, throw in zip(range(27, line.width - 12, 3), game.recent[1:], strict=False):
        total = sum(throw.dice)
        line.put(x, 0, f"{total:>2}", "total.seven" if total == 7 else "button")
    if game.shooter is not None:
        line.right(0, ("faint", "shooter "), token(game.shooter), ("", " "))


def _draw_dice(place: Canvas, game: CrapsGame) -> None:
    if game.last is None:
        place.centre(dice.HEIGHT // 2, "Coming out", "faint")
        return
    for pips, die in zip(game.last.dice, dice.slots(place, 2), strict=True):
        dice.draw_die(die, dice.Face(pips))


def _draw_legend(legend: Canvas, table: SeenTable) -> None:
    for y, label in (0, "Lay"), (3, "Come, odds"), (4, "Place"), (5, "Buy"):
        is_off = table.choices.off and label in ("Place", "Buy")
        legend.centre(y, f"{label} OFF" if is_off else label, "puck.off" if is_off else "baize.line")
    label = "D. Come" if "dont_come" in table.stakes else "Don't Come"
    draw_spot(legend.row(1), table, "dont_come", label, "band.dont")
    if game_of(table).point is None:
        legend.centre(2, "( OFF )", "puck.off")


def _draw_number(box: Canvas, table: SeenTable, number: int) -> None:
    for y in range(box.height):
        box.put(0, y, "│", "baize.line")
    box = box.region(1, 0, box.width - 1, box.height)
    if game_of(table).point == number:
        box.row(2, "puck.on").centre(0, f"(ON {number})")
    else:
        box.row(2, "box").centre(0, _BOXES[number])
    for y, bet in (0, "lay"), (4, "place"), (5, "buy"):
        name = f"{bet} {number}"
        draw_spot(box.row(y), table, name, "" if name in table.stakes else "·", ink="baize.line")
    for row, bet in (box.row(1, "band.dont"), "dont_come"), (box.row(3), "come"):
        moved, odds = f"{bet} {number}", f"{bet}_odds {number}"
        if moved in table.stakes:
            draw_spot(row.region(0, 0, 3, 1), table, moved)
            draw_spot(row.region(3, 0, 4, 1), table, odds, "" if odds in table.stakes else "odds")


def _draw_bands(bands: Canvas, table: SeenTable) -> None:
    draw_spot(bands.row(0), table, "come", "C O M E", "band.come")
    draw_spot(bands.row(1), table, "field", "FIELD  (2) 3 · 4 · 9 · 10 · 11 (12)", "band.field")
    lines = (2, "dont_pass", "Don't Pass, bar 12", "band.dont"), (3, "pass", "P A S S   L I N E", "band.pass")
    for y, bet, label, ground in lines:
        edge = bands.width - _ODDS_WIDTH - 1
        draw_spot(bands.region(0, y, edge, 1), table, bet, label, ground)
        bands.put(edge, y, "│", "baize.line")
        draw_spot(bands.region(edge + 1, y, _ODDS_WIDTH, 1), table, f"{bet}_odds", "odds", ground)


def _draw_centre(centre: Canvas, table: SeenTable) -> None:
    for y, labels in enumerate(_CENTRE):
        width = centre.width // len(labels)
        for index, (name, label) in enumerate(labels.items()):
            ground = "baize.light" if (y + index) % 2 else ""
            ink = "" if name.startswith("hardway") else "band.field"
            draw_spot(centre.region(index * width, y, width, 1), table, name, label, ground, ink)
