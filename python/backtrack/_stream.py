"""Turns a search that calls back into an iterator.

The search runs on a thread of its own, in turns with the reader: it goes on only while the reader
waits. So an iterator does no work before it is asked, and none while it is left alone.
"""

from __future__ import annotations

import contextvars
import os
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

from ._run import BudgetExceeded, Run

Batch = list[Any]


class Dropped(BaseException):
    """Ends a search whose iterator has been closed."""


class Producer:
    def __init__(self, run: Run, search: Callable[[Callable[[Batch], None]], Batch]) -> None:
        self.search = search
        self.requests: queue.SimpleQueue[None] = queue.SimpleQueue()
        self.replies: queue.SimpleQueue[Batch | BaseException | None] = queue.SimpleQueue()
        self.dropped = False
        run.interrupt = self.interrupt

    def interrupt(self) -> None:
        if self.dropped:
            raise Dropped

    def deliver(self, batch: Batch) -> None:
        self.interrupt()
        self.replies.put(batch)
        self.requests.get()
        self.interrupt()

    def produce(self) -> None:
        try:
            self.replies.put(self.search(self.deliver))
            self.replies.put(None)
        except BaseException as error:
            if isinstance(error, BudgetExceeded) and error.best:
                self.replies.put(error.best)
                error.best = None
            self.replies.put(error)


def stream(run: Run, search: Callable[[Callable[[Batch], None]], Batch]) -> Iterator[Any]:
    """`search` is given a function for its batches, and returns the last one itself."""
    producer, process = Producer(run, search), os.getpid()
    context = contextvars.copy_context()
    thread = threading.Thread(target=context.run, args=[producer.produce], daemon=True)
    try:
        thread.start()
        while (reply := producer.replies.get()) is not None:
            if isinstance(reply, BaseException):
                raise reply
            yield from reply
            if os.getpid() != process:
                raise RuntimeError("an iterator that has begun cannot go on after a fork")
            producer.requests.put(None)
    finally:
        reply = None  # an exception's traceback holds this frame
        producer.dropped = True
        if thread.is_alive() and not sys.is_finalizing():
            producer.requests.put(None)
            if thread is not threading.current_thread():
                thread.join()
