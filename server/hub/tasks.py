"""Work that goes on by itself: it is kept alive, its failures are logged, and it ends with the server."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, TypeVar

from server.logs import report_fault, warn_now_and_then
from server.metrics import Metrics
from server.store.database import StoreError

Result = TypeVar("Result")


class Tasks:
    def __init__(self, metrics: Metrics) -> None:
        self.loop = asyncio.get_running_loop()
        self.running: set[asyncio.Task[Any]] = set()
        self.stopping = False  # the requests in hand are being finished, and nothing new should begin
        self._stopped = False
        self._metrics = metrics
        self._soon: list[Callable[[], object]] = []

    def soon(self, callback: Callable[[], object]) -> None:
        """In a run with all the others of this turn of the event loop, which is cheaper than `call_soon`."""
        if not self._soon:
            self.loop.call_soon(self._run)
        self._soon.append(callback)

    def _run(self) -> None:
        callbacks, self._soon = self._soon, []
        for callback in callbacks:
            try:
                callback()
            except Exception as error:
                self.report("taking up a request", error)

    def start(self, work: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
        """For work whose outcome the caller looks at."""
        task = self.loop.create_task(work)
        self.running.add(task)
        task.add_done_callback(self.running.discard)
        if self._stopped:
            task.cancel()
        return task

    def spawn(self, doing: str, work: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
        task = self.start(work)
        task.add_done_callback(partial(self._finished, doing))
        return task

    def _finished(self, doing: str, task: asyncio.Task[Any]) -> None:
        if not task.cancelled() and (error := task.exception()):
            self.report(doing, error)

    def report(self, doing: str, error: BaseException) -> None:
        if isinstance(error, StoreError):
            self._metrics.store_failures.inc()
            warn_now_and_then("the store is failing, so moves are refused until it recovers: %s", error)
        else:
            report_fault(doing, error)

    async def stop(self, patience: float) -> None:
        self._stopped = True
        if unfinished := [task for task in self.running if task.cancel()]:
            await asyncio.wait(unfinished, timeout=patience)
