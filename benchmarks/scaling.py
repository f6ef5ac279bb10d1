"""talkturn beside itself, on more input or more processes."""

import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil

from benchmarks.bench import RATE, Bench, Row
from benchmarks.inputs import count_words, one_long_conversation, with_new_words

IN_MEMORY_ZONES = """
import sys, talkturn
from spacy.util import minibatch
from benchmarks.systems import as_text, read_talks
nlp = talkturn.load("sm")
for batch in minibatch(map(as_text, read_talks(sys.argv[1])), 100):
    with nlp.memory_zone():
        for doc in nlp.pipe(batch):
            print(len(doc))
"""


def linear(bench: Bench) -> Iterator[Row]:
    talks = bench.conversations
    long = [[one_long_conversation(talks, turns)] for turns in (1_000, 10_000)]
    less, more = (count_words(t) / bench.system("sm", bench.table("size", t))[0][0] for t in long)
    yield Row("sm, Python; one conversation of 10,000 turns", more, RATE, "1,000 turns", less)


def processes(bench: Bench) -> Iterator[Row]:
    # Two copies, so that start-up is a small part.
    talks, wall = 2 * bench.conversations, replace(bench, clock="wall")
    table = bench.table("twice", talks)

    def row(option: str, alone: float, both: float) -> Row:
        measure = f"sm, `{option}`; {len(talks)} conversations"
        return Row(measure, both, "seconds", "one process", alone)

    one, two = (wall.analyze("sm", table, "--jsonl", "--jobs", jobs) for jobs in "12")
    if one.output != two.output:
        sys.exit("--jobs 2 changed the results.")
    yield row("--jobs 2", one.seconds, two.seconds)
    (alone,), (both,) = (wall.system(f"sm, n_process={count}", table)[0] for count in (1, 2))
    yield row("n_process=2", alone, both)


def spark(bench: Bench) -> Iterator[Row]:
    talks = bench.conversations
    table, words = bench.table("spark", talks), count_words(talks)
    (seconds,), (alone,) = (bench.system(name, table)[0] for name in ("sm on Spark", "sm"))
    measure = f"sm, one Spark task; {len(talks)} conversations"
    yield Row(measure, words / seconds, RATE, "`nlp.pipe`", words / alone)


def memory(bench: Bench) -> Iterator[Row]:
    count = bench.archive_size
    table = bench.table("archive", with_new_words(bench.conversations, count))
    commands = {
        "sm, command line": bench.analyze_command("sm", table, "--jsonl"),
        "md, command line": bench.analyze_command("md", table, "--jsonl"),
        "sm, `nlp.pipe` in memory zones": [bench.base_python, "-c", IN_MEMORY_ZONES, str(table)],
    }
    with ThreadPoolExecutor() as pool:  # Nothing is timed here, so they may share the cores.
        found = list(pool.map(lambda command: _peaks(command, count), commands.values()))
    for name, (half, whole) in zip(commands, found, strict=True):
        yield Row(f"{name}; {count:,} short conversations", whole, "MB", "halfway", half)


def _peaks(command: list[str], count: int) -> tuple[float, float]:
    """The most resident megabytes while it prints half of its lines, and all of them."""
    with subprocess.Popen([command[0], "-u", *command[1:]], stdout=subprocess.PIPE) as process:
        watched = psutil.Process(process.pid)
        sizes = [watched.memory_info().rss / 1e6 for _ in process.stdout or ()]
    if process.returncode or len(sizes) != count:
        sys.exit(f"This failed: {' '.join(command)}")
    return max(sizes[: count // 2]), max(sizes)
