import sys
from pathlib import Path

import pytest

import talkturn

pytest.importorskip("psutil")

from benchmarks import scaling
from benchmarks.bench import RATE, Bench, Row
from benchmarks.inputs import with_new_words


@pytest.fixture
def conversations(examples_folder):
    return list(talkturn.read(examples_folder / "checkup.txt"))


def test_a_ratio_above_one_is_in_our_favour():
    assert Row("", 3000, RATE, "peer", 1000).cells()[2:] == ["3,000", "peer", "1,000", "3.00"]
    assert Row("", 2, "seconds", "peer", 6).ratio == 3
    assert Row("", 2, "seconds").cells()[3:] == ["", "", ""]


def test_each_conversation_of_the_archive_has_its_own_words(conversations):
    archive = with_new_words(conversations, 100)
    words = [word for talk in archive for turn in talk.turns for word in turn.text.split()[-8:]]
    assert len(set(words)) == 1600


def test_the_processes_job_runs(conversations, tmp_path, monkeypatch):
    monkeypatch.chdir(Path(scaling.__file__).parent.parent)
    bench = Bench(tmp_path, tmp_path, "wall", sys.executable, 0)
    bench.conversations = 2 * conversations
    assert [row.measure for row in scaling.processes(bench)] == [
        "sm, `--jobs 2`; 4 conversations",
        "sm, `n_process=2`; 4 conversations",
    ]
