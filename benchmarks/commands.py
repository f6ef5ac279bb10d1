"""The commands that have no peer, each on a small and a large input."""

import csv
import random
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from benchmarks.bench import Bench, Row
from corpus.prepare.messages import banking77
from corpus.sources import annomi
from talkturn import Turn

TRAINING_ROWS = 2_000
SIZES = (10, 300)


def results(bench: Bench) -> Iterator[Row]:
    """`--out` beside `--jsonl` is the cost of the pages and tables."""
    for count in SIZES:
        table = bench.table(f"study-{count}", bench.conversations[:count])
        arms = [[number, "ab"[number % 2], number % 20] for number in range(count)]
        metadata = _save(bench.folder / "arms.csv", ["conversation_id", "arm", "therapist"], arms)
        out = bench.folder / f"results-{count}"
        plain = bench.analyze("sm", table, "--jsonl").seconds
        pages = bench.analyze("sm", table, "--out", out, "--metadata", metadata).seconds
        measure = f"`analyze --out`, sm; {count} conversations"
        yield Row(measure, pages, "seconds", "`--jsonl`", plain)
        compared = bench.talkturn("compare", out, "--by", "arm", "--cluster", "therapist")
        yield Row(f"`compare`; {count} conversations", compared.seconds, "seconds")


def agreement(bench: Bench) -> Iterator[Row]:
    draw, codes = random.Random(0).choice, ["OQ", "CQ", "SR", "CR", "GI", "R+", "R-", "FN"]
    for count in (500, 100_000):
        rows = [[row // 100, draw(codes), draw(codes)] for row in range(count)]
        table = _save(bench.folder / "raters.csv", ["conversation_id", "code", "code_2"], rows)
        seconds = bench.talkturn("agreement", table, "--json").seconds
        yield Row(f"`agreement`; {count:,} rows", seconds, "seconds")


def routing(bench: Bench) -> Iterator[Row]:
    texts = [[message.text] for message in banking77(bench.assets, "dev")]
    known, router = _save(bench.folder / "known.csv", ["text"], texts[::5]), bench.folder / "router"
    bench.talkturn("intents", known, "--pipeline", "sm", "--clusters", 20, "--out", router)
    for count in (100, len(texts)):
        table = _save(bench.folder / "new.csv", ["text"], list(islice(cycle(texts), count)))
        run = bench.talkturn("intents", table, "--pipeline", router / "pipeline", "--jsonl")
        yield Row(f"routing, sm; {count:,} messages", run.seconds, "seconds")


def train(bench: Bench) -> Iterator[Row]:
    def code(turn: Turn) -> str:
        side = "main_therapist_behaviour" if turn.speaker == "therapist" else "client_talk_type"
        return turn.columns[side]

    rows = [
        [record.conversation.id, turn.speaker, turn.text, code(turn)]
        for record in annomi(bench.assets)
        for turn in record.conversation.turns
    ]
    header = ["conversation_id", "speaker", "text", "code"]
    table = _save(bench.folder / "coded.csv", header, rows[:TRAINING_ROWS])
    options = ["--task", "codes", "--label-column", "code", "--pipeline", "sm"]
    run = bench.talkturn("train", table, *options, "--out", bench.folder / "trained")
    yield Row(f"`train`, sm; {TRAINING_ROWS:,} rows", run.cpu_seconds, "CPU seconds")


def _save(path: Path, header: list[str], rows: list[list]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path
