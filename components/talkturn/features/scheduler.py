"""Spreading the encoder's work over threads, and not doing it twice."""

import os
import sys
from collections import OrderedDict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from multiprocessing import parent_process
from threading import Lock

import numpy as np

from talkturn.features.onnx_model import States

REMEMBERED_PIECES = 40_000  # About three hours of talk, in 70 MB.
SWITCH_SECONDS = 5e-5


def thread_count() -> int:
    """TALKTURN_THREADS, or else one in a worker process, or else every core."""
    if setting := os.environ.get("TALKTURN_THREADS"):
        return max(1, int(setting))
    if parent_process() is not None:
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def prompt_switching() -> Iterator[None]:
    """A thread needs the interpreter's lock between windows. While Python is busy, it would wait
    5 ms for that by default, which is longer than most windows take.
    """
    usual = sys.getswitchinterval()
    shortens = thread_count() > 1 and usual > 2 * SWITCH_SECONDS
    if shortens:
        sys.setswitchinterval(SWITCH_SECONDS)
    try:
        yield
    finally:
        if shortens:
            sys.setswitchinterval(usual)


class Scheduler:
    """It remembers the latest windows, so fillers and repeated turns are encoded once."""

    def __init__(self, run: Callable[[np.ndarray], States]) -> None:
        self._run, self._lock = run, Lock()
        self._pool = ThreadPoolExecutor(thread_count()) if thread_count() > 1 else None
        self._recent: OrderedDict[bytes, Callable[[], States]] = OrderedDict()
        self._pieces = 0

    def submit(self, ids: np.ndarray) -> Callable[[], States]:
        """Start on a window. Calling what is returned waits for its states."""
        key = ids.tobytes()
        with self._lock:
            if key in self._recent:
                self._recent.move_to_end(key)
                return self._recent[key]
            if self._pool:
                result: Callable[[], States] = self._pool.submit(self._run, ids).result
            else:
                result = cache(partial(self._run, ids))
            self._recent[key] = result
            self._pieces += len(ids)
            while self._pieces > REMEMBERED_PIECES:
                self._pieces -= len(self._recent.popitem(last=False)[0]) // ids.itemsize
        return result
