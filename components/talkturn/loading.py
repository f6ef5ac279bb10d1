"""Finding a pipeline by name."""

from collections.abc import Iterable
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from talkturn.errors import TalkturnError, import_extra
from talkturn.language import reading_pipeline
from talkturn.stored import BUNDLED


def pipeline_path(name: str | Path) -> Path:
    """The folder of "sm", "md", an installed pipeline package, or a saved pipeline."""
    if name in ("sm", "md"):
        return BUNDLED / name
    if (Path(name) / "config.cfg").is_file():
        return Path(name)
    if entry_points(group="spacy_models", name=str(name)):
        package = spacy.util.get_package_path(str(name))
        meta = spacy.util.get_model_meta(package)
        return package / f"{meta['lang']}_{meta['name']}-{meta['version']}"
    raise TalkturnError(
        f"There is no pipeline '{name}'. Give sm, md, an installed pipeline, "
        "or a folder that holds config.cfg."
    )


def load(
    name: str | Path = "md", *, exclude: Iterable[str] = (), config: dict[str, Any] | None = None
) -> Language:
    """Load a pipeline. `exclude` and `config` are those of `spacy.load`."""
    folder = pipeline_path(name)
    if (folder / "talkturn_transformer").is_dir():  # spaCy's own error would name no remedy.
        import_extra("spacy_transformers", extra="transformers")
    with reading_pipeline(folder):
        spacy.util.get_model_meta(folder)
        saved = spacy.util.load_config(folder / "config.cfg")
        # A file that was cut short can still parse.
        if missing := set(saved["nlp"]["pipeline"]) - set(saved["components"]):
            raise ValueError(missing)
    return spacy.load(folder, exclude=list(exclude), config=config or {})
