"""Room codes, which people read aloud and type as they please."""

import secrets

from protocol.text import as_typed_plainly

# No 0/O, 1/I/L, 5/S or 2/Z to misread, and none of B, D, E, G, N, P, T, V, which sound like others.
ALPHABET = "ACFHKMQRWXY2345679"
LENGTH = 8


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def normal_code(typed: str) -> str:
    """The code as the server spells it, whatever its letter case, width, spaces and hyphens."""
    return "".join(as_typed_plainly(typed).replace("-", " ").split()).upper()
