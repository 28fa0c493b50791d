from tests.client.conftest import player

__all__ = ["player"]
