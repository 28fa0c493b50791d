"""Finds the numbers in a file of recorded results: a loose list, or some columns of a spreadsheet."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, NoReturn

from protocol.errors import CommandError

_BRACKETED_PAIR = re.compile(r"[\[(] *([1-6]) *[,; ] *([1-6]) *[\])]")
_SPACED_PAIR = re.compile(r"(?<=\d) ?([-+/&–]) ?(?=\d)")
_COMMA_PAIRS = re.compile(r"[1-6],[1-6]( +[1-6],[1-6])+")
_LABEL = re.compile(r"^(?:spin|roll|throw)\b[ #:]*(?=\d)", re.IGNORECASE)
_ORDINAL = re.compile(r"^(\d+)[.):] +")
_COLOUR = re.compile(r"(?<![^\W\d])(?:red|black|green|[rbg])(?![^\W\d])", re.IGNORECASE)
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")
_WRAPPING = " \t'\"=[]()"
_NO_FRACTION = re.compile(r"(?<=\d)[.,]0+$")
_VALUES = re.compile(r"\d{1,9}([-+/&–,]\d)?( +\d{1,9}([-+/&–]\d)?)*", re.ASCII)
_COUNTER_NAME = re.compile(r"|#|no?\.?|nr\.?|id|index|row|round|(spin|roll|throw) ?(#|no\.?|id)?")


class Recorded(NamedTuple):
    """What one entry of the file may stand for: a total stands for every throw that makes it."""

    line: int
    text: str
    results: Sequence[Any]


class Row(NamedTuple):
    line: int
    cells: list[str]


class Sheet(NamedTuple):
    """The rows without titles, and without the columns that hold text or merely count."""

    names: list[str]  # of the columns in lower case, if they have a header
    rows: list[Row]

    def column(self, *patterns: str, width: int = 1) -> "Sheet":
        """The columns that the first fitting pattern names, if there is a choice. Raises CommandError."""
        if len(self.names) <= 1:
            return self
        for pattern in patterns:
            fitting = [index for index, name in enumerate(self.names) if re.search(pattern, name)]
            if 0 < len(fitting) <= width:
                return self.only(fitting)
        if len(self.names) <= width:
            return self
        names = ", ".join(f"'{name[:20]}'" for name in self.names[:8])
        raise CommandError(f"Any of the columns {names} could hold the results. Call the right one 'result'.")

    def only(self, columns: Sequence[int]) -> "Sheet":
        names = [self.names[index] for index in columns] if self.names else []
        rows = [Row(line, [_cell(cells, index) for index in columns]) for line, cells in self.rows]
        return Sheet(names, rows)


def refuse(line: int, problem: str) -> NoReturn:
    raise CommandError(f"line {line}: {problem}")


def read_sheet(lines: Iterable[tuple[int, str]]) -> Sheet:
    """Raises CommandError."""
    rows = _split([(number, text) for number, text in lines if not text.lower().startswith(("sep=", "```"))])
    shapes = Counter(filter(None, map(_shape, rows)))
    if not shapes:
        raise CommandError("The file has no results in it.")
    usual = shapes.most_common(1)[0][0]
    start = next(index for index, row in enumerate(rows) if _shape(row) == usual or _is_all_values(row))
    while start and _shape(rows[start - 1]) and len(rows[start - 1].cells) == len(rows[start].cells):
        start -= 1  # a damaged row, and no header
    header = rows[start - 1].cells if start else []
    rows = [row for row in rows[start:] if row.cells != header]
    width = max(len(row.cells) for row in rows)
    names = [_cell(header, index).lower() for index in range(width)] if len(header) > 1 else []
    if not names and (len(rows) == 1 or width > 12):
        return Sheet([], rows)
    columns = [index for index in range(width) if _has_values(rows, index)]
    sheet = _without_counter(Sheet(names, rows).only(columns))
    if len(sheet.rows[0].cells) == 1 and len(rows) > 6 and _counts(sheet, 0) == 1:
        raise CommandError("The only numbers in the file count its rows. It has no column of results.")
    return sheet


def _split(lines: list[tuple[int, str]]) -> list[Row]:
    lines = [(number, _BRACKETED_PAIR.sub(r"\1-\2", text)) for number, text in lines]
    counts = {mark: sum(mark in text for _, text in lines[:1000]) for mark in "\t;|,"}
    delimiter = next(mark for mark in counts if 2 * counts[mark] >= max(counts.values()))
    rows = []
    for number, text in lines:
        if _is_comment(text.lstrip(), delimiter):
            continue
        text = _ORDINAL.sub(rf"\1{delimiter}", _LABEL.sub("", text.partition(" # ")[0].strip(" ")))
        text = text.replace(",", "-") if _COMMA_PAIRS.fullmatch(text) else text
        try:
            (fields,) = csv.reader([text], delimiter=delimiter, skipinitialspace=True)
        except csv.Error:
            fields = text.split(delimiter)
        cells = [_plain(field) for field in fields]
        if not counts[delimiter] and all(map(is_value, cells)):
            cells = " ".join(cells).split()
        while cells and not cells[-1]:
            cells.pop()
        if any(cell.strip("-: ") for cell in cells):
            rows.append(Row(number, cells))
    return rows


def _is_comment(text: str, delimiter: str) -> bool:
    """A row can begin with # too: as the heading of a column, or as an error such as #REF!."""
    is_row = text.lstrip(" #").startswith(delimiter) or _SPREADSHEET_ERROR.match(text)
    return text.startswith("#") and not is_row


def _plain(field: str) -> str:
    """A value without its quotes, its colour or its `.0`. Anything else stays as it is."""
    value = " ".join(_COLOUR.sub("", field).strip(_WRAPPING).split())
    value = _NO_FRACTION.sub("", _SPACED_PAIR.sub(r"\1", value))
    return value if is_value(value) else field.strip(_WRAPPING)


def is_value(cell: str) -> bool:
    return bool(_VALUES.fullmatch(cell))


def _cell(cells: list[str], index: int) -> str:
    return cells[index] if index < len(cells) else ""


def _shape(row: Row) -> tuple[int, ...]:
    return tuple(index for index, cell in enumerate(row.cells) if is_value(cell))


def _is_all_values(row: Row) -> bool:
    return all(map(is_value, filter(None, row.cells)))


def _has_values(rows: list[Row], index: int) -> bool:
    return any(is_value(_cell(row.cells, index)) for row in rows)


def _without_counter(sheet: Sheet) -> Sheet:
    """A count that runs down is of a file with the newest first, so then the rows are turned round."""
    width = len(sheet.rows[0].cells)
    for index in range(width if width > 1 else 0):
        if direction := _counts(sheet, index):
            rest = sheet.only([other for other in range(width) if other != index])
            return _without_counter(Sheet(rest.names, rest.rows[::direction]))
    return sheet


def _counts(sheet: Sheet, index: int) -> int:
    """1 if the column counts up, -1 if it counts down, and 0 if it may hold results."""
    cells = [row.cells[index] for row in sheet.rows if is_value(row.cells[index])]
    if not all(map(str.isdecimal, cells)) or 2 * len(cells) < len(sheet.rows):
        return 0
    steps = {int(after) - int(before) for before, after in pairwise(cells)}
    if sheet.names and _COUNTER_NAME.fullmatch(sheet.names[index]):
        is_counter = steps in ({1}, {-1}) or len(cells) > 6 or (not steps and index == 0)
    elif len(cells) <= 6:
        # A few rows of two dice can begin 1, 2, 3 by chance.
        could_be_dice = all(cell in set("123456") for row in sheet.rows for cell in row.cells)
        is_first = index == 0 and steps == {1} and cells[0] in ("0", "1")
        is_counter = is_first and not (could_be_dice and len(sheet.rows[0].cells) == 2)
    else:
        is_counter = True
    if is_counter and min(steps, default=1) > 0:
        return 1
    return -1 if is_counter and max(steps) < 0 else 0
