"""Reads recorded spins."""

from collections.abc import Sequence

from protocol.bet_names import read_number
from server.games.roulette.layout import Pocket
from server.lab.sim.sheet import Recorded, Sheet, refuse

_NAMES = ("result|outcome|pocket|winn", "^number$", "number|value", "spin")


def read_spins(sheet: Sheet, pockets: Sequence[Pocket]) -> list[Recorded]:
    """Raises CommandError."""
    spins = []
    for line, cells in sheet.column(*_NAMES).rows:
        if not any(cells):
            refuse(line, "This row has no spin. Fill it in, or remove it.")
        for text in " ".join(cells).split():
            if (pocket := read_number(text)) not in pockets:
                refuse(line, no_such_pocket(text, pockets))
            spins.append(Recorded(line, text, (pocket,)))
    return spins


def no_such_pocket(text: str, pockets: Sequence[Pocket]) -> str:
    return f"This wheel has {'0, 00' if '00' in pockets else '0'} and 1 to 36, not '{text[:40]}'."
