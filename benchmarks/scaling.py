"""talkturn beside itself, on more input or more processes."""

import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil

from benchmarks.bench import Bench, Row
from benchmarks.inputs import count_words, one_long_conversation, with_new_words

# "Linear" and "flat", with room for noise.
MOST_FOR_TEN_TIMES, MOST_GROWTH = 12, 1.1
MOST_MEGABYTES = 1000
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
    """Turns differ in length, so the ratio is scaled to ten times the words."""
    talks = bench.conversations
    long = [[one_long_conversation(talks, turns)] for turns in (1_000, 10_000)]
    sizes = {
        "10,000 turns in one conversation": long,
        "200 conversations": [talks[:20], talks[:200]],
    }
    for measure, (small, large) in sizes.items():
        less, more = (bench.system("sm", bench.table("size", t))[0][0] for t in (small, large))
        ratio = more / less * 10 * count_words(small) / count_words(large)
        times = f"{more:.2f} s", f"a tenth as many: {less:.2f}"
        yield Row(f"sm; Python; {measure}", *times, ratio, most=MOST_FOR_TEN_TIMES)


def processes(bench: Bench) -> Iterator[Row]:
    talks, wall = bench.conversations, replace(bench, clock="wall")

    def row(option: str, count: int, alone: float, both: float) -> Row:
        times = f"{both:.1f} s", f"one process: {alone:.1f}"
        return Row(f"sm; {option}; {count} conversations", *times, alone / both, least=1.7)

    # Two copies, so that start-up is a small part. sm remembers no text.
    table = bench.table("twice", 2 * talks)
    one, two = (wall.analyze("sm", table, "--jsonl", "--jobs", jobs) for jobs in "12")
    if one.output != two.output:
        sys.exit("--jobs 2 changed the results.")
    yield row("--jobs 2", 2 * len(talks), one.seconds, two.seconds)
    table = bench.table("once", talks)
    (alone,), (both,) = (wall.system(f"sm, n_process={count}", table)[0] for count in (1, 2))
    yield row("n_process=2", len(talks), alone, both)


def spark(bench: Bench) -> Iterator[Row]:
    talks = bench.conversations
    table, words = bench.table("spark", talks), count_words(talks)
    (seconds,), (alone,) = (bench.system(name, table)[0] for name in ("sm on Spark", "sm"))
    rates = f"{words / seconds:,.0f} words/s", f"nlp.pipe: {words / alone:,.0f}"
    yield Row(f"sm; Spark, one task; {len(talks)} conversations", *rates, alone / seconds)


def memory(bench: Bench) -> Iterator[Row]:
    count = bench.archive_size
    table = bench.table("archive", with_new_words(bench.conversations, count))
    commands = {
        "sm; command line": bench.analyze_command("sm", table, "--jsonl"),
        "md; command line": bench.analyze_command("md", table, "--jsonl"),
        "sm; nlp.pipe in memory zones": [bench.base_python, "-c", IN_MEMORY_ZONES, str(table)],
    }
    with ThreadPoolExecutor() as pool:  # Nothing is timed here, so they may share the cores.
        found = list(pool.map(lambda command: _peaks(command, count), commands.values()))
    for name, (half, whole) in zip(commands, found, strict=True):
        measure = f"{name}; {count:,} conversations of new words"
        yield Row(
            measure, f"{whole:.0f} MB", f"halfway: {half:.0f}", whole / half, most=MOST_GROWTH
        )
        if name.startswith("md"):
            limit = f"the limit: {MOST_MEGABYTES}"
            yield Row(measure, f"{whole:.0f} MB", limit, whole / MOST_MEGABYTES, most=1)


def _peaks(command: list[str], count: int) -> tuple[float, float]:
    """The most resident megabytes while it prints half of its lines, and all of them."""
    with subprocess.Popen([command[0], "-u", *command[1:]], stdout=subprocess.PIPE) as process:
        watched = psutil.Process(process.pid)
        sizes = [watched.memory_info().rss / 1e6 for _ in process.stdout or ()]
    if process.returncode or len(sizes) != count:
        sys.exit(f"This failed: {' '.join(command)}")
    return max(sizes[: count // 2]), max(sizes)
