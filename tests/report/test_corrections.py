import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import talkturn
from talkturn.cli import main
from talkturn.mi.coded import CodedConversation
from talkturn.report.alignment import align, same_name
from talkturn.report.corrections import apply_review, older_downloads, read_corrections
from talkturn.report.corrections_file import HEADER
from talkturn.report.spreadsheet import write_table
from talkturn.transcript import get_column

STORED = Path(__file__).parents[1] / "stored" / "1"


def download(path, doc, reviews, *, time="2026-03-01T10:00:00.000Z"):
    """`reviews` has the reviewed cells of some turns."""
    rows = []
    for number, turn in enumerate(doc.spans["turns"]):
        utterances = turn._.utterances
        row = {"conversation_id": doc._.id, "turn": number, "text": turn.text}
        row |= {"speaker": turn._.speaker, "role": turn._.role}
        row |= {"predicted_topic": turn._.topic, "predicted_code": turn._.code}
        row["utterance_offsets"] = str([[u["start_char"], u["end_char"]] for u in utterances])
        row["predicted_behaviours"] = "|".join(u["behaviour"] for u in utterances)
        row |= {"downloaded_at": time, "corrections_format": 2}
        row |= {f"reviewed_{name}": label for name, label in reviews.get(number, {}).items()}
        rows.append(list(map(row.get, HEADER)))
    write_table(path, HEADER, rows)
    return path


def conversation_of(doc):
    turns = [talkturn.Turn(turn._.speaker, turn.text) for turn in doc.spans["turns"]]
    return talkturn.Conversation(doc._.id, turns)


def applied(path, doc):
    apply_review(doc, read_corrections(path).find(conversation_of(doc)))
    return doc


def behaviours(doc, turn):
    return [utterance["behaviour"] for utterance in get_column(doc, "utterances")[turn]]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["Yeah.", "No."]), max_size=8), st.data())
def test_short_replies_follow_their_questions(replies, data):
    pairs = [[f"Question number {n}?", reply] for n, reply in enumerate(replies)]
    kept = data.draw(st.lists(st.sampled_from(range(len(pairs) + 2)), unique=True))
    more = [["Something new?", "Yeah."], ["Another thing?", "No."]]
    new = [text for n in kept for text in (pairs + more)[n]]
    found = align([text for pair in pairs for text in pair], new)
    for place, n in enumerate(kept):
        if n < len(pairs):
            assert (found[2 * n], found[2 * n + 1]) == (2 * place, 2 * place + 1)


def test_a_reply_between_edited_turns_is_found():
    old = ["Good morning to you.", "Any fevr?", "No.", "Any cogh?", "No.", "Any rsh?"]
    new = ["Hi.", "Good morning, to you!", "Any fever?", "No.", "Any cough?", "No", "Any rash?"]
    assert align(old, new) == {0: 1, 2: 3, 4: 5}


def test_names_that_a_conversation_can_grow_into():
    assert all(same_name("visit", name) for name in ["a/visit", "visit.txt", "a/Visit.vtt"])
    assert same_name("007", "7")
    assert not same_name("a/visit", "b/visit")
    assert not same_name("visit.1", "visit.2")


def test_a_review_replaces_labels_and_keeps_the_predictions(make_visit, tmp_path):
    reviews = {0: {"topic": "medication"}, 4: {"behaviours": "Confront"}, 5: {"code": "sustain"}}
    doc = applied(download(tmp_path / "a.csv", make_visit(), reviews), make_visit())
    assert get_column(doc, "topic")[:2] == ["Medication", "Sleep"]
    assert doc._.segments[0] == {"topic": "Medication", "first": 0, "last": 0}
    assert doc._.topics["Medication"]["words"] == 4
    assert get_column(doc, "predicted")[::5] == [{"topic": "Sleep"}, {"code": "change"}]
    assert (behaviours(doc, 4), behaviours(doc, 5)) == (["confront"], ["sustain"])
    assert get_column(doc, "code")[4] == "therapist_input"
    assert not doc._.notices


def test_an_edited_transcript_keeps_the_rest_of_its_review(make_visit, tmp_path):
    reviews = {n: {"topic": "Medication"} for n in (0, 2, 5)}
    edits = {0: "How, are you sleeping", 2: "Any thoughts of dying?"}
    doc = applied(
        download(tmp_path / "a.csv", make_visit(), reviews), make_visit("a/visit", edits=edits)
    )
    assert [n for n, topic in enumerate(get_column(doc, "topic")) if topic == "Medication"] == [
        0,
        5,
    ]
    (notice,) = doc._.notices
    assert "turn 2 of a.csv" in notice["message"]


def test_codes_stay_off_a_speaker_whose_role_changed(make_visit, tmp_path):
    path = download(tmp_path / "a.csv", make_visit(), {5: {"topic": "Sleep", "code": "sustain"}})
    doc = applied(path, make_visit(swap_roles=True))
    assert (get_column(doc, "topic")[5], get_column(doc, "code")[5]) == ("Sleep", "reflection")
    assert "role has changed" in doc._.notices[0]["message"]


def test_another_patient_of_the_same_script_has_no_review(make_visit, tmp_path):
    reviews = read_corrections(download(tmp_path / "a.csv", make_visit(), {3: {"code": "change"}}))
    other = make_visit(edits={1: "I sleep like a log.", 5: "I never touch the stuff."})
    assert reviews.find(conversation_of(other)) is None
    assert [review.id for review in reviews.unused()] == ["visit"]
    assert reviews.find(conversation_of(make_visit("renamed"))).id == "visit"
    assert reviews.unused() == []


def test_the_latest_download_counts(make_visit, tmp_path):
    doc = make_visit()
    new = download(tmp_path / "a.csv", doc, {0: {"topic": "Alcohol"}}, time="2026-03-02T09:00:00Z")
    old = download(tmp_path / "b.csv", doc, {0: {"topic": "Sleep"}})
    (tmp_path / "other.csv").write_text("speaker,text\nDoctor,Hello.\n")
    (review,) = read_corrections(tmp_path)
    assert review.turns[0].reviewed == {"topic": "Alcohol"}
    assert older_downloads(tmp_path) == {old: new}


def test_released_files_open_and_are_ordered_by_their_number(tmp_path):
    paths = [tmp_path / "visit.corrections (1).csv", tmp_path / "visit.corrections.csv"]
    for path in paths:
        shutil.copy(STORED / "visit.corrections.csv", path)
        os.utime(path, (600, 600))
    reviews = read_corrections(tmp_path)
    assert reviews.replaced == {paths[1]: paths[0]}
    review = reviews.find(*talkturn.read(STORED / "visit.txt"))
    assert review.turns[3].reviewed == {"topic": "Depression"}


def test_a_table_of_utterances(make_visit, tmp_path):
    path = download(tmp_path / "a.csv", make_visit(), {1: {"behaviours": "|change"}})
    (review,) = read_corrections(path)
    turns = review.conversation(utterances=True).turns[1:3]
    assert [(turn.text, turn.columns["reviewed_behaviour"]) for turn in turns] == [
        ("Badly.", ""),
        ("I take Zoloft 50 mg daily.", "change"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Z,2", "Z,3", "line 2: a newer talkturn"),
        ("visit,1,", "visit,0,", "line 3: turn 0 stands twice"),
        ("neutral|neutral", "neutral", "line 3: the behaviours do not fit"),
        ("reviewed_topic", "mine", "no corrections are here"),
    ],
)
def test_a_damaged_file_is_refused(make_visit, tmp_path, old, new, cause):
    path = download(tmp_path / "a.csv", make_visit(), {})
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    with pytest.raises(talkturn.InputError, match=cause):
        read_corrections(path)


def test_a_file_that_libreoffice_saved(make_visit, tmp_path):
    if not shutil.which("soffice"):
        pytest.skip("this test needs LibreOffice")
    doc = make_visit("007", suffix=' "so"; =1 é')
    path = download(tmp_path / "a.csv", doc, {1: {"behaviours": "|change", "topic": "Alcohol"}})
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    semicolons = "csv:Text - txt - csv (StarCalc):59,34,76"
    for kind in (semicolons, "xlsx"):
        command = [
            "soffice",
            profile,
            "--headless",
            "--infilter=CSV:44,34,76",
            "--convert-to",
            kind,
        ]
        subprocess.run(
            [*command, "--outdir", tmp_path / "saved", path], check=True, capture_output=True
        )
    for name in ("a.csv", "a.xlsx"):
        again = applied(tmp_path / "saved" / name, make_visit("007", suffix=' "so"; =1 é'))
        assert (get_column(again, "topic")[1], behaviours(again, 1)[1]) == ("Alcohol", "change")
        assert not again._.notices


def test_a_reviewed_code_reaches_the_scores(make_visit, tmp_path):
    path = download(tmp_path / "a.csv", make_visit(), {0: {"code": "reflection"}})
    mi = CodedConversation.from_doc(applied(path, make_visit())).fidelity(counselling=True)
    assert (mi["reflection_to_question"], mi["percent_mi_consistent"]) == (2, 100)


def test_a_misspelt_label_is_noticed(make_visit, tmp_path):
    reviews = {3: {"code": "Change"}, 5: {"code": "sustian"}}
    doc = applied(download(tmp_path / "a.csv", make_visit(), reviews), make_visit())
    assert [(each["turn"], "misspelt" in each["message"]) for each in doc._.notices] == [(5, True)]


def test_a_run_that_leaves_out_the_corrections_says_so(make_visit, tmp_path, capsys):
    doc = make_visit()
    (tmp_path / "visit.txt").write_text(doc.text, encoding="utf-8")
    path = download(tmp_path / "a.csv", doc, {3: {"code": "change"}})
    command = ["analyze", str(tmp_path / "visit.txt"), "--pipeline=sm", f"--out={tmp_path / 'out'}"]
    told = []
    for options in (["--corrections", str(path)], [], []):
        assert main([*command, *options]) == 0
        told.append("had people's corrections" in capsys.readouterr().err)
    assert told == [False, True, False]


def test_sequences_counts_one_download_of_a_conversation(make_visit, tmp_path, capsys):
    reviews = {2: {"code": "question"}, 3: {"code": "change"}}
    printed = []
    for day in (1, 2):
        download(tmp_path / f"{day}.csv", make_visit(), reviews, time=f"2026-03-0{day}T10:00:00Z")
        assert main(["sequences", str(tmp_path), "--code-column", "reviewed_code"]) == 0
        printed.append(capsys.readouterr().out)
    assert printed[0] == printed[1]
