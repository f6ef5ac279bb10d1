import json
import re
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin

import talkturn
from corpus.prepare import check_assets
from corpus.prepare.convert import LABELS, turn_topics
from corpus.prepare.dialogue_format import written_dialogues
from talkturn.learning.examples import make_reference


def run_spacy(*arguments):
    command = [sys.executable, "-m", "spacy", *map(str, arguments)]
    done = subprocess.run(command, cwd=check_assets.PROJECT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_spacy_train_and_evaluate_run_on_the_projects_config(toy_conversation, tmp_path):
    nlp = talkturn.blank()
    for number, split in enumerate(("train", "dev", "test", "extra")):
        pairs = (toy_conversation(10 * number + n, opening="Zyxwarden, ") for n in range(4))
        docs = [make_reference(nlp, *pair) for pair in pairs]
        DocBin(docs=docs, store_user_data=True).to_disk(tmp_path / f"{split}.spacy")
    short = ["--training.max_steps", 90, "--training.eval_frequency", 30]
    short += ["--training.optimizer.learn_rate.warmup_steps", 5]
    log = run_spacy("train", "configs/turns.cfg", "-o", tmp_path, "--paths.data", tmp_path, *short)
    rows = [line.split() for line in log.splitlines() if re.match(r" *\d+ +[369]0 ", line)]
    for column in (2, 3):  # The tagger's loss, and the coder's.
        assert float(rows[0][column]) > float(rows[1][column]) > float(rows[2][column])
    model, scores = tmp_path / "model-last", tmp_path / "scores.json"
    shown = run_spacy("evaluate", model, tmp_path / "test.spacy", "-o", scores)
    assert "Alcohol" in shown and "turn: sustain" in shown
    assert all(json.loads(scores.read_text())[name] > 0.9 for name in ("cats_score", "spans_sc_f"))
    assert "Zyxwarden" not in spacy.load(model).vocab.strings


def test_a_wrong_download_stops_the_project(tmp_path):
    (tmp_path / "annomi").mkdir()
    (tmp_path / "annomi" / "AnnoMI-simple.csv").write_text("tampered")
    faults = list(check_assets.faults(tmp_path))
    assert faults[0].endswith("AnnoMI-simple.csv is not the pinned file")
    assert "primock57" in faults[-1]


def test_labels_for_another_number_of_turns_are_refused(toy_conversation):
    conversation, _ = toy_conversation(0)
    entry = {"id": "x", "turns": 18, "topics": [[0, "Diet"], [17, "Sleep"]]}
    assert turn_topics(entry, conversation) == ["Diet"] * 17 + ["Sleep"]
    with pytest.raises(ValueError, match="18 turns, not 19"):
        turn_topics(entry | {"turns": 19}, conversation)


def test_the_written_dialogues_and_the_bundled_tagger_keep_to_the_codebook():
    rows = (LABELS / "codebook.md").read_text("utf-8").splitlines()
    topics = {row.split()[1] for row in rows if row.startswith("| ")} - {"topic"}
    assert len(topics) == 27
    assert {topic for _, labels in written_dialogues() for topic in labels["topic"]} <= topics
    assert set(talkturn.load("sm").get_pipe("talkturn_topic_tagger").labels) == topics
