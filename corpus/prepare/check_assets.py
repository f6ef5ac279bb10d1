"""Stop where a download is not the pinned file: `spacy project assets` only warns of that."""

import argparse
import hashlib
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import srsly

PROJECT = Path(__file__).resolve().parents[2]
# PriMock57 is fetched from a branch, so the consultations that we labelled are pinned by content.
PRIMOCK57_SHA256 = "3ed994b3c04b650a58c47248fa58aa1ec96bb84b24a228b149c37ea2fdd21d10"


def digest(name: str, paths: Iterable[Path]) -> str | None:
    """None if a file is missing."""
    found = hashlib.new(name, usedforsecurity=False)
    for path in paths:
        if not path.is_file():
            return None
        found.update(path.read_bytes())
    return found.hexdigest()


def primock57_digest(assets: Path) -> str | None:
    labelled = srsly.read_jsonl(PROJECT / "corpus" / "data" / "labels" / "conversations.jsonl")
    ids = sorted(Path(entry["id"]) for entry in labelled if entry["id"].startswith("primock57/"))
    files = ("notes/{}.json", "transcripts/{}_doctor.TextGrid", "transcripts/{}_patient.TextGrid")
    paths = (assets / "primock57" / file.format(id_.name) for id_ in ids for file in files)
    return digest("sha256", paths)


def faults(assets: Path) -> Iterator[str]:
    for asset in srsly.read_yaml(PROJECT / "project.yml")["assets"]:
        path = assets / Path(asset["dest"]).relative_to("assets")
        if "checksum" in asset and digest("md5", [path]) != asset["checksum"]:
            yield f"{path} is {'not the pinned file' if path.exists() else 'missing'}"
    if primock57_digest(assets) != PRIMOCK57_SHA256:
        yield f"{assets / 'primock57'} is missing or is not the pinned version"


def main(assets: Path) -> None:
    if assets.resolve() != PROJECT / "assets":
        print(f"{assets} is your own copy and no download, so its checksums are not verified.")
    elif found := list(faults(assets)):
        sys.exit("\n".join([*found, "Run: python -m spacy project assets"]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    main(parser.parse_args().assets)
