"""Coding utterances and turns."""
