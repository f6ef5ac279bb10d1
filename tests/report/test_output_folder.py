import shutil

import pytest

from talkturn import InputError
from talkturn.report.files import atomic_file, write_text
from talkturn.report.output_folder import output_folder

OLD = {"a": "1", "gone/b": "1", "last": "1"}
NEW = {"a": "2", "new/c": "2", "last": "2"}


def publish(path, files):
    with output_folder(path) as folder:
        for name, text in files.items():
            write_text(folder.draft / name, text)
        folder.publish(last="last")


def contents(path):
    files = (p for p in path.rglob("*") if p.is_file() and ".talkturn" not in p.parts)
    return {file.relative_to(path).as_posix(): file.read_text() for file in files}


@pytest.mark.parametrize("step", range(8))
def test_a_failure_is_taken_back_and_a_kill_is_made_good(tmp_path, monkeypatch, step):
    out, killed, moves, move = tmp_path / "out", tmp_path / "killed", [], shutil.move
    publish(out, OLD)

    def failing(source, target):
        moves.append(source)
        if len(moves) == step + 1:
            shutil.copytree(out, killed)
            raise OSError("no")
        move(source, target)

    monkeypatch.setattr(shutil, "move", failing)
    with pytest.raises(OSError, match="no"):
        publish(out, NEW)
    assert contents(out) == OLD
    assert contents(killed) == OLD or "last" not in contents(killed)
    with output_folder(killed):
        assert contents(killed) == NEW


def test_a_run_that_wrote_nothing_leaves_nothing(tmp_path):
    with output_folder(tmp_path / "out"):
        pass
    assert list(tmp_path.iterdir()) == []


def test_one_file_is_locked_private_and_whole(tmp_path):
    path = tmp_path / "a.csv"
    with atomic_file(path) as file:
        file.write("first")
        with pytest.raises(InputError, match="another run"):
            write_text(path, "second")
        assert not path.exists()
    with pytest.raises(InputError, match="--overwrite"):
        write_text(path, "third", overwrite=False)
    assert (contents(tmp_path), path.stat().st_mode & 0o077) == ({"a.csv": "first"}, 0)
