"""Reads recorded throws: the two dice, or only their total."""

import re

from server.games.craps.layout import THROWS
from server.lab.sim.sheet import Recorded, Row, Sheet, refuse

_NAMES = (r"\bdi(e|ce)|^d ?[12]$|face", "result|outcome", "roll|throw", "total|sum")
_PAIR = re.compile(r"([1-6])[-+/&–, ]?([1-6])")
_DATE = re.compile(r"\d[-/.]\w\w|\w\w[-/.]\d")
_BY_TOTAL = {str(total): [faces for faces in THROWS if sum(faces) == total] for total in range(2, 13)}
_FACES = set("123456")


def read_throws(sheet: Sheet) -> list[Recorded]:
    """Raises CommandError."""
    rows = _without_totals(sheet).column(*_NAMES, width=2).rows
    entries = [(line, text) for line, cells in rows for text in _entries(line, cells)]
    texts = {text for _, text in entries}
    in_twos = all(len(cells) == 2 and all(map(str.isdecimal, cells)) for _, cells in rows)
    if in_twos and (len(rows) > 1 or texts <= _FACES):
        return [_dice(line, " ".join(cells)) for line, cells in rows]
    if texts <= _FACES and len(entries) > len(rows):
        return _in_pairs(entries)
    are_run_together = all(re.fullmatch("[1-6]{2}", text) for text in texts) and not texts <= {"11", "12"}
    return [
        Recorded(line, text, _BY_TOTAL[total])
        if (total := text.lstrip("0")) in _BY_TOTAL and not are_run_together
        else _dice(line, text, are_run_together)
        for line, text in entries
    ]


def _without_totals(sheet: Sheet) -> Sheet:
    """Of three columns, drop one that always holds the sum of the others."""
    if not all(len(cells) == 3 and all(map(str.isdecimal, cells)) for _, cells in sheet.rows):
        return sheet
    for total, dice in (2, slice(2)), (0, slice(1, 3)):
        is_sum = all(int(cells[total]) == sum(map(int, cells[dice])) for _, cells in sheet.rows)
        if is_sum and (sheet.names or len(sheet.rows) > 1):
            return Sheet(sheet.names[dice], [Row(line, cells[dice]) for line, cells in sheet.rows])
    return sheet


def _entries(line: int, cells: list[str]) -> list[str]:
    if not any(cells):
        refuse(line, "This row has no throw. Fill it in, or remove it.")
    return [text for cell in cells for text in ([cell] if re.fullmatch(r"\d \d", cell) else cell.split())]


def _in_pairs(entries: list[tuple[int, str]]) -> list[Recorded]:
    """Loose numbers with none above 6 are dice for certain only if there is a 1, which no total is."""
    if len(entries) % 2 or all(text != "1" for _, text in entries):
        refuse(
            entries[0][0], "These numbers could be dice or totals. Write each throw as 3-4, or one a line."
        )
    pairs = zip(entries[::2], entries[1::2], strict=True)
    return [_dice(line, f"{one} {other}") for (line, one), (_, other) in pairs]


def _dice(line: int, text: str, may_run_together: bool = False) -> Recorded:
    pair = _PAIR.fullmatch(text)
    if not pair or (text.isdecimal() and not may_run_together):
        as_date = " A spreadsheet may have made a date of it." * bool(_DATE.search(text))
        refuse(line, f"A throw is two dice, as in 3-4, or a total from 2 to 12, not '{text[:40]}'.{as_date}")
    return Recorded(line, text, [(int(pair[1]), int(pair[2]))])
