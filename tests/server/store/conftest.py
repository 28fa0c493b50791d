from contextlib import ExitStack, closing

import pytest

from server.store.store import open_database
from tests.postgres import fresh_database
from tests.server.store.proxy import Proxy


@pytest.fixture
def postgres():
    yield from fresh_database()


@pytest.fixture
def proxy(postgres):
    with Proxy(postgres) as proxy:
        yield proxy


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    return str(tmp_path / "flip.db") if request.param == "sqlite" else request.getfixturevalue("postgres")


@pytest.fixture
def opened():
    """Opens databases, and closes them after the test."""
    with ExitStack() as stack:
        yield lambda location: stack.enter_context(closing(open_database(str(location))))


@pytest.fixture
def database(location, opened):
    return opened(location)
