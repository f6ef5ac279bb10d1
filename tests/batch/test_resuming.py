import errno
import shutil

import pytest

from talkturn.batch.drafts import Drafts
from talkturn.batch.folder import open_folder


def fail_on(monkeypatch, owner, method, call):
    real, calls = getattr(owner, method), []

    def failing(*arguments):
        calls.append(None)
        if len(calls) == call:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(owner, method, failing)


@pytest.mark.parametrize(
    ("owner", "method", "call", "left"),
    [(Drafts, "add", 3, ["v3", "v4"]), (Drafts, "finish", 1, []), (shutil, "move", 7, [])],
)
def test_a_full_disk(
    analyze, analysed, visits, tmp_path, contents, monkeypatch, capsys, owner, method, call, left
):
    analyze(visits, "--out", tmp_path / "clean")
    out = tmp_path / "out"
    fail_on(monkeypatch, owner, method, call)
    assert analyze(visits, "--out", out) == 1
    assert "run the same command again" in capsys.readouterr().err
    assert [path for path in out.glob("[!.]*") if path.is_file()] == []
    with (out / ".talkturn/journal").open("ab") as journal:
        journal.write(b'0123 4567 {"id": "cut sh')
    analysed.clear()
    assert analyze(visits, "--out", out) == 0
    assert analysed == left
    assert contents(out) == contents(tmp_path / "clean")
    assert not any(b"About" in data for data in contents(out / ".talkturn").values())


def test_earlier_results_stand_until_the_new_ones_are_whole(
    analyze, analysed, visits, tmp_path, contents, monkeypatch
):
    out = tmp_path / "out"
    analyze(visits, "--out", out)
    before = contents(out)
    (visits / "v0.txt").write_text("Doctor: Changed.")
    fail_on(monkeypatch, Drafts, "finish", 1)
    assert analyze(visits, "--out", out) == 1
    assert contents(out) == before
    fail_on(monkeypatch, shutil, "move", 30)
    assert analyze(visits, "--out", out) == 1
    assert contents(out) == before
    assert analyze(visits, "--out", out) == 0
    assert analysed == ["v0", "v1", "v2", "v3", "v4", "v0"]
    assert contents(out).keys() == before.keys()


def test_changes_are_noticed(analyze, analysed, visits, tmp_path, contents, plain_pipeline):
    out, pipeline = tmp_path / "out", shutil.copytree(plain_pipeline, tmp_path / "pipeline")

    def again(*options):
        analysed.clear()
        assert analyze(visits, "--out", out, "--pipeline", pipeline, *options) == 0
        return analysed

    assert len(again()) == 5
    assert again() == []
    (visits / "v1.txt").write_text("Doctor: How many?\nPatient: About 9.\n")
    (visits / "v2.txt").rename(visits / "v9.txt")
    results = out / "results.jsonl"
    results.write_bytes(results.read_bytes().replace(b"About 4", b"About 5"))
    assert again() == ["v1", "v4", "v9"]
    (out / "results.edited-1.jsonl").unlink()
    analyze(visits, "--out", tmp_path / "clean")
    assert contents(out) == contents(tmp_path / "clean")
    with (pipeline / "config.cfg").open("a") as config:
        config.write("\n[vars]\nchanged = true\n")
    assert len(again()) == 5
    assert len(again("--role", "Patient=other")) == 5


def test_two_runs_do_not_share_a_folder(analyze, visits, tmp_path, capsys):
    with open_folder(tmp_path / "out", [visits]):
        assert analyze(visits, "--out", tmp_path / "out") == 1
    assert "another run" in capsys.readouterr().err
