"""Sentences, utterances, replies and assertion: read once, for every capability."""

from talkturn.dialogue.answers import Answer
from talkturn.dialogue.assertion import CUES, Assertion
from talkturn.dialogue.exchanges import Exchange
from talkturn.dialogue.forms import fold, normalize, stem
from talkturn.dialogue.patterns import MAYBE, NO, NOTHING, YES
from talkturn.dialogue.phrases import Match, Phrases
from talkturn.dialogue.reading import Dialogue, read, read_text, read_turns
from talkturn.dialogue.segments import Place, Segments
from talkturn.dialogue.words import Words

__all__ = [
    "CUES",
    "MAYBE",
    "NO",
    "NOTHING",
    "YES",
    "Answer",
    "Assertion",
    "Dialogue",
    "Exchange",
    "Match",
    "Phrases",
    "Place",
    "Segments",
    "Words",
    "fold",
    "normalize",
    "read",
    "read_text",
    "read_turns",
    "stem",
]
