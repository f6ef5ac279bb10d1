"""Loading only the part of a pipeline that intents need."""

from pathlib import Path
from typing import cast

import spacy

from talkturn.intents.component import FACTORY, IntentClusterer
from talkturn.intents.pretrained import USED_FACTORIES
from talkturn.loading import load, pipeline_path


def load_clusterer(pipeline: str | Path = "md") -> IntentClusterer:
    """The pipeline's intent clusterer, or a new one. Its `nlp` is ready to be saved."""
    components = spacy.util.load_config(pipeline_path(pipeline) / "config.cfg")["components"]
    needed = (*USED_FACTORIES, FACTORY)
    others = [name for name, block in components.items() if block.get("factory") not in needed]
    nlp = load(pipeline, exclude=others)
    found = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, IntentClusterer)]
    return found[0] if found else cast(IntentClusterer, nlp.add_pipe(FACTORY))
