"""Runs the work that writes to the database, in order, but lets other servers' players pass work that is slow."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from threading import Condition
from typing import Any, TypeVar

T = TypeVar("T")

#: A job may be passed once it has run for this many seconds.
SLOW = 0.02
#: Python runs one thread at a time, so more would only make each slow job slower.
THREADS = 3


@dataclass(eq=False)
class _Job:
    work: Callable[[], Any]
    server: int | None
    result: Future[Any] = field(default_factory=Future)
    number: int = field(default_factory=count().__next__)
    began: float = 0.0


class Writer:
    """Jobs run one at a time, since threads that take turns with Python's lock are slower than one thread.

    A job that names a server is the exception. It starts beside slow jobs, unless an earlier one is for that server.
    Any other job waits for all earlier ones, but not for those that passed it, or it might never get its turn.
    """

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(THREADS, "writer")
        self._changed = Condition()
        self._waiting: deque[_Job] = deque()
        self._running: list[_Job] = []
        self._workers = 0

    def submit(self, work: Callable[[], T], server: int | None = None) -> Future[T]:
        """Queue a job. It can't be cancelled, so whether it happens never depends on what it was waiting behind."""
        job = _Job(work, server)
        job.result.set_running_or_notify_cancel()
        with self._changed:
            if self._workers < THREADS:
                self._threads.submit(self._work)
                self._workers += 1
            self._waiting.append(job)
        return job.result

    def shutdown(self) -> None:
        """Finish every job."""
        self._threads.shutdown()

    def _work(self) -> None:
        job = None
        while job := self._take_next(job):
            try:
                job.result.set_result(job.work())
            except BaseException as error:
                job.result.set_exception(error)

    def _take_next(self, finished: _Job | None) -> _Job | None:
        """Wait until a job may start, and return it. Return None once no job is waiting."""
        with self._changed:
            if finished:
                self._running.remove(finished)
            while self._waiting:
                if job := self._may_start():
                    self._waiting.remove(job)
                    self._running.append(job)
                    job.began = time.perf_counter()
                    if not self._waiting:
                        self._changed.notify_all()
                    return job
                self._changed.wait(SLOW / 2)
            self._workers -= 1
            return None

    def _may_start(self) -> _Job | None:
        first = self._waiting[0]
        if not self._running:
            return first
        if time.perf_counter() - self._running[-1].began < SLOW:
            return None
        if first.server is None and all(each.number > first.number for each in self._running):
            return first
        busy = {None, *(each.server for each in self._running)}
        return next((each for each in self._waiting if each.server not in busy), None)


@dataclass
class Lane(Executor):
    """A lane lets the event loop submit one server's jobs, or with None, those that nobody is waiting for."""

    writer: Writer
    server: int | None

    def submit(self, work: Callable[..., T], /, *args: Any, **named: Any) -> Future[T]:
        return self.writer.submit(partial(work, *args, **named), self.server)
