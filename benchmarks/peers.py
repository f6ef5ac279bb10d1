"""Each job beside the tool that people would otherwise use."""

import json
import sys
from collections.abc import Iterator
from statistics import median

from benchmarks.bench import EXAMPLE, Bench, Row
from benchmarks.inputs import count_words, excerpts
from benchmarks.intents import against_bertopic
from talkturn import Conversation

STARTS = 5
# md gets less input than sm, because its peer is slow.
MD_CONVERSATIONS, MD_EXCERPTS = 20, 50


def sm(bench: Bench) -> Iterator[Row]:
    inputs = {"excerpts": excerpts(bench.assets), "conversations": bench.conversations}
    pairs = [("sm", "textcat", 2), ("sm, topics and codes", "textcat", 3)]
    yield from _throughput(bench, inputs, pairs)


def md(bench: Bench) -> Iterator[Row]:
    inputs = {
        "excerpts": excerpts(bench.assets)[:MD_EXCERPTS],
        "conversations": bench.conversations[:MD_CONVERSATIONS],
    }
    pairs = [
        ("md", "sentence-transformers", 4),
        ("md, topics and codes", "sentence-transformers", 4),
        ("md", "sentence-transformers, tuned", 0),
        ("md", "bare int8 ONNX", 0),
    ]
    yield from _throughput(bench, inputs, pairs)


def _throughput(
    bench: Bench, inputs: dict[str, list[Conversation]], pairs: list[tuple[str, str, int]]
) -> Iterator[Row]:
    """A pair is ours, the peer and the target. The first is also run from the command line."""
    tables = [bench.table(kind, talks) for kind, talks in inputs.items()]
    names = dict.fromkeys(name for ours, peer, _ in pairs for name in (ours, peer))
    runs = {name: bench.system(name, *tables) for name in names}

    def row(measure: str, words: int, ours: float, peer: str, theirs: float, target: int) -> Row:
        rates = f"{words / ours:,.0f} words/s", f"{peer}: {words / theirs:,.0f}"
        return Row(measure, *rates, theirs / ours, least=target)

    for ours, peer, target in pairs:
        for place, (kind, talks) in enumerate(inputs.items()):
            measure = f"{ours}; Python; {len(talks)} {kind}"
            seconds, theirs = runs[ours][0][place], runs[peer][0][place]
            yield row(measure, count_words(talks), seconds, peer, theirs, target)
    pipeline, peer, target = pairs[0]
    talks = [talk for each in inputs.values() for talk in each]
    seconds = bench.analyze(pipeline, bench.table("both", talks), "--jsonl").seconds
    measure = f"{pipeline}; command line; both in one table"
    yield row(measure, count_words(talks), seconds, peer, runs[peer][1], target)


def start(bench: Bench) -> Iterator[Row]:
    python = bench.base_python
    times = [
        [
            bench.run(python, "-c", "import spacy; spacy.blank('en')").seconds,
            *(bench.analyze(pipeline, EXAMPLE).seconds for pipeline in ("md", "sm")),
        ]
        for _ in range(STARTS)
    ]
    blank, *ours = map(median, zip(*times, strict=True))
    # spaCy imports PyTorch wherever it is installed, which flatters the ratio.
    loaded = bench.run(python, "-c", "import spacy, sys; print('torch' in sys.modules)").output
    peer = f"spacy.blank{', with PyTorch' if b'True' in loaded else ''}: {blank:.2f}"
    for pipeline, seconds, most in zip(("md", "sm"), ours, (1.6, None), strict=True):
        measure = f"{pipeline}; command line; one short file"
        yield Row(measure, f"{seconds:.2f} s", peer, seconds / blank, most=most)


def intents(bench: Bench) -> Iterator[Row]:
    key = "cpu_seconds" if bench.clock == "cpu" else "seconds"
    ours, peer = (found[key] for found in against_bertopic(bench.assets, bench.folder).values())
    measure = "intents, md; command line; BANKING77"
    yield Row(measure, f"{ours} s", f"BERTopic: {peer}", peer / ours, least=2)


def summary(bench: Bench) -> Iterator[Row]:
    run = bench.run(sys.executable, "-m", "benchmarks.summary", "sm", bench.assets)
    times = {name: found["ms a visit"] for name, found in json.loads(run.output).items()}
    peer = times.pop("sumy LexRank")
    for name, ours in times.items():
        measure = f"summary; Python; {name}"
        yield Row(measure, f"{ours} CPU ms a visit", f"LexRank: {peer}", peer / ours, least=2)


def medications(bench: Bench) -> Iterator[Row]:
    run = bench.run(sys.executable, "-m", "benchmarks.medications", "sm", "--assets", bench.assets)
    for words in (1_000, count_words(bench.conversations)):
        ours, peer = (
            (found["load_ms"] + found["first_text_ms"]) / 1e3
            + found["microseconds_a_word"] * words / 1e6
            for found in json.loads(run.output).values()
        )
        measure = f"drug mentions; Python; loading and {words:,} words"
        beside = f"drug-named-entity-recognition: {peer:.2f}"
        yield Row(measure, f"{ours:.2f} CPU s", beside, peer / ours, least=2)
