"""Agreement between coders, under its documented name."""

from talkturn.study.agreement import measure_agreement

__all__ = ["measure_agreement"]
