"""Scores on held-out data: one script for each capability."""
