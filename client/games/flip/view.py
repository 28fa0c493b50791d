"""The Flip table on the full screen."""

from client.drawing import dice
from client.drawing.canvas import Canvas, Span
from client.drawing.dice import Face, draw_die, slots
from client.drawing.text import clip, minutes, width_of, wrap
from client.games.flip import words
from client.state.actions import Play
from client.state.room import SeenRoom
from protocol.flip import FlipGame, HeldDie, ListedMove

_WIDEST = 100
_MARGIN = 7  # for the totals, beside the dice
_SHORT_OF_TIME = 20
_TAKE = "take"


def draw(canvas: Canvas, room: SeenRoom) -> None:
    """From the top: the far player and their dice, the middle, the near dice and player, and the prompt."""
    table, near = words.table_of(room), 0 if room.is_hot_seat else room.seat or 0
    felt = canvas.region(0, 0, canvas.width, canvas.height - 1, "felt")
    left, width = max(0, (felt.width - _WIDEST) // 2), min(felt.width, _WIDEST)
    band = (felt.height - 2) // 3
    inside = felt.height - 2 - 2 * band
    far_band = felt.region(left, 1, width, band)
    middle = felt.region(0, 1 + band, felt.width, inside, "felt.middle")
    middle = middle.region(left, 0, width, inside if band >= dice.HEIGHT else min(inside, dice.HEIGHT - 1))
    near_band = felt.region(left, 1 + band + inside, width, band)
    bands = {near: near_band, 1 - near: far_band}
    for seat, y in ((1 - near, 0), (near, felt.height - 1)):
        _player(felt.row(y, "rail").region(left, 0, width, 1), room, seat)
    mover = table.to_act or 0
    previews = [_hand(bands[seat], room, seat) for seat in (mover, 1 - mover)]
    _middle(middle, room)
    if words.result(room):
        _result(next((bands[seat] for seat in bands if not table.hands[seat]), middle), room)
    _prompt(canvas.row(canvas.height - 1), room, next(filter(None, previews), None))


def _player(rail: Canvas, room: SeenRoom, seat: int) -> None:
    table, person = words.table_of(room), room.state.seats[seat]
    score = table.scores[seat]
    length = 16 if rail.width >= 76 else 0
    filled = min(length, -(-length * score // table.target))
    spans: list[Span] = [("progress", "━" * filled), ("faint", "─" * (length - filled))]
    spans += [("strong", f" {score:>2}"), ("", f"/{table.target} ")]
    if (left := room.clock(seat, rail.now)) is not None:
        running = room.state.clock is not None and room.state.clock.running == seat
        style = "alarm" if left <= _SHORT_OF_TIME else "clock" if running else ""
        spans = [(style, f" {minutes(left)} "), ("", " "), *spans]
    end = rail.right(0, *spans)
    notes: list[Span] = [("", " (you)")] if room.is_you(seat) else []
    if person.bot:
        notes += [("", " "), ("button", " BOT ")]
    if person.rating is not None:
        notes.append(("faint", f" {person.rating}"))
    if not person.online:
        notes += [("", " "), ("alarm", " away ")]
    elif table.phase == "game_over" and table.ready[seat]:
        notes.append(("faint", " ready"))
    acting = table.to_act == seat
    name = clip(room.names[seat], max(8, end - 4 - sum(width_of(text) for _, text in notes)))
    heading = ("acting", f" ▸ {name}") if acting else ("strong", f"   {name}")
    rail.region(0, 0, end, 1).write(0, 0, heading, *notes)


def _beside(band: Canvas, label: str, total: int) -> Canvas:
    """Write a row's total in the margin, and return the rest."""
    if band.height < 3:
        band.put(1, 0, f"={total}", "faint")
        return band.region(4, 0, band.width - 4, band.height)
    band.put(1, band.height // 2 - 1, label, "faint")
    band.put(1, band.height // 2, str(total), "strong")
    return band.region(_MARGIN, 0, band.width - _MARGIN, band.height)


def _slots(band: Canvas, label: str, faces: list[int]) -> list[Canvas]:
    rest = _beside(band, label, sum(faces))
    fits_centred = len(faces) * 10 <= rest.width - _MARGIN
    return list(slots(rest.region(0, 0, rest.width - _MARGIN * fits_centred, rest.height), len(faces)))


def _move_with(table: FlipGame, seat: int, die: HeldDie) -> ListedMove | None:
    kind = "flip" if seat == table.to_act else "play"
    for move in table.legal:
        if (move.kind, move.face, bool(move.locked)) == (kind, die.face, die.locked):
            return move
    return None


def _hand(band: Canvas, room: SeenRoom, seat: int) -> str | None:
    """Returns what would happen to the selected die, if it is in this hand."""
    table, preview = words.table_of(room), None
    hand = table.hands[seat]
    regions = _slots(band, "total", [die.face for die in hand])
    for index, (die, place) in enumerate(zip(hand, regions, strict=True)):
        key, focused = f"hand {seat} {index}", False
        if words.awaits_us(room) and (move := _move_with(table, seat, die)):
            focused = place.target(key, Play([move]))
            place.prefer(key)
            if focused and move.kind == "flip":
                preview = f"Enter flips this {die.face} into a {words.turned(die.face)}, and locks it."
            elif focused:
                preview = f"Enter plays this {die.face} into the middle, and unlocks your dice."
        draw_die(place, Face(die.face, ("ivory", "coral")[seat], die.locked, focused))
    return preview


def _picked(canvas: Canvas, table: FlipGame) -> list[int]:
    return sorted(
        face for index, face in enumerate(table.middle) if f"middle {index}" in canvas.selection.picked
    )


def _middle(band: Canvas, room: SeenRoom) -> None:
    table = words.table_of(room)
    choosing = table.phase == "change" and words.awaits_us(room)
    takes = [sorted(move.faces) for move in table.legal if move.faces is not None]
    picked = _picked(band, table)
    regions = _slots(band, "middle", table.middle)
    for index, (face, place) in enumerate(zip(table.middle, regions, strict=True)):
        key = f"middle {index}"
        is_picked, with_it = key in band.selection.picked, sorted([*picked, face])
        if choosing and (is_picked or with_it in takes):
            room_for_more = any(sorted([*with_it, other]) in takes for other in table.middle)
            focused = place.target(key, None, then=None if is_picked or room_for_more else _TAKE)
            place.prefer(key)
            draw_die(place, Face(face, "mint" if is_picked else "ivory", focused=focused, picked=is_picked))
        else:
            draw_die(place, Face(face, "stone"))


def _result(band: Canvas, room: SeenRoom) -> None:
    width = min(band.width, 64)
    card = band.region((band.width - width) // 2, 0, width, band.height, "card")
    headline, *rest = words.result(room)
    lines = [(line, "card.headline") for line in wrap(headline, width - 2)]
    details = rest if len(lines) + len(rest) <= card.height else [" ".join(rest)]
    lines += [(line, "") for detail in details for line in wrap(detail, width - 2)]
    top = max(0, (card.height - len(lines) + (card.height >= dice.HEIGHT)) // 2)
    for y, (line, style) in enumerate(lines, top):
        card.centre(y, line, style)


def _prompt(line: Canvas, room: SeenRoom, preview: str | None) -> None:
    table, ours = words.table_of(room), words.awaits_us(room)
    text, end = words.prompt(room), line.width
    if ours and table.phase == "change":
        picked = _picked(line, table)
        take = ListedMove(kind="take", faces=picked)
        text = (
            f"{words.whose_turn(room)}: take change. Picked {sum(picked)}, must be less than {table.played}."
        )
        end -= len(str(take)) + 5
        line.button(end, 0, str(take), Play([take]), _TAKE)
    elif ours and table.phase == "game_over":
        end -= 10
        line.button(end, 0, "ready", Play([ListedMove(kind="ready")]))
        line.prefer("ready", eager=True)
        text = "Press Enter, or type ready, for the next game."
    elif preview:
        text = f"{words.whose_turn(room)}: {preview}"
    line.put(1, 0, clip(text, end - 2), "prompt" if ours else "")
