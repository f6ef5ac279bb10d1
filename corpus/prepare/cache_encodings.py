"""Passed to spaCy's commands as `--code`, so that the project encodes each public turn once."""

import os
from pathlib import Path

Path("training").mkdir(exist_ok=True)
os.environ.setdefault("TALKTURN_ENCODING_CACHE", "training/encodings.sqlite")
