"""spaCy components that read patient-provider conversations."""

from talkturn.about import __version__
from talkturn.errors import InputError, TalkturnError
from talkturn.language import blank
from talkturn.loading import load
from talkturn.transcript import Conversation, Turn, make_doc

__all__ = [
    "Conversation",
    "InputError",
    "TalkturnError",
    "Turn",
    "__version__",
    "blank",
    "load",
    "make_doc",
]
