import contextlib

import pytest
import pytest_asyncio

from tests.journeys.browser.browser import CHROMIUM, chromium
from tests.journeys.browser.stage import Stage, Tabs


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def tabs():
    if not CHROMIUM:
        pytest.skip("No chromium is on PATH.")
    async with chromium() as browser, Tabs.open(browser) as tabs:
        yield tabs


@pytest_asyncio.fixture(loop_scope="session")
async def stage(tabs):
    """A page that throws, or breaks its Content-Security-Policy, fails the test."""
    tabs.faults.clear()
    async with contextlib.AsyncExitStack() as stack:
        stack.push_async_callback(tabs.clear_sites)
        yield Stage(tabs, stack)
    assert tabs.faults == []
