"""The Flip client. `__all__` is the public API, for writing bots; everything else is internal."""

TYPE_CHECKING = False  # Importing `typing` would come before the command can catch a Ctrl-C.
if TYPE_CHECKING:
    from client.bot import Bot, FlipError, Game, Move, Result, connect
    from client.local.toolkit import after, play_offline, value

__all__ = ["Bot", "FlipError", "Game", "Move", "Result", "after", "connect", "play_offline", "value"]


def __getattr__(name: str) -> object:
    """The API loads on first use, so that the command starts without it, and a bot without the solver."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from client import bot

    if hasattr(bot, name):
        return getattr(bot, name)
    from client.local import toolkit

    return getattr(toolkit, name)
