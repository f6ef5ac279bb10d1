"""Copy the released pipelines into the package, where `talkturn.load` finds them."""

import argparse
import shutil
from pathlib import Path

import spacy
import srsly

from talkturn.features import find_featurizer

PIPELINES = Path(__file__).parents[2] / "components" / "talkturn" / "pipelines"
VECTORS = "minilm-96.v1"


def bundle(training: Path, version: str) -> None:
    for size in ("sm", "md"):
        meta = srsly.read_json(training / size / "release" / "meta.json")
        shutil.rmtree(PIPELINES / size, ignore_errors=True)
        shutil.copytree(training / size / "release", PIPELINES / size)
        named = {"name": f"talkturn_{size}", "version": version, "license": "MIT"}
        srsly.write_json(PIPELINES / size / "meta.json", meta | named)
        pin_features(PIPELINES / size)


def pin_features(folder: Path) -> None:
    """Name in the config the vectors and the encoder's revision that the weights were fitted to."""
    featurizer, config = (
        find_featurizer(spacy.load(folder)),
        spacy.util.load_config(folder / "config.cfg"),
    )
    config["components"][featurizer.name] |= {
        "vectors": f"{VECTORS}@{featurizer.sources.digest('vectors')}",
        "revision": featurizer.encoder and featurizer.encoder.revision,
    }
    config.to_disk(folder / "config.cfg")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training", type=Path)
    parser.add_argument("version")
    bundle(**vars(parser.parse_args()))
