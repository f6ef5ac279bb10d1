"""Mapping a function over a stream, in order, in several processes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from talkturn.errors import TalkturnError
from talkturn.features.encoder import thread_count

Task = TypeVar("Task")
Result = TypeVar("Result")

CHUNK_WEIGHT = 20_000
# One process has no load to share, and its encoder idles at the end of each chunk.
LONE_CHUNK_WEIGHT = 100_000
CHUNKS_AHEAD = 4  # For each worker. It bounds memory, and bridges one long conversation.
_work: Callable[[Any], Any]


def map_in_order(
    work: Callable[[list[Task]], list[Result]],
    tasks: Iterable[Task],
    *,
    jobs: int,
    weight: Callable[[Task], int],
) -> Iterator[Result]:
    """`work` is sent to each worker once. It takes chunks of about `CHUNK_WEIGHT`."""
    if jobs == 1:
        # The matrices are too small to gain from threads, and sums keep the workers' order.
        with threadpool_limits(1, "blas"):
            for chunk in chunks(tasks, weight, LONE_CHUNK_WEIGHT):
                yield from work(chunk)
        return
    from concurrent.futures import Future
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    threads = max(1, thread_count() // jobs)
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(work, threads))
    pending: deque[Future[list[Result]]] = deque()
    try:
        for chunk in chunks(tasks, weight):
            pending.append(pool.submit(_work_on, chunk))
            while pending and (len(pending) > CHUNKS_AHEAD * jobs or pending[0].done()):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenProcessPool:
        raise TalkturnError(
            "A worker process was stopped, perhaps for lack of memory. Try fewer --jobs."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def chunks(
    tasks: Iterable[Task], weight: Callable[[Task], int], limit: int = CHUNK_WEIGHT
) -> Iterator[list[Task]]:
    chunk, total = [], 0
    for task in tasks:
        chunk.append(task)
        total += weight(task)
        if total >= limit:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk


def _start_worker(work: Callable[[Any], Any], threads: int) -> None:
    global _work
    _work = work
    os.environ["TALKTURN_THREADS"] = str(threads)
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    threadpool_limits({"blas": 1, "openmp": threads})
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Ctrl-C, the parent ends the workers.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would otherwise wait for work for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work_on(chunk: list[Any]) -> list[Any]:
    return _work(chunk)
