"""Motivational interviewing: codes, the change-talk forecast, fidelity and sequences."""

from talkturn.mi.coded_tables import read_coded
from talkturn.mi.live import LiveConversation
from talkturn.mi.scores import score_codes
from talkturn.mi.sequences import association, transition_table
from talkturn.mi.table import fidelity_row

__all__ = [
    "LiveConversation",
    "association",
    "fidelity_row",
    "read_coded",
    "score_codes",
    "transition_table",
]
