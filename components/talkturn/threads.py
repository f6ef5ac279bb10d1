"""Keeping NumPy's matrix products on one thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


@cache
def _libraries() -> list[Any]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """A conversation's matrices are too small to gain from threads, which would spin on the cores
    that the encoder and other workers need.
    """
    # threadpoolctl's own `limit` does the same, but adds a twentieth to a short conversation.
    threaded = [(library, count) for library in _libraries() if (count := library.num_threads) > 1]
    for library, _ in threaded:
        library.set_num_threads(1)
    try:
        yield
    finally:
        for library, count in threaded:
            library.set_num_threads(count)
