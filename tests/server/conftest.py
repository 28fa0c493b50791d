import logging
import threading
from contextlib import contextmanager

import pytest

from tests.harness import PATIENCE


@pytest.fixture(autouse=True)
def no_faults(caplog, request):
    """Whatever else a test shows, the server must not have met a bug of its own."""
    caplog.set_level(logging.INFO, "flip")
    yield
    records = (*caplog.get_records("call"), *caplog.get_records("teardown"))
    faults = [record.getMessage() for record in records if record.levelno >= logging.ERROR]
    assert bool(faults) == ("expect_faults" in request.fixturenames), faults


@pytest.fixture
def expect_faults():
    """Ask for this in a test that provokes one."""


@pytest.fixture(autouse=True)
def fresh_warnings(monkeypatch):
    """A warning is not repeated within some seconds, and one test must not silence the next."""
    monkeypatch.setattr("server.logs._last_warned", {})


@pytest.fixture
def stall_store():
    """Within `with stall_store(server)`, the disk does not answer."""

    @contextmanager
    def stalled(server):
        begun, released = threading.Event(), threading.Event()
        server.hub.store.ask(lambda _: (begun.set(), released.wait(PATIENCE)))
        assert begun.wait(PATIENCE)
        try:
            yield
        finally:
            released.set()

    return stalled
