"""What a player may be called, and what they and this device are called by default."""

import getpass
import socket

from protocol.limits import MOST_NAME_CHARACTERS
from protocol.text import clean, is_visible


def read_name(text: str) -> str:
    """Raises ValueError."""
    name = clean(text)
    if not is_visible(name) or len(name) > MOST_NAME_CHARACTERS:
        raise ValueError(f"a name has 1 to {MOST_NAME_CHARACTERS} visible characters")
    return name


def login_name() -> str:
    try:
        return read_name(getpass.getuser()[:MOST_NAME_CHARACTERS])
    except (OSError, KeyError, ImportError, ValueError):
        return "player"


def device_label() -> str:
    host = socket.gethostname().partition(".")[0].encode("ascii", "ignore").decode()
    return clean(f"Terminal on {host}"[:MOST_NAME_CHARACTERS]) if host else "Terminal"
