"""A component's saved state: its format, and the bundled weights that replace an older one's."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import srsly

from talkturn.errors import TalkturnError

BUNDLED = Path(__file__).parent / "pipelines"
STATE_FILE = "state.msgpack"
State = dict[str, Any]


def pack_state(state: State, format_version: int) -> bytes:
    return srsly.msgpack_dumps({"format": format_version, "state": state})


def unpack_state(data: bytes, name: str, newest_format: int) -> tuple[State, int]:
    """The state that the component `name` saved, and its format."""
    try:
        saved = srsly.msgpack_loads(data)
        state, format_version = saved["state"], saved["format"]
    except (ValueError, KeyError, TypeError):
        raise TalkturnError(
            f"The saved component '{name}' is damaged. Copy or install its pipeline again."
        ) from None
    if format_version > newest_format:
        raise TalkturnError(f"A newer talkturn saved '{name}'. Upgrade talkturn.")
    return state, format_version


def stock_size(data: bytes) -> str | None:
    """Which of sm and md these bytes were released in. None for what a user trained or changed."""
    return _released().get(hashlib.sha256(data).hexdigest()[:16])


def bundled_state(factory: str, size: str) -> State:
    """The current weights of a component of sm or md."""
    return srsly.msgpack_loads((BUNDLED / size / factory / STATE_FILE).read_bytes())["state"]


@cache
def _released() -> dict[str, str]:
    by_factory = srsly.read_json(BUNDLED / "released.json")
    return {digest: size for digests in by_factory.values() for digest, size in digests.items()}
