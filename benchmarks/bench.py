"""Running commands, and the rows that they give."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.inputs import save_table, whole_conversations
from talkturn import Conversation

EXAMPLE = Path(__file__).parent.parent / "examples" / "checkup.txt"
RATE = "words a second"
THREAD_SETTINGS = ("TALKTURN_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Row(NamedTuple):
    """A figure of ours and, where there is one, the figure that it stands beside."""

    measure: str
    ours: float
    unit: str
    beside: str = ""
    theirs: float | None = None

    @property
    def ratio(self) -> float | None:
        """How many times as fast, or as small, ours is."""
        if self.theirs is None:
            return None
        return self.ours / self.theirs if self.unit == RATE else self.theirs / self.ours

    def cells(self) -> list[str]:
        ours, theirs, ratio = map(_written, (self.ours, self.theirs, self.ratio))
        return [self.measure, self.unit, ours, self.beside, theirs, ratio]


def _written(figure: float | None) -> str:
    return "" if figure is None else f"{figure:,.{0 if figure >= 100 else 2}f}"


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    output: bytes


@dataclass
class Bench:
    """`clock` is "wall" or "cpu". `base_python` runs whatever needs only the base install."""

    assets: Path
    folder: Path
    clock: str
    base_python: str
    archive_size: int
    medspacy_python: str | None = None

    @cached_property
    def conversations(self) -> list[Conversation]:
        return whole_conversations(self.assets)

    def table(self, name: str, conversations: Iterable[Conversation]) -> Path:
        return save_table(self.folder / f"{name}.csv", conversations)

    def run(self, *command: Any) -> Run:
        start = time.perf_counter()
        with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as process:
            output = process.stdout.read() if process.stdout else b""
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"This failed: {' '.join(map(str, command))}")
        wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
        return Run(cpu if self.clock == "cpu" else wall, cpu, output)

    def analyze_command(self, pipeline: str, path: Path, *options: Any) -> list[Any]:
        command = [self.base_python, "-m", "talkturn", "analyze", str(path)]
        return [*command, "--pipeline", pipeline, *options]

    def analyze(self, pipeline: str, path: Path, *options: Any) -> Run:
        return self.run(*self.analyze_command(pipeline, path, *options))

    def talkturn(self, *arguments: Any) -> Run:
        return self.run(self.base_python, "-m", "talkturn", *arguments)

    def system(self, name: str, *tables: Path) -> tuple[list[float], float]:
        """The seconds that one of benchmarks.systems takes on each table, and in all."""
        if name == "medspaCy":
            python = self.medspacy_python
        else:
            needs_extras = name in ("sentence-transformers", "sm on Spark")
            python = sys.executable if needs_extras else self.base_python
        run = self.run(python, "-m", "benchmarks.systems", name, *tables)
        return [json.loads(line)[self.clock] for line in run.output.splitlines()], run.seconds


def set_threads(count: int | None) -> None:
    """For every process that is started from now on. None leaves each library its default."""
    for name in ("TALKTURN_ENCODING_CACHE", "TOKENIZERS_PARALLELISM", *THREAD_SETTINGS):
        os.environ.pop(name, None)
    if count:
        os.environ.update(dict.fromkeys(THREAD_SETTINGS, str(count)))
        os.environ["TOKENIZERS_PARALLELISM"] = str(count > 1).lower()
