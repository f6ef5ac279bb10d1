"""Analysing any number of conversations: in parallel, in flat memory, and resumably."""
