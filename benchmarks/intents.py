"""Intent discovery beside BERTopic, and at scale: python -m benchmarks.intents JOB"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import srsly

from corpus.prepare.messages import banking77, clinic_messages, medication_questions
from talkturn.intents.scores import clustering_accuracy

# BERTopic gets our int8 MiniLM, which is faster than its own, with k-means and the true K.
BERTOPIC = """
import json, sys
from bertopic import BERTopic
from sklearn.cluster import KMeans
from umap import UMAP
from talkturn.features.encoder import Encoder
from talkturn.features.encoder_files import MINILM
texts = [json.loads(line)["text"] for line in open(sys.argv[1])]
umap = UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=0)
kmeans = KMeans(int(sys.argv[2]), n_init=10, random_state=0)
model = BERTopic(language=None, umap_model=umap, hdbscan_model=kmeans)
for topic in model.fit_transform(texts, Encoder(MINILM).encode(texts))[0]:
    print(json.dumps({"cluster": int(topic)}))
"""
TALKTURN = [sys.executable, "-m", "talkturn", "intents"]


def measure(command: list[Any]) -> tuple[list[int | None], dict[str, float]]:
    """The clusters that a fresh process prints, and what it costs. Nothing is cached for it."""
    settings = {k: v for k, v in os.environ.items() if k != "TALKTURN_ENCODING_CACHE"}
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, env=settings) as process:
        clusters = [json.loads(line)["cluster"] for line in process.stdout or ()]
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"The measured command failed with status {status}.")
    return clusters, {
        "seconds": round(time.perf_counter() - start, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_mb": round(usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)),
    }


def against_bertopic(
    assets: Path, folder: Path, *, pipeline: str = "md", peer: bool = True
) -> dict[str, Any]:
    messages, table = banking77(assets, "test"), folder / "queries.jsonl"
    srsly.write_jsonl(table, ({"text": message.text} for message in messages))
    intents = [message.intent for message in messages]
    count = len(set(intents))
    ours = [*TALKTURN, table, "--clusters", count, "--pipeline", pipeline, "--jsonl"]
    commands = {"talkturn": ours, "bertopic": [sys.executable, "-c", BERTOPIC, table, count]}
    scores = {}
    for name in commands if peer else ["talkturn"]:
        clusters, cost = measure(commands[name])
        scores[name] = {"accuracy": round(clustering_accuracy(clusters, intents), 3), **cost}
    return scores


def at_scale(
    assets: Path, folder: Path, *, pipeline: str = "sm", count: int = 100_000
) -> dict[str, Any]:
    """Each message joins two at random, so that nearly all differ. The page is written too."""
    pool = [*banking77(assets, "dev"), *medication_questions("dev"), *clinic_messages()]
    draw, table = random.Random(0).choice, folder / "messages.jsonl"
    rows = (
        {"text": f"{draw(pool).text} {draw(pool).text}", "role": draw(["patient", "provider"])}
        for _ in range(count)
    )
    srsly.write_jsonl(table, rows)
    command = [*TALKTURN, table, "--pipeline", pipeline, "--jsonl", "--out", folder / "out"]
    clusters, cost = measure(command)
    return {"messages": len(clusters), "clusters": len(set(clusters)), **cost}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["bertopic", "speed", "scale"])
    parser.add_argument("--assets", type=Path, default=Path("assets"))
    parser.add_argument("--pipeline", default="md")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        where = options.assets, Path(folder)
        if options.job == "scale":
            figures = at_scale(*where, pipeline=options.pipeline)
        else:
            peer = options.job == "bertopic"
            figures = against_bertopic(*where, pipeline=options.pipeline, peer=peer)
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
