"""Turns, roles, and how both are kept on a Doc."""

from talkturn.transcript import extensions
from talkturn.transcript.alignment import token_ranges
from talkturn.transcript.columns import (
    get_column,
    get_probs,
    has_column,
    set_column,
    set_probs,
    turn_count,
)
from talkturn.transcript.notices import add_notice
from talkturn.transcript.roles import CLINICIAN, OTHER, PATIENT, ROLES, role_of
from talkturn.transcript.serialization import remember_codecs
from talkturn.transcript.tokenizer import ensure_turns, make_doc
from talkturn.transcript.turns import Conversation, Turn

extensions.register()
remember_codecs()

__all__ = [
    "CLINICIAN",
    "OTHER",
    "PATIENT",
    "ROLES",
    "Conversation",
    "Turn",
    "add_notice",
    "ensure_turns",
    "get_column",
    "get_probs",
    "has_column",
    "make_doc",
    "role_of",
    "set_column",
    "set_probs",
    "token_ranges",
    "turn_count",
]
