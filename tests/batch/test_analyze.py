import csv
import json
from pathlib import Path

import pytest

from talkturn import TalkturnError
from talkturn.batch import analyzer
from talkturn.cli import main
from talkturn.report.records import read_records
from talkturn.report.tables import TABLES
from talkturn.transcript import Conversation, Turn

EXAMPLES = Path(__file__).parents[2] / "examples"


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_jsonl_is_in_input_order_and_equals_the_saved_results(analyze, visits, tmp_path, capsys):
    assert analyze(visits / "v3.txt", visits / "v1.txt", "--jsonl", "--out", tmp_path / "out") == 0
    printed = capsys.readouterr().out
    assert [json.loads(line)["id"] for line in printed.splitlines()] == ["v3", "v1"]
    assert (tmp_path / "out/results.jsonl").read_text() == printed


def test_one_bad_file_stops_nothing(analyze, visits, tmp_path, capsys):
    (visits / "v2.json").write_text('{"segments":\n[oops')
    assert analyze(visits, "--out", tmp_path / "out") == 1
    assert "v2.json, line 2" in capsys.readouterr().err
    assert len(table(tmp_path / "out/conversations.csv")) == 5
    (failure,) = table(tmp_path / "out/failures.csv")
    assert (failure["source"], failure["line"]) == (str(visits / "v2.json"), "2")
    assert "v2.json" in (tmp_path / "out/index.html").read_text(encoding="utf-8")


def test_the_dictionary_describes_every_column(analyze, visits, tmp_path):
    (visits / "w.csv").write_text('speaker,text,site,topic\nDoctor,=1+1,"a;=b",Mine\n')
    out = tmp_path / "out"
    analyze(visits, "--out", out)
    first, *_, last = table(out / "turns.csv")
    assert (first["site"], last["site"]) == ("", "a;'=b")
    assert (last["text"], last["topic"], last["input_topic"]) == ("'=1+1", "", "Mine")
    described = table(out / "data_dictionary.csv")
    for path in set(out.glob("*.csv")) - {out / "data_dictionary.csv"}:
        header = path.read_text(encoding="utf-8-sig").splitlines()[0].split(",")
        assert header == [row["column"] for row in described if row["table"] == path.name]


def test_ids_cannot_leave_the_folder(analyze, tmp_path, contents):
    rows = "".join(f"{name},Doctor,Hello.\n" for name in ("../../x", "A", "a", "index"))
    (tmp_path / "turns.csv").write_text(f"conversation_id,speaker,text\n{rows}")
    assert analyze(tmp_path / "turns.csv", "--out", tmp_path / "out") == 0
    pages = [name.lower() for name in contents(tmp_path) if name.endswith(".html")]
    assert len({name for name in pages if name.startswith("out/conversations/")}) == 4
    assert len(pages) == 5


@pytest.mark.parametrize("place", ["results", "."])
def test_results_among_the_input_are_not_read_as_input(analyze, visits, contents, capsys, place):
    assert analyze(visits, "--out", visits / place) == 0
    before = contents(visits)
    assert analyze(visits, "--out", visits / place) == 0
    assert contents(visits) == before
    assert analyze(visits, "--jsonl") == 0
    assert len(capsys.readouterr().out.splitlines()) == 5


def test_nothing_is_overwritten_unasked(analyze, visits, tmp_path, contents):
    out, mine = tmp_path / "out", tmp_path / "mine"
    mine.mkdir()
    (mine / "turns.csv").write_text("speaker,text\nDoctor,Hello.\n")
    analyze(visits, "--out", out)
    before = contents(tmp_path)
    assert analyze(visits / "v1.txt", "--out", out) == 1
    assert analyze(visits / "typo.txt", "--out", out, "--overwrite") == 1
    assert analyze(visits, "--out", mine) == 1
    assert analyze(mine / "turns.csv", "--out", mine, "--overwrite") == 1
    assert analyze(mine, "--out", mine, "--overwrite") == 1
    assert contents(tmp_path) == before
    assert analyze(visits / "v1.txt", "--out", out, "--overwrite") == 0
    assert [path.name for path in (out / "conversations").iterdir()] == ["v1.html"]


def test_an_edited_table_is_kept(analyze, visits, tmp_path, contents):
    out = tmp_path / "out"
    analyze(visits, "--out", out)
    (out / "conversations/notes.html").write_text("mine")
    before = contents(out)
    (out / "turns.csv").write_text("my codes")
    assert analyze(visits, "--out", out) == 0
    assert contents(out) == before | {"turns.edited-1.csv": b"my codes"}


def test_pages_can_be_left_out(analyze, visits, tmp_path, contents):
    analyze(visits, "--out", tmp_path / "all")
    analyze(visits, "--out", tmp_path / "few", "--no-pages")
    every, few = contents(tmp_path / "all"), contents(tmp_path / "few")
    assert b"conversations/" not in few.pop("index.html")
    assert few == {name: data for name, data in every.items() if not name.endswith(".html")}


def test_a_summary_length_needs_a_summarizer(analyze, visits, capsys):
    assert analyze(visits, "--summary-words", 50) == 1
    assert "makes no summary" in capsys.readouterr().err


def test_a_fault_is_put_down_to_the_conversation_or_the_pipeline(plain_pipeline, monkeypatch):
    run, secret = analyzer.Analyzer(plain_pipeline), Conversation("x", [Turn("P", "Secret")])

    def fail_on_secret(doc):
        return {}[doc.text] if "Secret" in doc.text else {}

    monkeypatch.setattr(analyzer, "to_record", fail_on_secret)
    first, failure, last = run([analyzer.PROBE, secret, analyzer.PROBE])
    assert first == last == {}
    assert str(failure) == "x: the conversation 'x' could not be analysed (KeyError)"

    def fail(doc):
        raise TalkturnError("no encoder")

    monkeypatch.setattr(analyzer, "to_record", fail)
    with pytest.raises(TalkturnError, match="no encoder"):
        run([secret])


def test_the_bundled_pipeline_fills_every_table(tmp_path, capsys):
    arguments = [str(EXAMPLES / name) for name in ("checkup.txt", "counselling.txt")]
    arguments += ["--pipeline", "sm", "--summary-words", "80"]
    assert main(["analyze", *arguments, "--out", str(tmp_path)]) == 0
    records = list(read_records(tmp_path))
    for record in records:
        assert 0 < sum(len(line["text"].split()) for line in record["summary"]) <= 80
    assert records[1]["mi"]["grades"]["reflection_to_question"]
    for declared in TABLES:
        rows = [row for record in records for row in declared.rows(record)]
        assert len(table(tmp_path / f"{declared.name}.csv")) == len(rows)
        for column, values in zip(declared.columns, zip(*rows, strict=True), strict=False):
            assert set(map(type, values)) <= {column.type, type(None)}, column.name
    assert main(["analyze", *arguments]) == 0
    assert "lisinopril" in capsys.readouterr().out.partition("\nMedications\n")[2]
