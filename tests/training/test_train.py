import csv
import json
import zipfile
from pathlib import Path

import pytest
import spacy

import talkturn
from talkturn.cli import main
from talkturn.training import training
from talkturn.training.labels import clean_labels, read_merges
from talkturn.transcript import get_column


@pytest.fixture(scope="module")
def write_table(toy_conversation):
    def write(path, *, conversations=6, column="code"):
        """A partly coded table with untidy labels, one of them seen once."""
        rows = [["Coded visits"], ["conversation_id", "speaker", "text", "Label"]]
        for seed in range(conversations):
            conversation, labels = toy_conversation(seed, opening="Zyxwarden, ")
            for n, (turn, label) in enumerate(zip(conversation.turns, labels[column], strict=True)):
                typed = {3: "", 4: f" MY {label.upper()} ", 5: f"my{label}"}.get(n, f"my {label}")
                rows.append([seed, turn.speaker, turn.text, typed])
        rows[-1][-1] = "rare"
        with path.open("w", newline="") as file:
            csv.writer(file, delimiter=";").writerows(rows)
        return path

    return write


def train(table, out, *more, task="codes"):
    arguments = [table, "--task", task, "--label-column", "label", "--out", out, *more]
    return main(["train", "--pipeline", "sm", *map(str, arguments)])


@pytest.fixture(scope="module")
def trained(write_table, tmp_path_factory):
    folder = tmp_path_factory.mktemp("custom")
    assert train(write_table(folder / "coded.csv"), folder / "mine") == 0
    return folder / "mine"


def test_the_pipeline_gives_the_users_codes_with_the_rest_in_place(trained):
    nlp = spacy.load(trained)
    doc = nlp("Doctor: How much beer?\nPatient: I will drink less.")
    assert get_column(doc, "code") == ["my question", "my change"]
    assert get_column(doc, "subcode") == [None, None]
    assert get_column(doc, "topic") == ["Alcohol", "Alcohol"]
    assert nlp.pipe_names == talkturn.load("sm").pipe_names


def test_scores_are_held_out_and_no_speech_is_saved(trained):
    scores = json.loads((trained / "scores.json").read_text())
    assert len(scores["per_type"]) == 5 and scores["acc"] > 0.9
    assert scores["per_type"]["rare"]["r"] == 0
    files = [path for path in trained.rglob("*") if path.is_file()]
    assert not any(b"zyxwarden" in path.read_bytes().lower() for path in files)


def test_topics_from_one_conversation_and_nothing_overwritten_unasked(
    write_table, tmp_path, capsys
):
    table, out = write_table(tmp_path / "t.csv", conversations=1, column="topic"), tmp_path / "out"
    assert train(table, out, task="topics") == 0
    assert "consecutive turns" in capsys.readouterr().out
    assert "my Sleep" in spacy.load(out).get_pipe("talkturn_topic_tagger").labels
    (out / "notes.txt").write_text("mine")
    assert train(table, out) == 1 and "--overwrite" in capsys.readouterr().err
    assert train(table, tmp_path, "--overwrite") == 1 and table.exists()
    assert train(table, out, "--overwrite") == 0
    assert (out / "notes.txt").read_text() == "mine"


def test_a_column_with_one_label_is_refused(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("speaker,text,label\nD,Hi,x\nP,Hello,X\nD,Well,n/a\n")
    assert train(tmp_path / "t.csv", tmp_path / "out") == 1
    assert "t.csv: the column 'label' has 1 different" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ([f"I told Zyxwarden {n} times." for n in range(12)], "free text"),
        ([f"zyxwarden {n}" for n in range(12)], "seldom repeated"),
        ([*"ab" * 6, "She said so to Zyxwarden."], "turn 12"),
        ([*"ab" * 6, "Zyxwarden 555-0142"], "turn 12"),
        (["Diet", "Sleep", "Tests"], "labels only 3 turns"),
    ],
)
def test_speech_is_never_taken_for_labels(labels, cause, tmp_path, capsys):
    rows = "".join(f"Doctor,Hello,{label}\n" for label in labels)
    (tmp_path / "t.csv").write_text(f"speaker,text,label\n{rows}")
    assert train(tmp_path / "t.csv", tmp_path / "out") == 1
    said = "".join(capsys.readouterr())
    assert cause in said and "zyxwarden" not in said.lower()
    assert not (tmp_path / "out").exists()


def test_a_table_of_utterances_teaches_cutting_and_coding_whole_turns(toy_conversation, tmp_path):
    rows = [["conversation_id", "speaker", "text", "label"]]
    for seed in range(6):
        conversation, labels = toy_conversation(seed)
        for turn, code in zip(conversation.turns, labels["code"], strict=True):
            rows += [
                [seed, turn.speaker, "The weather was cold.", "chat"],
                [seed, turn.speaker, turn.text, code.upper()],
            ]
    rows[1][-1] = "Ann Zyxwarden"
    with (tmp_path / "t.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    assert train(tmp_path / "t.csv", tmp_path / "out") == 0
    doc = spacy.load(tmp_path / "out")(
        "Doctor: The weather was cold. How much beer?\nPatient: I will drink less."
    )
    assert [span.label_ for span in doc.spans["utterances"]] == ["chat", "QUESTION", "CHANGE"]
    assert get_column(doc, "code")[1] == "CHANGE"
    by_role = json.loads((tmp_path / "out" / "scores.json").read_text())["by_role"]
    assert by_role["patient"]["kappa"] > 0.9 and by_role["patient"]["baseline"]["kappa"] == 0
    assert not any(
        b"Zyxwarden" in path.read_bytes() for path in tmp_path.glob("out/**/*.*") if path.is_file()
    )


def test_it_starts_from_what_the_bundled_coder_knows():
    """In the table, a question mark alone would tell the labels apart."""
    said = {
        "ask": [
            "What brings you here?",
            "How does that feel?",
            "Why is that?",
            "Where do we go next?",
        ],
        "tell": [
            "Alcohol raises blood pressure.",
            "The tablets take a week to work.",
            "This test measures sugar.",
            "Patches release nicotine slowly.",
        ],
    }
    turns = [
        talkturn.Turn("Doctor", text, columns={"label": label})
        for pair in zip(*said.values(), strict=True)
        for label, text in zip(said, pair, strict=True)
    ]
    talks = [talkturn.Conversation(str(n), turns[n:] + turns[:n]) for n in range(3)]
    nlp = training.train(
        talks, task="codes", label_columns=["label"], pipeline="sm", by_utterance=False
    ).nlp
    doc = nlp(
        "Doctor: tell me about your family\nPatient: Fine.\nDoctor: "
        "exercise lowers cholesterol in most people"
    )
    assert get_column(doc, "code") == ["ask", None, "tell"]


def test_a_pipeline_of_format_1_can_be_trained_further(write_table, tmp_path):
    stored = Path(__file__).parents[1] / "stored" / "1" / "trained"
    table = write_table(tmp_path / "t.csv", conversations=3)
    assert train(table, tmp_path / "out", "--pipeline", stored) == 0
    assert get_column(spacy.load(tmp_path / "out")("Doctor: How much beer?"), "code") == [
        "my question"
    ]


def test_merging_and_a_column_for_each_role(tmp_path):
    (tmp_path / "map.csv").write_text("From;To\nCHT+1;change\ncht +2;change\nnoise;\n")
    cells = [("cht+1", ""), ("n/a", "CHT+2"), ("Noise", ""), ("", "kept"), ("", "")]
    turns = [talkturn.Turn("D", "", columns={"a": a, "b": b}) for a, b in cells]
    merges = read_merges(tmp_path / "map.csv")
    labels = clean_labels([talkturn.Conversation("1", turns)], ["a", "b"], merges)
    assert labels == [["change", "change", None, "kept", None]]


def test_a_map_that_contradicts_itself_is_refused(tmp_path):
    (tmp_path / "map.csv").write_text("from,to\na,x\nA,y\n")
    with pytest.raises(talkturn.InputError, match="line 3"):
        read_merges(tmp_path / "map.csv")


def test_the_wheel_loads_and_holds_the_pipeline_alone(trained, tmp_path, monkeypatch):
    command = ["package", str(trained), "--name", "my_codes", "--out", str(tmp_path)]
    assert (main(command), main(command)) == (0, 1)
    with zipfile.ZipFile(tmp_path / "en_my_codes-1.0.0-py3-none-any.whl") as wheel:
        assert not any("evaluation.html" in name for name in wheel.namelist())
        wheel.extractall(tmp_path / "site")
    monkeypatch.syspath_prepend(tmp_path / "site")
    for load in (spacy.load, talkturn.load):
        assert get_column(load("en_my_codes")("Doctor: How much beer?"), "code") == ["my question"]
