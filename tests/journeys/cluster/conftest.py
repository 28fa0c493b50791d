import pytest

from server.hub import hub
from tests.postgres import fresh_database
from tests.server.store.proxy import Proxy


@pytest.fixture
def postgres(monkeypatch):
    monkeypatch.setattr(hub, "_BEAT_SECONDS", 0.2)
    yield from fresh_database()


@pytest.fixture
def proxy(postgres):
    with Proxy(postgres) as proxy:
        yield proxy


@pytest.fixture
def two_servers(postgres, proxy, serve):
    """Starts two servers, of which the second reaches the database through `proxy`."""

    async def start(**settings):
        return [await serve(store=store, **settings) for store in (postgres, proxy.url)]

    return start


@pytest.fixture
async def urls(two_servers):
    return [server.url for server in await two_servers()]


@pytest.fixture(autouse=True)
def no_faults(caplog):
    yield
    assert [record.message for record in caplog.get_records("call") if record.levelname == "ERROR"] == []
