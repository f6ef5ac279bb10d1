"""`talkturn package`."""

import argparse
from pathlib import Path

from talkturn.training.wheel import build_wheel


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pipeline", metavar="DIR", help="the folder of a trained pipeline")
    parser.add_argument("--name", required=True, help="the wheel installs as en_NAME")
    parser.add_argument("--version", default="1.0.0")
    parser.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="where to put it")
    parser.add_argument("--overwrite", action="store_true", help="replace a wheel of this name")


def run(options: argparse.Namespace) -> int:
    wheel = build_wheel(
        options.pipeline,
        options.out,
        name=options.name,
        version=options.version,
        overwrite=options.overwrite,
    )
    print(f"Wrote {wheel}. Install it beside talkturn, then use --pipeline en_{options.name}.")
    return 0
