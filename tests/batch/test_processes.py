import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from talkturn import TalkturnError
from talkturn.batch import analyzer, workers
from talkturn.cli import main
from talkturn.readers import read

EXAMPLES = Path(__file__).parents[2] / "examples"
SPAWN = (
    "import multiprocessing, sys; multiprocessing.set_start_method('spawn'); "
    "from talkturn.cli import main; sys.exit(main())"
)


def start(*arguments):
    command = [sys.executable, "-c", SPAWN, "analyze", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE)


def test_a_killed_parallel_run_ends_as_one_process_does(tmp_path, contents, analysed):
    visits, out = tmp_path / "visits", tmp_path / "out"
    visits.mkdir()
    for number in range(10):
        for name in ("checkup", "counselling"):
            (visits / f"{number}-{name}.txt").write_bytes((EXAMPLES / f"{name}.txt").read_bytes())
    # Nobody reads what it prints, so the run blocks part of the way through.
    run = start(visits, "--pipeline", "sm", "--out", out, "--jobs", 2, "--jsonl")
    for _ in range(5):
        assert run.stdout.readline()
    run.kill()
    run.communicate(timeout=60)  # This returns only once the workers have ended too.
    assert contents(out) == {}
    assert main(["analyze", str(visits), "--pipeline", "sm", "--out", str(out)]) == 0
    assert 0 < len(analysed) <= 15
    main(["analyze", str(visits), "--pipeline", "sm", "--out", str(tmp_path / "clean")])
    assert contents(out) == contents(tmp_path / "clean")


def slow_first(numbers):
    time.sleep(0.2 * (0 in numbers))
    return [(number, os.environ["TALKTURN_THREADS"]) for number in numbers]


def die(numbers):
    os._exit(1)


def test_workers_keep_order_share_the_threads_and_read_little_ahead(monkeypatch):
    monkeypatch.setenv("TALKTURN_THREADS", "4")
    tasks = iter(range(100))
    results = workers.map_in_order(slow_first, tasks, jobs=2, weight=lambda _: workers.CHUNK_WEIGHT)
    assert [next(results) for _ in range(3)] == [(0, "2"), (1, "2"), (2, "2")]
    assert next(tasks) < 20
    results.close()


def test_a_dead_worker_is_reported():
    with pytest.raises(TalkturnError, match="worker"):
        list(workers.map_in_order(die, [1], jobs=2, weight=int))


def test_batching_and_forgetting_words_change_no_result(monkeypatch):
    conversations = list(read([EXAMPLES / "checkup.txt", EXAMPLES / "counselling.txt"])) * 2
    expected = analyzer.Analyzer("sm")(conversations)
    monkeypatch.setattr(analyzer, "KEPT_WORDS", -1)
    forgetful = analyzer.Analyzer("sm")
    assert [forgetful([each])[0] for each in conversations] == expected
    assert "Lindqvist" not in forgetful.nlp.vocab.strings
