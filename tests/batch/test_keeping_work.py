import json
import os
import shutil
from pathlib import Path

import pytest

from talkturn.cli import main
from talkturn.report.frames import to_frames
from talkturn.report.records import read_records

STORED = Path(__file__).parents[1] / "stored" / "1"


def ids(folder):
    return [record["id"] for record in read_records(folder)]


def test_no_conversation_is_dropped_unasked(analyze, analysed, visits, tmp_path, contents, capsys):
    out, files = tmp_path / "out", sorted(visits.iterdir())
    assert analyze(*files[:3], "--out", out) == 0
    before = contents(out)
    assert analyze(files[0], files[4], "--out", out) == 1
    assert "would drop 2 conversations (v1, v2)" in capsys.readouterr().err
    assert (contents(out), analysed) == (before, ["v0", "v1", "v2"])
    assert analyze(*files, "--out", out) == 0
    assert analyze(files[0], "--out", out, "--overwrite") == 0
    assert ids(out) == ["v0"]


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_text("")])
def test_a_file_that_is_gone_or_broken_keeps_its_results(analyze, visits, tmp_path, capsys, harm):
    analyze(visits, "--out", tmp_path / "out")
    harm(visits / "v2.txt")
    assert analyze(visits, "--out", tmp_path / "out") == 1
    assert "v2" in ids(tmp_path / "out")
    assert ("v2.txt: " in capsys.readouterr().err) == (visits / "v2.txt").exists()


def test_another_study_is_not_taken_for_this_one(analyze, tmp_path):
    for path, answer in (("a/x", "No"), ("a/y", "No"), ("a/z", "No"), ("b/x", "Yes")):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / f"{path}.txt").write_text(f"Doctor: Any pain?\nPatient: {answer}.\n")
    x, y, z, other = sorted(tmp_path.glob("*/*.txt"))
    assert analyze(x, y, "--out", tmp_path / "out") == 0
    assert analyze(other, y, "--out", tmp_path / "out") == 1
    assert analyze(x, z, "--out", tmp_path / "out") == 1
    assert analyze(x, y, other, "--out", tmp_path / "out") == 0
    assert ids(tmp_path / "out") == ["a/x", "y", "b/x"]
    assert "a/x" in (tmp_path / "out/conversations/x.html").read_text(encoding="utf-8")


def test_a_moved_study_goes_on(analyze, analysed, visits, tmp_path, contents):
    study = shutil.copytree(visits, tmp_path / "study/visits").parent
    analyze(study / "visits", "--out", study / "out")
    assert not any(b"study" in data for data in contents(study / "out/.talkturn").values())
    moved = study.rename(tmp_path / "moved")
    (moved / "visits/v1.txt").write_text("Doctor: How many?\nPatient: None.\n")
    analysed.clear()
    assert analyze(moved / "visits", "--out", moved / "out") == 0
    assert analysed == ["v1"]
    assert all("moved" in record["source"] for record in read_records(moved / "out"))
    assert analyze(moved / "visits", "--out", (moved / "out").rename(tmp_path / "alone")) == 0


def test_a_copied_or_edited_page_is_kept(analyze, visits, tmp_path):
    pages = tmp_path / "out/conversations"
    analyze(visits, "--out", pages.parent)
    shutil.copy(pages / "v0.html", pages / "for-supervision.html")
    for name in ("v1", "v2"):
        with (pages / f"{name}.html").open("a") as page:
            page.write("my notes")
    assert analyze(visits / "v1.txt", "--out", pages.parent, "--overwrite") == 0
    kept = {path.stem: path.read_text("utf-8").endswith("my notes") for path in pages.iterdir()}
    assert kept == {"for-supervision": False, "v1": False, "v1.edited-1": True, "v2": True}


@pytest.mark.parametrize("content", ["", "{", "[]", '{"format": 2}', '{"format": 2, "files": 3}'])
def test_a_damaged_manifest(analyze, visits, tmp_path, capsys, content):
    analyze(visits, "--out", tmp_path / "out")
    (tmp_path / "out/.talkturn/manifest.json").write_text(content)
    assert analyze(visits, "--out", tmp_path / "out") == 1
    assert "manifest.json: this list of the folder's results is damaged" in capsys.readouterr().err
    assert analyze(visits, "--out", tmp_path / "out", "--overwrite") == 0
    assert not list(tmp_path.rglob("*.edited-*"))


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_the_results_are_private(analyze, visits, tmp_path):
    analyze(visits, "--out", tmp_path / "out")
    paths = [tmp_path / "out", *(tmp_path / "out").rglob("*")]
    assert {path.stat().st_mode & 0o077 for path in paths} == {0}


def test_a_folder_of_the_first_release_opens_and_goes_on(analyze, visits, tmp_path):
    out = shutil.copytree(STORED / "results", tmp_path / "out", copy_function=shutil.copyfile)
    os.utime(out / "results.jsonl")
    frames = to_frames(out)
    assert (len(frames["turns"]), len(frames["facts"])) == (8, 0)
    shutil.copy(out / "conversations/visit.html", out / "conversations/mine.html")
    assert analyze(visits, "--out", out) == 1
    assert analyze(STORED / "visit.txt", visits, "--out", out) == 0
    assert not list(out.rglob("*.edited-*"))
    assert (out / "conversations/mine.html").exists()
    assert json.loads((out / ".talkturn/manifest.json").read_bytes())["format"] == 2


@pytest.mark.parametrize("lines", [0, 1])
def test_a_roster_that_was_cut_short_drops_nothing(analyze, visits, tmp_path, lines):
    out = tmp_path / "out"
    analyze(visits, "--out", out)
    roster = out / ".talkturn" / "roster"
    roster.write_text("".join(roster.read_text().splitlines(keepends=True)[:lines]))
    assert analyze(visits / "v0.txt", "--out", out) == 1
    assert len(ids(out)) == 5


@pytest.mark.parametrize("command", ["fidelity", "sequences"])
def test_results_are_not_read_as_coded_tables(analyze, visits, tmp_path, capsys, command):
    analyze(visits, "--out", tmp_path / "out")
    assert main([command, str(tmp_path / "out")]) == 1
    assert "these are results" in capsys.readouterr().err
