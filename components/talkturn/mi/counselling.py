"""Telling counselling from a medical visit, by what the model found in it."""

from collections.abc import Sequence


def is_counselling(codes: Sequence[str | None], topics: Sequence[str | None]) -> bool:
    return codes.count("change") + codes.count("sustain") > codes.count("neutral") / 4
