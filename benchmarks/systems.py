"""One system on one table, in a process of its own: python -m benchmarks.systems NAME TABLE

It prints the seconds of the work alone, after loading and one short conversation. Each system
imports only what it needs, so the whole process is also a fair time for its command line.
"""

import csv
import gc
import json
import os
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import psutil

# A conversation is its turns' speakers and texts. A system gives a result for each, or each turn.
Talk = list[tuple[str, str]]
System = Callable[[list[Talk]], Iterable[Any]]

WARM_UP = [("Doctor", "Are you taking lisinipril 10 mg daily?"), ("Patient", "No, I feel tired.")]


def ours(pipeline: str) -> System:
    import talkturn

    nlp = talkturn.load(pipeline)

    def run(talks: list[Talk]) -> Iterable[Any]:
        turns = ([talkturn.Turn(*turn) for turn in talk] for talk in talks)
        docs = (talkturn.make_doc(nlp, talkturn.Conversation("", each)) for each in turns)
        return nlp.pipe(docs)

    return run


def typed_text(*, processes: int) -> System:
    import talkturn

    nlp = talkturn.load("sm")
    return lambda talks: nlp.pipe(map(as_text, talks), n_process=min(processes, len(talks)))


def on_spark() -> System:
    """One task at a time, from rows to every table."""
    from pyspark.sql import SparkSession

    from talkturn.spark import analyze

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", False).getOrCreate()

    def run(talks: list[Talk]) -> Iterable[Any]:
        rows = [
            (n, *turn, place) for n, talk in enumerate(talks) for place, turn in enumerate(talk)
        ]
        frame = spark.createDataFrame(rows, ["conversation_id", "speaker", "text", "turn"])
        return [table.count() for table in analyze(frame, "sm").values()]

    return run


def textcat() -> System:
    """spaCy's default network, with seven labels. Its speed does not depend on its weights."""
    import spacy

    nlp = spacy.blank("en")
    component: Any = nlp.add_pipe("textcat")
    for label in range(7):
        component.add_label(str(label))
    nlp.initialize()
    return lambda talks: nlp.pipe(_texts(talks))


def sentence_transformers() -> System:
    """It only encodes. It gets every turn at once, so that its batches need next to no padding."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    return lambda talks: model.encode(_texts(talks), batch_size=16)


def medspacy() -> System:
    """Its default sentences, target matcher and ConText, given talkturn's wording of symptoms."""
    import medspacy
    from loguru import logger
    from medspacy.target_matcher import TargetRule

    logger.remove()  # Its sentence splitter would log every token.
    nlp = medspacy.load()
    phrases = json.loads(Path(os.environ["BENCHMARK_SYMPTOMS"]).read_text("utf-8"))
    nlp.get_pipe("medspacy_target_matcher").add([TargetRule(each, "SYMPTOM") for each in phrases])
    return lambda talks: nlp.pipe(_texts(talks))


SYSTEMS: dict[str, Callable[[], System]] = {
    "sm": partial(ours, "sm"),
    "md": partial(ours, "md"),
    "sm, n_process=1": partial(typed_text, processes=1),
    "sm, n_process=2": partial(typed_text, processes=2),
    "sm on Spark": on_spark,
    "textcat": textcat,
    "sentence-transformers": sentence_transformers,
    "medspaCy": medspacy,
}


def read_talks(table: str) -> Iterable[Talk]:
    with open(table, encoding="utf-8", newline="") as file:
        for _, rows in groupby(csv.DictReader(file), itemgetter("conversation_id")):
            yield [(row["speaker"], row["text"]) for row in rows]


def as_text(talk: Talk) -> str:
    return "\n".join(f"{speaker}: {text}" for speaker, text in talk)


def _texts(talks: list[Talk]) -> list[str]:
    return [text for talk in talks for _, text in talk]


def _cpu_time() -> float:
    """Of this process and those under it, such as Spark's."""
    children = psutil.Process().children(recursive=True)
    return time.process_time() + sum(sum(child.cpu_times()[:4]) for child in children)


def main(name: str, *tables: str) -> None:
    system = SYSTEMS[name]()
    list(system([WARM_UP]))
    gc.freeze()  # For every system alike: its imports are not searched for garbage.
    for table in tables:
        talks = list(read_talks(table))
        wall, cpu = time.perf_counter(), _cpu_time()
        for _ in system(talks):
            pass
        print(json.dumps({"wall": time.perf_counter() - wall, "cpu": _cpu_time() - cpu}))


if __name__ == "__main__":
    main(*sys.argv[1:])
