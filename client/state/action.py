"""The base of `actions`, apart from them because screens hold actions, and actions hold screens."""

from msgspec import Struct


class Action(Struct, frozen=True):
    """What the player wants, as data. A typed line, a key, a click and a menu all come to one."""
