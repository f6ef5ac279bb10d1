import csv
import json
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "coded.csv"
CLEAN = "conversation_id,turn,code\na,0,OQ\na,1,R+\na,2,CR\na,3,FN\nb,0,CQ\nb,1,R-\nb,2,OQ\n"


def table(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding=encoding)
    return name


def rows_of(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def objects(command, *arguments):
    status, out, err = command(*arguments, "--jsonl")
    assert status == 0, err
    return [json.loads(line) for line in out.splitlines()]


def test_fidelity_writes_a_row_for_each_conversation(command):
    status, out, _ = command("fidelity", EXAMPLE, "--out", "scores.csv")
    rows = {row["conversation_id"]: row for row in rows_of("scores.csv")}
    assert (status, len(rows)) == (0, 6)
    assert (rows["smoking"]["reflection_to_question"], rows["smoking"]["codebook"]) == (
        "2.0",
        "misc",
    )
    assert rows["drinking"]["reflection_to_question_grade"] == "below fair"
    assert rows["smoking"]["clinician_time_share"] == ""
    assert "without open questions" in out and "human coding" in out


@pytest.mark.parametrize("name", ["fidelity", "sequences"])
def test_a_messy_table_without_text_reads_as_a_clean_one(command, name):
    messy = "Study 7;;\n\nSession;Turn;Code\n"
    messy += "a;2; CR\na;0;OQ\nb;0;CQ\n;;\nb;2;oq\na;3;FN\na;1;R+\nb;1;R-\n"
    expected = objects(command, name, table("clean.csv", CLEAN))
    assert objects(command, name, table("messy.csv", messy, "utf-16")) == expected


@pytest.mark.parametrize("name", ["fidelity", "sequences"])
@pytest.mark.parametrize("options", [(), ("--pipeline", "sm")])
def test_a_bad_file_is_named_and_the_rest_are_scored(command, name, options):
    table("study/good.csv", EXAMPLE.read_text(encoding="utf-8"))
    expected = objects(command, name, "study", *options)
    table("study/broken.json", "{")
    table("study/codeless.csv", "visit,note\n1,a\n2,b\n")
    status, out, err = command(name, "study", *options, "--jsonl", "--out", "out.csv")
    assert status == 1 and list(map(json.loads, out.splitlines())) == expected
    assert len(rows_of("out.csv")) == len(expected)
    assert err.count("broken.json") == err.count("codeless.csv") == 1 and "2 failed" in err


def test_a_column_for_each_role_and_subcodes(command):
    text = "speaker,therapist_code,client_code,subcode\nT,question,n/a,open\nC,NA,change,\n"
    [found] = objects(command, "fidelity", table("visit.csv", text))
    assert found["mi"]["percent_open_questions"] == found["mi"]["percent_change_talk"] == 100
    assert found["mi"]["unknown_codes"] == {}


def test_own_codebook_and_unknown_codes(command):
    table("ours.csv", "code,group\n1,question\n2,reflection\n")
    table("visit.csv", "visit,behaviour\n1,1\n1,2\n1,2\n1,9\n1,I have been drinking a lot\n")
    status, out, err = command("fidelity", "visit.csv", "--codebook", "ours.csv")
    assert status == 0 and "2.00" in out
    assert "9 (1), 1 more" in err and "drinking" not in err


@pytest.mark.parametrize("name", ["fidelity", "sequences", "agreement"])
def test_speech_given_as_the_codes_is_refused_unquoted(command, name):
    options = ["--columns", "text", "code"] if name == "agreement" else ["--code-column", "text"]
    status, out, err = command(name, EXAMPLE, *options)
    assert (status, out) == (1, "")
    assert (
        err == "talkturn: The column of codes holds free text. Name another with --code-column.\n"
    )


def test_a_short_remark_among_the_codes_is_not_quoted(command):
    status, _, err = command("fidelity", table("a.csv", f"{CLEAN}b,3,Ask Zyxwarden\nb,4,QQ\n"))
    assert status == 0 and "QQ (1), 1 more" in err and "Zyxwarden" not in err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("speaker,text\nDoctor,Hello\n", "no 'code' column"),
        ("visit,code\n1,zzz\n", "--codebook"),
        ("subject,code\n1,OQ\n1,FN\n2,OQ\n2,FN\n", "--conversation-column subject"),
    ],
)
def test_refusals(command, text, cause):
    status, _, err = command("fidelity", table("visit.csv", text))
    assert status == 1 and cause in err


def test_nothing_is_overwritten_unasked_and_an_input_never(command):
    table("visit.csv", CLEAN), table("old.csv", "keep")
    assert command("sequences", "visit.csv", "--out", "old.csv")[0] == 1
    assert command("sequences", "visit.csv", "--out", "visit.csv", "--overwrite")[0] == 1
    assert (Path("old.csv").read_text(), Path("visit.csv").read_text()) == ("keep", CLEAN)
    assert command("sequences", "visit.csv", "--out", "old.csv", "--overwrite")[0] == 0
    assert sum(int(row["count"]) for row in rows_of("old.csv")) == 5


def test_sequences_prints_the_textbook_table(command):
    pairs = [("CR", "C+")] * 30 + [("SR", "FN")] * 10 + [("CQ", "R+")] * 20 + [("OQ", "FN")] * 40
    text = "visit,code\n" + "".join(f"{i},{a}\n{i},{b}\n" for i, (a, b) in enumerate(pairs))
    _, out, _ = command("sequences", table("visits.csv", text), "--level", "group")
    assert "reflection change 30 0.750 6.00 2.45 to 14.68 0.714" in " ".join(out.split())
    assert "Patient then" not in out


LONG = "visit,turn,coder,code\n" + "".join(
    f"v,{turn},{rater},{code}\n"
    for turn, codes in enumerate(["aa", "ab", "bb", "bb"])
    for rater, code in zip(("ann", "bo"), codes, strict=True)
)
CORRECTIONS = "conversation_id,turn,speaker,role,start,end,text,predicted_topic,reviewed_topic,predicted_code,reviewed_code\n"  # noqa: E501
LAYOUTS = {
    "columns": {"t.csv": "visit,Rater A,Rater B\nv,a,A\nv,a,b\nv,b,b\nv,b,b\nv,,a\n"},
    "rows": {"t.csv": LONG},
    "files": {"ann.csv": "code\na\na\nb\nb\n", "bo.csv": "code\na\nb\nb\nb\n"},
    "folders": {
        "ann/v.csv": "turn,code\n1,a\n2,a\n3,b\n4,b\n5,a\n",
        "bo/v.csv": "turn,code\n4,b\n1,a\n2,b\n3,b\n",
    },
    "corrections": {
        "v.corrections.csv": CORRECTIONS
        + "v,0,Al,clinician,,,Hi,x,,a,a\nv,1,Al,clinician,,,So,x,,b,a\n",
        "w.corrections.csv": CORRECTIONS
        + "".join(f"w,{i},Al,clinician,,,Oh,x,x,b,{c}\n" for i, c in enumerate(["b", "", "b"])),
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_of_raters_gives_the_same_agreement(command, layout):
    paths = {table(name, text).split("/")[0]: None for name, text in LAYOUTS[layout].items()}
    [result] = objects(command, "agreement", *paths)
    assert result["confusion"] == {"labels": ["a", "b"], "counts": [[1, 1], [0, 2]]}
    assert result["by_role"]["all"]["cohen_kappa"]["value"] == 0.5


def test_agreement_on_corrected_topics(command):
    paths = [table(name, text) for name, text in LAYOUTS["corrections"].items()]
    [result] = objects(command, "agreement", *paths, "--label", "topic")
    assert result["confusion"] == {"labels": ["x"], "counts": [[3]]}


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("visit,text,code\nv,Hi,a\n", "different numbers of turns"),
        ("visit,turn,text,code\nv,1,Hi,a\nv,2,Yes,b\n", "do not line up"),
        ("visit,turn,text,code\nw,0,Hi,a\n", "No conversation has two raters"),
    ],
)
def test_raters_who_do_not_line_up_are_refused(command, second, cause):
    table("ann.csv", "visit,turn,text,code\nv,0,Hi,a\nv,1,Yes,b\n")
    status, _, err = command("agreement", "ann.csv", table("bo.csv", second))
    assert status == 1 and cause in err


def test_agreement_prints_what_it_writes(command):
    status, out, _ = command("agreement", EXAMPLE, "--level", "group", "--out", "all.json")
    kappa = json.loads(Path("all.json").read_text())["by_role"]["patient"]["cohen_kappa"]
    assert status == 0 and "{value:.3f} ({low:.2f} to {high:.2f})".format(**kappa) in out
    assert "code in rows, code_2 in columns" in out and "reflection_to_question" in out


def test_rows_of_several_raters_are_not_run_together(command):
    table("t.csv", LONG.replace(",a\n", ",question\n").replace(",b\n", ",reflection\n"))
    scores = {
        r["rater"]: r["mi"]["reflection_to_question"] for r in objects(command, "fidelity", "t.csv")
    }
    assert scores == {"ann": 1, "bo": 3}
    assert sum(row["count"] for row in objects(command, "sequences", "t.csv")) == 3


def test_metadata_and_constant_columns_reach_the_fidelity_table(command):
    table("study/coded.csv", "conversation_id,site,code\na,N,OQ\na,N,SR\nb,S,CQ\nb,S,CQ\n")
    table("study/arms.csv", "conversation_id,arm\na,trained\nc,control\n")
    status, _, err = command("fidelity", "study", "--metadata", "study/arms.csv", "--out", "s.csv")
    rows = rows_of("s.csv")
    assert status == 0 and "no row for 1 conversation" in err
    assert [(row["arm"], row["site"]) for row in rows] == [("trained", "N"), ("", "S")]
    assert "code" not in rows[1]
