import argparse
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talkturn import Conversation, InputError, TalkturnError
from talkturn.cli.reading import add_reading_arguments, reading_options
from talkturn.readers import limits, read, read_all

CASES = Path(__file__).parent / "cases"
VISIT = "Okoro, Ada: Any pain?\nSam: No."


def test_a_bad_file_stops_nothing_and_system_files_are_passed_over(write, tmp_path):
    for name in ("a.txt", "z.txt", "._a.txt", "~$a.docx", ".git/x.txt", "out/x.txt", "a.wav"):
        write(name, VISIT)
    for name in ("b.docx", "c.json", "d.pdf"):
        write(name, "{\nsecret")
    first, *errors, last = read_all([tmp_path, tmp_path / "a.txt"], skip=[tmp_path / "out"])
    assert (first.id, last.id) == ("a", "z")
    assert [(Path(error.source).name, error.line) for error in errors] == [
        ("b.docx", None),
        ("c.json", 2),
        ("d.pdf", None),
    ]
    assert "secret" not in str(errors)


def test_missing_input_is_an_error(tmp_path, refusal):
    assert "no such file" in refusal(tmp_path / "a.txt").cause
    assert "folder is empty" in refusal(tmp_path).cause


def test_conversations_of_one_name_stay_apart(write, tmp_path):
    paths = [write(name, VISIT) for name in ("a/visit.txt", "b/visit.txt")]
    for source in (tmp_path, paths, [path.parent for path in paths]):
        assert [talk.id for talk in read(source)] == ["a/visit", "b/visit"]
    for name in ("a/visit.csv", "b/more.csv"):
        write(name, "conversation_id,text\n1,Hello")
    assert [talk.id for talk in read(tmp_path)] == ["1", "a/visit.txt", "b/more/1", "b/visit"]


def test_a_link_back_up_is_read_once(write, tmp_path):
    (write("a/visit.txt", VISIT).parent / "up").symlink_to(tmp_path)
    assert [talk.id for talk in read(tmp_path)] == ["a/visit"]


def test_options_set_roles(write, caplog):
    parser = argparse.ArgumentParser()
    add_reading_arguments(parser)
    arguments = parser.parse_args(["--role", "okoro, ada=doctor,Sam=other", "--role", "Al=patient"])
    path = write("a.txt", VISIT)
    [talk] = read(path, **reading_options(arguments))
    assert [turn.role for turn in talk.turns] == ["clinician", "other"]
    assert "'Al'" in caplog.text
    with pytest.raises(TalkturnError, match="not a role"):
        list(read(path, roles={"Sam": "boss"}))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("turn.txt", "word " * 200_001),
        ("cell.csv", "text,speaker\n" + "word " * 200_001 + ",P"),
        ("cell.tsv", "text\tspeaker\n" + "word " * 200_001 + "\tP"),
        ("word.txt", "P: " + "!" * 2_501),
        ("deep.json", "[" * 101 + "]" * 101),
        ("deeper.jsonl", '{"a":' * 100_000),
        ("deep.eaf", "<a>" * 300 + "</a>" * 300),
    ],
    ids=lambda value: value[:12],
)
def test_a_refusal_names_the_limit(name, content, write, refusal):
    assert "limit of" in refusal(write(name, content)).cause


@pytest.mark.parametrize("limit", ["FILE_BYTES", "CONVERSATION_CHARACTERS", "CONVERSATION_TURNS"])
def test_other_limits(limit, write, refusal, monkeypatch):
    monkeypatch.setattr(limits, limit, 1)
    assert "limit of" in refusal(write("a.txt", VISIT)).cause


@pytest.mark.parametrize("kind", ["docx", "xlsx"])
def test_an_archive_is_refused_before_it_is_unpacked(kind, write, refusal, monkeypatch):
    monkeypatch.setattr(limits, f"UNPACKED_{kind.upper()}_BYTES", limits.MEGABYTE)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("large.xml", " " * 2 * limits.MEGABYTE)
    assert "limit of 1 MB" in refusal(write(f"a.{kind}", data.getvalue())).cause


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    sample=st.sampled_from(sorted(path for path in CASES.iterdir() if path.suffix)),
    place=st.floats(0, 1),
    length=st.integers(0, 60),
    patch=st.sampled_from([b"", b"\n", b'"', b":", b"null", b"[]", b"\xff", b"9" * 30, b"-->"]),
)
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, sample, place, length, patch):
    data = sample.read_bytes()
    first = int(place * len(data))
    path = tmp_path_factory.getbasetemp() / sample.name
    path.write_bytes(data[:first] + patch + data[first + length :])
    results = list(read_all(path))
    assert results
    assert all(
        isinstance(r, InputError) or (isinstance(r, Conversation) and r.turns) for r in results
    )


def test_plain_files_need_no_heavy_library():
    script = (
        "import sys; from talkturn.readers import read; list(read(sys.argv[1:]));"
        "print(sorted({'pandas', 'openpyxl', 'docx', 'scipy'} & set(sys.modules)))"
    )
    files = [CASES / "wrapped.txt", CASES / "semicolons.csv"]
    assert subprocess.check_output([sys.executable, "-c", script, *files], text=True) == "[]\n"
