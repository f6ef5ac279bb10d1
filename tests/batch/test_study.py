import csv
import json
from pathlib import Path

from talkturn.cli import main
from talkturn.report.frames import to_frames
from talkturn.report.records import read_records

EXAMPLES = Path(__file__).parents[2] / "examples"


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_metadata_joins_and_changing_it_analyses_nothing_again(
    analyze, analysed, visits, tmp_path, capsys
):
    (visits / "w.csv").write_text("speaker,text,site\nDoctor,Hello.,north\nPatient,Hi.,north\n")
    out, metadata = tmp_path / "out", visits / "metadata.csv"
    for arm in ("=a", "b"):
        metadata.write_text(f"id,arm,words\nv0,{arm},7\nw,c,8\nv9,c,9\n")
        assert analyze(visits, "--metadata", metadata, "--out", out) == 0
        assert next(read_records(out))["metadata"] == {"arm": arm, "words": "7"}
    assert len(analysed) == 6
    told = capsys.readouterr().err
    assert "no row for 4 conversations: v1, v2, v3, v4" in told
    assert "no conversation's: v9" in told
    first, *_, last = table(out / "conversations.csv")
    assert (first["arm"], first["words"], first["input_words"]) == ("b", "4", "7")
    assert (first["site"], last["site"], last["arm"]) == ("", "north", "c")
    assert list(to_frames(out)["conversations"].columns) == list(first)


def test_a_notice_is_in_the_json_the_tables_and_on_standard_error(
    analyze, visits, tmp_path, capsys
):
    (visits / "w.txt").write_text("I have been tired all week.\n")
    assert analyze(visits, "--jsonl", "--out", tmp_path / "out") == 0
    printed, told = capsys.readouterr()
    *clean, [notice] = (json.loads(line)["notices"] for line in printed.splitlines())
    assert clean == [[]] * 5
    assert f"Notice: w: {notice['message']}" in told
    assert [row["message"] for row in table(tmp_path / "out/notices.csv")] == [notice["message"]]
    assert [row["notices"] for row in table(tmp_path / "out/conversations.csv")] == [*"000001"]


def test_corrections_reach_the_tables_and_scores(analysed, tmp_path):
    out, folder = tmp_path / "out", tmp_path / "corrections"
    command = ["analyze", str(EXAMPLES / "counselling.txt"), str(EXAMPLES / "checkup.txt")]
    command += ["--pipeline", "sm", "--out", str(out)]
    assert main(command) == 0
    before = table(out / "conversations.csv")[0]
    turns = [row for row in table(out / "turns.csv") if row["conversation_id"] == "counselling"]
    question = next(row for row in turns if row["code"] == "question")
    folder.mkdir()
    with (folder / "counselling.corrections.csv").open("w", encoding="utf-8", newline="") as file:
        names = ["conversation_id", "turn", "speaker", "role", "text", "predicted_topic"]
        writer = csv.DictWriter(
            file, [*names, "reviewed_topic", "reviewed_code"], extrasaction="ignore"
        )
        writer.writeheader()
        review = {"reviewed_topic": "Age", "reviewed_code": "reflection"}
        writer.writerows(row | review if row is question else row for row in turns)
    analysed.clear()
    assert main([*command, "--corrections", str(folder)]) == 0
    assert analysed == ["counselling"]
    [turn] = [row for row in table(out / "turns.csv") if row["code_reviewed"] == "TRUE"]
    assert (turn["turn"], turn["topic"], turn["code"]) == (question["turn"], "Age", "reflection")
    after = table(out / "conversations.csv")[0]
    assert int(after["n_question"]) < int(before["n_question"])
    assert float(after["reflection_to_question"]) > float(before["reflection_to_question"])
    assert "Ageing" in [row["topic_name"] for row in table(out / "topics.csv")]
    assert "labels of 1 turn" in (out / "methods.txt").read_text(encoding="utf-8")
