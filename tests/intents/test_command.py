import csv
import errno
import json
import shutil

import pytest

from talkturn import InputError
from talkturn.cli import intents, main
from talkturn.intents.component import IntentClusterer
from talkturn.intents.tables import read_messages
from talkturn.report.output_folder import output_folder


@pytest.fixture
def run(capsys, monkeypatch, clusterer):
    """The exit status, what was printed, and the errors. "sm" is loaded once for all tests."""
    load = intents.load_clusterer

    def load_unfitted(name):
        clusterer.model = None
        return clusterer if name == "sm" else load(name)

    monkeypatch.setattr(intents, "load_clusterer", load_unfitted)

    def run_(*arguments):
        status = main(["intents", "--pipeline", "sm", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run_


def records(printed):
    return [json.loads(line) for line in printed.splitlines()]


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_jsonl_has_an_object_for_every_row_in_order(run, export):
    status, printed, _ = run(export, "--clusters", 9, "--jsonl")
    found = records(printed)
    assert status == 0
    assert [record["text"] for record in found] == [row["text"] for row in rows(export)]
    assert {record["cluster"] for record in found} == {*range(9), None}
    assert sorted(r["removed"] for r in found if r["cluster"] is None) == ["automatic"] * 4 + [
        "empty"
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'text\nrefill\n""\n\nvisit\n'),
        ("a.csv", "Export of May\nid;Message\n1;refill\n2;\n;\n3;visit\n"),
        ("a.jsonl", '{"text": "refill"}\n{"text": null}\n{"text": "visit"}\n'),
    ],
)
def test_an_empty_message_keeps_its_place(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert [message.text for message in read_messages(tmp_path / name)] == ["refill", "", "visit"]


def test_a_column_of_names_is_not_taken_for_roles(tmp_path):
    (table := tmp_path / "a.csv").write_text("sender,text\nAda,hi\nDr Lee,yes\nBo,no\n")
    assert {message.role for message in read_messages(table)} == {None}
    with pytest.raises(InputError, match="holds no role"):
        read_messages(table, role_column="text")


def test_discover_rename_and_route(run, export, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    assert run(export, "--clusters", "patient=6,provider=3", "--out", first)[0] == 0
    assert [r["message_id"] for r in rows(first / "assignments.csv")] == [
        r["message_id"] for r in rows(export)
    ]
    assert "DIN" in [row["feature"] for row in rows(first / "sublanguage.csv")]
    clusters = rows(first / "clusters.csv")
    for row in clusters:
        row["name"] = "desk" if "appointment" in row["name"] or "refill" in row["name"] else ""
    with (names := tmp_path / "names.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([clusters[0], *(row.values() for row in clusters[::-1])])
    assert run(export, "--names", names, "--out", second)[0] == 0

    (new := tmp_path / "new.csv").write_text("text\nI need a Lipitor refill\nmove my appointment\n")
    routing = (new, "--pipeline", second / "pipeline")
    printed = run(*routing, "--jsonl", "--out", second)[1]
    assert [record["intent"] for record in records(printed)] == ["desk", "desk"]
    assert [row["intent"] for row in rows(second / "routed.csv")] == ["desk", "desk"]
    assert "--clusters needs sm or md" in run(*routing, "--clusters", 2)[2]
    status, _, error = run(export, "--names", names, "--no-mask", "--out", tmp_path / "third")
    assert (status, (tmp_path / "third").exists()) == (1, False)
    assert "other clusters" in error


def test_nothing_is_overwritten_unasked_and_never_the_input(run, export, tmp_path):
    (tmp_path / "clusters.csv").write_text("my names")
    assert "--overwrite" in run(export, "--out", tmp_path)[2]
    table = shutil.copy(export, tmp_path / "assignments.csv")
    assert "replace the input" in run(table, "--out", tmp_path, "--overwrite")[2]
    assert (tmp_path / "clusters.csv").read_text() == "my names"
    assert run(export, "--out", tmp_path, "--overwrite")[0] == 0
    assert rows(tmp_path / "clusters.csv")
    assert (tmp_path / "clusters.edited-1.csv").read_text() == "my names"


def test_a_full_disk_leaves_the_working_router(run, export, tmp_path, monkeypatch):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    def fill(self, path, **options):
        path.mkdir()
        raise OSError(errno.ENOSPC, "No space left on device")

    assert run(export, "--out", tmp_path, "--clusters", 4)[0] == 0
    before = contents()
    assert {path.stat().st_mode & 0o077 for path in before} == {0}
    monkeypatch.setattr(IntentClusterer, "to_disk", fill)
    status, _, error = run(export, "--out", tmp_path, "--overwrite")
    assert (status, "Make room" in error) == (1, True)
    assert contents() == before


def test_two_runs_do_not_share_a_folder(run, export, tmp_path):
    with output_folder(tmp_path):
        assert "another run" in run(export, "--out", tmp_path)[2]


def test_the_papers_method_prints_majority_scores(run, export):
    options = ("--method", "lda", "--clusters", "patient=4,provider=4", "--label-column", "label")
    printed = run(export, *options)[1]
    assert "majority intent (patient)" in printed
    assert "Left out as automatic: 4 messages" in printed


def test_the_apps_wording_can_be_set(run, export):
    printed = run(export, "--jsonl", "--keep-automatic", "--automatic", "ok thanks$")[1]
    assert [r["text"] for r in records(printed) if r["removed"]] == ["Ok thanks"] * 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [("id,note\n1,secret\n", "--text-column"), ("text\n", "no messages"), ("", "empty")],
)
def test_a_bad_table_gets_a_clear_message(run, tmp_path, content, cause):
    (table := tmp_path / "a.csv").write_text(content)
    status, printed, error = run(table)
    assert (status, printed) == (1, "")
    assert cause in error
    assert "secret" not in error


def test_duplicates_say_that_there_is_one_cluster(run, tmp_path):
    (table := tmp_path / "a.csv").write_text("text\n" + "Thanks\n" * 12)
    status, _, error = run(table, "--clusters", 3, "--out", tmp_path / "out")
    assert status == 0
    assert "1 cluster only" in error


def test_progress_goes_to_standard_error(run, export, monkeypatch):
    monkeypatch.setattr("talkturn.batch.progress.SECONDS_BETWEEN_LINES", 0)
    _, printed, error = run(export, "--jsonl")
    assert "Encoding patient messages: " in error
    assert len(records(printed)) == len(rows(export))


def test_labels_that_differ_in_case_are_one_and_the_text_is_no_label(tmp_path):
    (table := tmp_path / "a.csv").write_text("text,intent\na,Refill\nb,refill\nc,\nd,refill\n")
    labels = [message.label for message in read_messages(table, label_column="Intent")]
    assert labels == ["refill", "refill", None, "refill"]
    with pytest.raises(InputError, match="column of its own"):
        read_messages(table, label_column="text")


def test_a_column_of_replies_is_no_column_of_intents(tmp_path):
    (table := tmp_path / "a.csv").write_text("text,reply\na,It is sent.\nb,Come at ten.\nc,\n")
    with pytest.raises(InputError, match="free text"):
        read_messages(table, label_column="reply")


def test_a_note_among_the_labels_is_no_label(tmp_path, caplog):
    labels = ["refill"] * 5 + ["Ada Okoro 555-0142", "Unknown"]
    (table := tmp_path / "a.csv").write_text("text,label\n" + "".join(f"a,{x}\n" for x in labels))
    assert [m.label for m in read_messages(table, label_column="label")][4:] == [
        "refill",
        None,
        None,
    ]
    assert "line 7" in caplog.text
    assert "Okoro" not in caplog.text


@pytest.mark.parametrize("name", ["Okoro", "Ada Okoro", "ada okoro", "OKORO, A"])
def test_a_name_that_stands_once_among_the_labels_is_no_label(tmp_path, name):
    labels = ["Titration", "titration", "Side effect", "rx_query", name]
    (table := tmp_path / "a.csv").write_text("text,label\n" + "".join(f'a,"{x}"\n' for x in labels))
    found = [message.label for message in read_messages(table, label_column="label")]
    assert found == ["titration", "titration", "Side effect", "rx_query", None]
