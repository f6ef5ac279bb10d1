"""spaCy components that read patient-provider conversations."""

from talkturn.about import __version__
from talkturn.errors import InputError, TalkturnError
from talkturn.language import blank
from talkturn.loading import load
from talkturn.privacy import guard_saving
from talkturn.readers import read
from talkturn.report.frames import to_frames
from talkturn.report.notebook import show_docs_in_notebook
from talkturn.report.records import read_records, to_record
from talkturn.transcript import Conversation, Turn, make_doc

guard_saving()
show_docs_in_notebook()

__all__ = [
    "Conversation",
    "InputError",
    "TalkturnError",
    "Turn",
    "__version__",
    "blank",
    "load",
    "make_doc",
    "read",
    "read_records",
    "to_frames",
    "to_record",
]
