"""A whole study: its metadata, comparisons of groups, coders' agreement, and its methods."""

from talkturn.study.agreement import measure_agreement

__all__ = ["measure_agreement"]
