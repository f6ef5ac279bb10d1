"""Motivational interviewing: codes, the change-talk forecast, fidelity and sequences."""
