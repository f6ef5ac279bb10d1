"""Finding the encoder's files. This is talkturn's one use of the network."""

import os
from pathlib import Path

from talkturn.errors import InputError, TalkturnError

MINILM = "Xenova/all-MiniLM-L6-v2"
FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
FOLDER_SETTING = "TALKTURN_ENCODER"


def find_encoder_files(source: str) -> list[Path]:
    """The model and its tokenizer: from a local folder, the hub's cache, or the hub."""
    folder = os.environ.get(FOLDER_SETTING) or (source if Path(source).is_dir() else None)
    if folder is None:
        return [_in_hub_cache(source, name) or _download(source, name) for name in FILES]
    for name in FILES:
        if not Path(folder, name).is_file():
            raise InputError(folder, f"the encoder's folder has no {name}")
    return [Path(folder, name) for name in FILES]


def _in_hub_cache(model: str, name: str) -> Path | None:
    """By the cache's documented layout, since importing the hub's client takes 0.1 s."""
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = Path(HF_HUB_CACHE, f"models--{model.replace('/', '--')}")
    if not (folder / "refs" / "main").is_file():
        return None
    path = folder / "snapshots" / (folder / "refs" / "main").read_text("utf-8").strip() / name
    return path if path.is_file() else None


def _download(model: str, name: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(model, name))
    except Exception as error:  # The hub's client lets its transport's own errors through.
        raise TalkturnError(
            f"The encoder {model} could not be downloaded ({type(error).__name__}). Use "
            f"--pipeline sm, which needs no download, or set {FOLDER_SETTING} to a local folder "
            f"that holds that model's {' and '.join(FILES)}."
        ) from error
