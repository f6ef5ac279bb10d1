"""Digests of all that a result depends on, so that no stale result is taken for current."""

import hashlib
import json
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

import spacy

from talkturn.batch.analyzer import Analyzer
from talkturn.features.encoder_files import find_encoder_files
from talkturn.loading import BUNDLED, pipeline_path
from talkturn.report.output_folder import file_digest
from talkturn.transcript import Conversation, Turn

PACKAGE = BUNDLED.parent
_turn_values = attrgetter(*Turn.__slots__)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def analyzer_digest(analyzer: Analyzer) -> str:
    """Of the options, and the content of the pipeline, its encoder and talkturn itself."""
    folder = pipeline_path(analyzer.pipeline)
    config = spacy.util.load_config(folder / "config.cfg", analyzer.config)
    files = [path for path in _files(PACKAGE) if not path.is_relative_to(BUNDLED)]
    files += [folder / "config.cfg", *_files(folder / "tokenizer"), *_files(folder / "vocab")]
    for name, settings in config["components"].items():
        files += _files(folder / name)
        if settings.get("factory") == "talkturn_featurizer" and settings.get("encoder"):
            files += find_encoder_files(settings["encoder"], settings.get("revision"))
        if settings.get("factory") == "talkturn_fidelity" and settings.get("codebook"):
            files += _files(Path(settings["codebook"]))
    contents = [file_digest(path) for path in files]
    return digest(json.dumps([spacy.__version__, analyzer.config, contents]).encode())


def conversation_key(conversation: Conversation, analyzer: str, review: str = "") -> str:
    """Of the conversation as it was read, so the reading options count, but its place does not."""
    turns = list(map(_turn_values, conversation.turns))
    return digest(
        json.dumps([analyzer, review, conversation.id, conversation.notices, turns]).encode()
    )


def _files(root: Path) -> Iterator[Path]:
    paths = [root, *sorted(root.rglob("*"))]
    return (path for path in paths if path.is_file() and path.parent.name != "__pycache__")
