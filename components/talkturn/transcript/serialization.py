"""Quicker `Doc.to_bytes` and `Doc.from_bytes`, with the same bytes.

spaCy calls msgpack once for each span group, and at each call srsly searches every registry and
installed entry point for its codecs. For a short Doc, that search is most of the cost.
"""

from collections.abc import Callable
from typing import Any

import catalogue
from srsly.msgpack import msgpack_decoders, msgpack_encoders


def _until_registered(find: Callable[[], dict[str, Any]]) -> Callable[[], dict[str, Any]]:
    """What `find` gives, kept until something new is registered."""
    last: tuple[dict[Any, Any], dict[str, Any]] = ({}, {})

    def found() -> dict[str, Any]:
        nonlocal last
        if last[0] != catalogue.REGISTRY:
            last = dict(catalogue.REGISTRY), find()
        return dict(last[1])

    return found


def remember_codecs() -> None:
    for registry in (msgpack_encoders, msgpack_decoders):
        registry.get_all = _until_registered(registry.get_all)  # type: ignore[method-assign]
