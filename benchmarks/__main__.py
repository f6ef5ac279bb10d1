"""Every job beside its peer, as a Markdown table: python -m benchmarks ASSETS [JOB...]"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import commands, peers, scaling
from benchmarks.bench import Bench, set_threads

JOBS = {
    job.__name__: job
    for job in (
        *(peers.sm, peers.md, peers.start, peers.intents, peers.summary, peers.medications),
        *(commands.results, commands.agreement, commands.routing, commands.train),
        *(scaling.linear, scaling.processes, scaling.memory, scaling.spark),
    )
}
DEFAULT_JOBS = [name for name in JOBS if name != "spark"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("assets", type=Path, help="the folder that `spacy project assets` fills")
    add("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)} (default: all but spark)")
    add("--clock", choices=["wall", "cpu"], default="wall", help="cpu suits a busy machine")
    add("--threads", type=int, help="for both sides (default: each library takes every core)")
    add("--base-python", default=sys.executable, help="a Python with talkturn but no PyTorch")
    add("--medspacy-python", help="a Python with medspaCy and psutil, to add that peer")
    add("--archive", type=int, default=2_000, help="conversations for the memory job")
    options = parser.parse_intermixed_args()
    if unknown := set(options.jobs) - set(JOBS):
        parser.error(f"there is no job {', '.join(sorted(unknown))}")
    set_threads(options.threads)
    print(
        "| measure | unit | talkturn | beside | its figure | ratio |",
        "|---" * 6 + "|",
        sep="\n",
        flush=True,
    )
    with TemporaryDirectory() as folder:
        bench = Bench(
            options.assets,
            Path(folder),
            options.clock,
            options.base_python,
            options.archive,
            options.medspacy_python,
        )
        for name in options.jobs or DEFAULT_JOBS:
            for row in JOBS[name](bench):
                print(f"| {' | '.join(row.cells())} |", flush=True)


if __name__ == "__main__":
    main()
