"""Finding the encoder's files. This is talkturn's one use of the network."""

import os
from pathlib import Path

from talkturn.errors import InputError, TalkturnError

MINILM = "Xenova/all-MiniLM-L6-v2"
REVISIONS = {MINILM: "751bff37182d3f1213fa05d7196b954e230abad9"}
FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
FOLDER_SETTING = "TALKTURN_ENCODER"


def find_encoder_files(source: str, revision: str | None = None) -> list[Path]:
    """The model and its tokenizer: from a local folder, the hub's cache, or the hub."""
    folder = os.environ.get(FOLDER_SETTING) or (source if Path(source).is_dir() else None)
    if folder is None:
        return [_from_hub(source, name, revision or REVISIONS.get(source)) for name in FILES]
    for name in FILES:
        if not Path(folder, name).is_file():
            raise InputError(folder, f"the encoder's folder has no {name}")
    return [Path(folder, name) for name in FILES]


def disable_hub_telemetry() -> None:
    """The hub's client reads its environment variable only when it is first imported."""
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = True


def _from_hub(model: str, name: str, revision: str | None) -> Path:
    disable_hub_telemetry()
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(model, name, revision=revision)
        if isinstance(cached, str):
            return Path(cached)
        return Path(hf_hub_download(model, name, revision=revision))
    except Exception as error:  # The hub's client lets its transport's own errors through.
        raise TalkturnError(
            f"The encoder {model} could not be downloaded ({type(error).__name__}). Use "
            f"--pipeline sm, which needs no download, or set {FOLDER_SETTING} to a local folder "
            f"that holds that model's {' and '.join(FILES)}."
        ) from error
