"""Zeroes the bytes of a SQLite file that hold no data, a few pages at a time.

`secure_delete` clears what is deleted, but not the copies that a row leaves behind when its page is split,
nor what was freed before it was turned on. VACUUM clears those, and would stop every game while it ran. The
layout is that of https://sqlite.org/fileformat.html, and no byte that SQLite reads is ever changed.
"""

import os
import struct
from collections.abc import Iterator
from typing import BinaryIO

_PAGES_AT_ONCE = 256
_FILE_HEADER_BYTES = 100
_LOCK_BYTE = 2**30  # its page is never used, and Windows refuses to read it
_INDEX_INTERIOR, _TABLE_INTERIOR, _INDEX_LEAF, _TABLE_LEAF = 2, 5, 10, 13  # a b-tree page's first byte
_HEADER_BYTES_BY_KIND = {_INDEX_INTERIOR: 12, _TABLE_INTERIOR: 12, _INDEX_LEAF: 8, _TABLE_LEAF: 8}
# Other pages begin with a page's number, which below this cannot look like one of those kinds.
_MOST_PAGES = 2**25


def can_wipe(file: BinaryIO) -> bool:
    """Not a file of 32 GiB, nor one to which another program has given reserved bytes or auto-vacuum."""
    header = _read(file, 0, _FILE_HEADER_BYTES)
    size = _number(header, 16)
    is_plain = size >= 512 and not header[20] and not any(header[52:56])
    return is_plain and file.seek(0, os.SEEK_END) // size < _MOST_PAGES


def wipe(file: BinaryIO, first: int) -> int | None:
    """From this page on, and says where to go on. The write-ahead log must be empty, and stay so."""
    header = _read(file, 0, _FILE_HEADER_BYTES)
    size = _number(header, 16)
    count = file.seek(0, os.SEEK_END) // size
    numbers = range(first, min(first + _PAGES_AT_ONCE, count + 1))
    free, written = _free_pages(file, size, int.from_bytes(header[32:36]), numbers), False
    for number in numbers:
        if (offset := (number - 1) * size) == _LOCK_BYTE:
            continue
        if number in free:
            written |= _zero(file, offset + free[number], offset + size)
            continue
        page, at = _read(file, offset, size), _FILE_HEADER_BYTES if number == 1 else 0
        if page[at] in _HEADER_BYTES_BY_KIND:
            for start, end in _gaps(page, at):
                written |= page.count(0, start, end) < end - start and _zero(
                    file, offset + start, offset + end
                )
            for chain, length in _overflows(page, at):
                written |= _zero(file, *_tail(file, size, chain, length))
    if written:
        os.fsync(file.fileno())
    return numbers.stop if numbers.stop <= count else None


def _free_pages(file: BinaryIO, size: int, trunk: int, among: range) -> dict[int, int]:
    """Each with the bytes at its start that are in use, as some of them list the others."""
    free = {}
    while trunk:
        page = _read(file, (trunk - 1) * size, size)
        following, count = struct.unpack_from(">II", page)
        free[trunk] = 8 + 4 * count
        free |= dict.fromkeys(filter(among.__contains__, struct.unpack_from(f">{count}I", page, 8)), 0)
        trunk = following
    return free


def _gaps(page: bytes, at: int) -> Iterator[tuple[int, int]]:
    """In a page of a b-tree: between the list of its cells and the cells, and then each free block."""
    yield at + _HEADER_BYTES_BY_KIND[page[at]] + 2 * _number(page, at + 3), _number(page, at + 5)
    previous, block = 0, _number(page, at + 1)
    while block > previous:
        yield block + 4, block + _number(page, block + 2)
        previous, block = block, _number(page, block)


def _overflows(page: bytes, at: int) -> Iterator[tuple[int, int]]:
    """For each row that is too long for this page: the first of its further pages, and its bytes there."""
    kind, size = page[at], len(page)
    most = size - 35 if kind == _TABLE_LEAF else (size - 12) * 64 // 255 - 23
    least = (size - 12) * 32 // 255 - 23
    count = 0 if kind == _TABLE_INTERIOR else _number(page, at + 3)
    for cell in struct.unpack_from(f">{count}H", page, at + _HEADER_BYTES_BY_KIND[kind]):
        length, start = _varint(page, cell + 4 if kind == _INDEX_INTERIOR else cell)
        if length > most:
            start = _varint(page, start)[1] if kind == _TABLE_LEAF else start
            here = least + (length - least) % (size - 4)
            here = here if here <= most else least
            yield int.from_bytes(page[start + here : start + here + 4]), length - here


def _tail(file: BinaryIO, size: int, number: int, length: int) -> tuple[int, int]:
    """What such a row leaves unused of its last page, as offsets in the file."""
    while length > size - 4:
        number, length = int.from_bytes(_read(file, (number - 1) * size, 4)), length - (size - 4)
    return (number - 1) * size + 4 + length, number * size


def _zero(file: BinaryIO, start: int, end: int) -> bool:
    """Says whether there was anything to clear."""
    if is_dirty := _read(file, start, end - start) != bytes(end - start):
        file.seek(start)
        file.write(bytes(end - start))
    return is_dirty


def _varint(page: bytes, at: int) -> tuple[int, int]:
    """Its value, and where it ends. No length or row number here is large enough to take the ninth byte."""
    value = 0
    while page[at] > 127:
        value, at = (value | page[at] & 127) << 7, at + 1
    return value | page[at], at + 1


def _number(data: bytes, at: int) -> int:
    return int.from_bytes(data[at : at + 2])


def _read(file: BinaryIO, offset: int, size: int) -> bytes:
    file.seek(offset)
    return file.read(size)
