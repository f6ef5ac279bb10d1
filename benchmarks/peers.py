"""Each job beside the tool that people would otherwise use."""

import json
import os
import sys
from collections.abc import Iterator
from operator import truediv
from statistics import median

from benchmarks.bench import EXAMPLE, RATE, Bench, Row
from benchmarks.inputs import count_words, excerpts, symptom_phrases
from benchmarks.intents import against_bertopic
from talkturn import Conversation

STARTS = 5
# md gets less input than sm, because its peer is slow.
MD_CONVERSATIONS, MD_EXCERPTS = 30, 300


def sm(bench: Bench) -> Iterator[Row]:
    inputs = {"excerpts": excerpts(bench.assets), "conversations": bench.conversations}
    peers = ["textcat"]
    if bench.medspacy_python:
        peers.append("medspaCy")
        symptoms = bench.folder / "symptoms.json"
        symptoms.write_text(json.dumps(symptom_phrases()), encoding="utf-8")
        os.environ["BENCHMARK_SYMPTOMS"] = str(symptoms)
    yield from _throughput(bench, "sm", peers, inputs)


def md(bench: Bench) -> Iterator[Row]:
    inputs = {
        "excerpts": excerpts(bench.assets)[:MD_EXCERPTS],
        "conversations": bench.conversations[:MD_CONVERSATIONS],
    }
    yield from _throughput(bench, "md", ["sentence-transformers"], inputs)


def _throughput(
    bench: Bench, pipeline: str, peers: list[str], inputs: dict[str, list[Conversation]]
) -> Iterator[Row]:
    tables = [bench.table(kind, talks) for kind, talks in inputs.items()]
    words = [count_words(talks) for talks in inputs.values()]
    runs = {name: bench.system(name, *tables) for name in (pipeline, *peers)}
    rates = {name: list(map(truediv, words, seconds)) for name, (seconds, _) in runs.items()}
    for peer in peers:
        for place, (kind, talks) in enumerate(inputs.items()):
            measure = f"{pipeline}, Python; {len(talks):,} {kind}"
            yield Row(measure, rates[pipeline][place], RATE, peer, rates[peer][place])
    short, long = rates[pipeline]
    yield Row(f"{pipeline}, Python; excerpts", short, RATE, "whole conversations", long)
    # Both sides start a process and load a model here.
    seconds = [bench.analyze(pipeline, table, "--jsonl").seconds for table in tables]
    short, long = map(truediv, words, seconds)
    yield Row(f"{pipeline}, command line; excerpts", short, RATE, "whole conversations", long)
    theirs = words[1] / bench.system(peers[0], tables[1])[1]
    yield Row(f"{pipeline}, command line; conversations", long, RATE, peers[0], theirs)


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
    for pipeline, seconds in zip(("md", "sm"), ours, strict=True):
        measure = f"{pipeline}, command line; one short file"
        yield Row(measure, seconds, "seconds", "`spacy.blank`", blank)


def intents(bench: Bench) -> Iterator[Row]:
    key = "cpu_seconds" if bench.clock == "cpu" else "seconds"
    ours, peer = (found[key] for found in against_bertopic(bench.assets, bench.folder).values())
    yield Row("`intents`, md; BANKING77", ours, "seconds", "BERTopic", peer)


def summary(bench: Bench) -> Iterator[Row]:
    run = bench.run(sys.executable, "-m", "benchmarks.summary", "sm", bench.assets)
    times = {name: found["ms a visit"] for name, found in json.loads(run.output).items()}
    peer = times.pop("sumy LexRank")
    for name, ours in times.items():
        yield Row(f"summary, sm; {name}", ours, "CPU ms a visit", "LexRank", peer)


def medications(bench: Bench) -> Iterator[Row]:
    run = bench.run(sys.executable, "-m", "benchmarks.medications", "sm", "--assets", bench.assets)
    for words in (1_000, count_words(bench.conversations)):
        ours, peer = (
            (found["load_ms"] + found["first_text_ms"]) / 1e3
            + found["microseconds_a_word"] * words / 1e6
            for found in json.loads(run.output).values()
        )
        measure = f"drug mentions; loading and {words:,} words"
        yield Row(measure, ours, "CPU seconds", "drug-named-entity-recognition", peer)
