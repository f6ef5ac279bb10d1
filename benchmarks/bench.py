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
THREAD_SETTINGS = ("TALKTURN_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Row(NamedTuple):
    """`ratio` should be at `least`, or at `most`, its target, if it has one."""

    measure: str
    ours: str
    beside: str
    ratio: float
    least: float | None = None
    most: float | None = None

    def cells(self) -> list[str]:
        if self.least:
            verdict = f"≥ {self.least:g}: {'met' if self.ratio >= self.least else 'missed'}"
        elif self.most:
            verdict = f"≤ {self.most:g}: {'met' if self.ratio <= self.most else 'missed'}"
        else:
            verdict = ""
        return [self.measure, self.ours, self.beside, f"{self.ratio:.2f}", verdict]


class Run(NamedTuple):
    seconds: float
    output: bytes


@dataclass
class Bench:
    """`clock` is "wall" or "cpu". `base_python` runs whatever needs only the base install."""

    assets: Path
    folder: Path
    clock: str
    base_python: str
    archive_size: int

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
        return Run(cpu if self.clock == "cpu" else wall, output)

    def analyze_command(self, pipeline: str, path: Path, *options: str) -> list[str]:
        command = [self.base_python, "-m", "talkturn", "analyze", str(path)]
        return [*command, "--pipeline", pipeline, *options]

    def analyze(self, pipeline: str, path: Path, *options: str) -> Run:
        return self.run(*self.analyze_command(pipeline, path, *options))

    def system(self, name: str, *tables: Path) -> tuple[list[float], float]:
        """The seconds that one of benchmarks.systems takes on each table, and in all."""
        python = (
            sys.executable if name.startswith(("sentence", "sm on Spark")) else self.base_python
        )
        run = self.run(python, "-m", "benchmarks.systems", name, *tables)
        return [json.loads(line)[self.clock] for line in run.output.splitlines()], run.seconds


def set_threads(count: int | None) -> None:
    """For every process that is started from now on. None leaves each library its default."""
    for name in ("TALKTURN_ENCODING_CACHE", "TOKENIZERS_PARALLELISM", *THREAD_SETTINGS):
        os.environ.pop(name, None)
    if count:
        os.environ.update(dict.fromkeys(THREAD_SETTINGS, str(count)))
        os.environ["TOKENIZERS_PARALLELISM"] = str(count > 1).lower()
