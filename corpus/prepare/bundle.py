"""Copy the released pipelines into the package, where `talkturn.load` finds them."""

import argparse
import shutil
from pathlib import Path

import srsly

PIPELINES = Path(__file__).parents[2] / "components" / "talkturn" / "pipelines"


def bundle(training: Path, version: str) -> None:
    for size in ("sm", "md"):
        meta = srsly.read_json(training / size / "release" / "meta.json")
        shutil.rmtree(PIPELINES / size, ignore_errors=True)
        shutil.copytree(training / size / "release", PIPELINES / size)
        named = {"name": f"talkturn_{size}", "version": version, "license": "MIT"}
        srsly.write_json(PIPELINES / size / "meta.json", meta | named)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training", type=Path)
    parser.add_argument("version")
    bundle(**vars(parser.parse_args()))
