import sys
from pathlib import Path

import pytest

import talkturn

pytest.importorskip("psutil")

from benchmarks import scaling
from benchmarks.bench import Bench, Row
from benchmarks.inputs import with_new_words


@pytest.fixture
def conversations(examples_folder):
    return list(talkturn.read(examples_folder / "checkup.txt"))


def test_a_row_says_whether_its_target_is_met():
    def verdict(ratio, **target):
        return Row("", "", "", ratio, **target).cells()[-1]

    assert [verdict(2, least=2), verdict(1.99, least=2)] == ["≥ 2: met", "≥ 2: missed"]
    assert [verdict(1.6, most=1.6), verdict(1.61, most=1.6)] == ["≤ 1.6: met", "≤ 1.6: missed"]
    assert verdict(5) == ""


def test_each_conversation_of_the_archive_has_its_own_words(conversations):
    archive = with_new_words(conversations, 100)
    words = [word for talk in archive for turn in talk.turns for word in turn.text.split()[-8:]]
    assert len(set(words)) == 1600


def test_the_processes_job_runs(conversations, tmp_path, monkeypatch):
    monkeypatch.chdir(Path(scaling.__file__).parent.parent)
    bench = Bench(tmp_path, tmp_path, "wall", sys.executable, 0)
    bench.conversations = 2 * conversations
    assert [row.measure for row in scaling.processes(bench)] == [
        "sm; --jobs 2; 4 conversations",
        "sm; n_process=2; 2 conversations",
    ]
