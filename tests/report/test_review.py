"""Correcting labels on a conversation's page."""

import csv
import json
import random
from pathlib import Path

import talkturn
from talkturn.cli import main
from talkturn.report.alignment import align
from talkturn.report.conversation import conversation_page
from talkturn.report.corrections import apply_review, read_corrections
from talkturn.report.records import to_record
from talkturn.transcript import get_column, set_column

STORED = Path(__file__).parents[1] / "stored" / "1"
# Two patients who were asked the same questions, and of whom both said "Some nights, yes."
ANOTHER_PATIENT = {1: "I sleep like a log, thank you.", 5: "I never touch the stuff."}


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def focused(page):
    return page.get_attribute(".turn.current:focus", "id")


def reviewed(page):
    """The ticked labels of each turn that has any."""
    read = "all => all.map(chip => [+chip.closest('.turn').id.slice(5), chip.dataset.label])"
    found = {}
    for turn, label in page.eval_on_selector_all(".reviewed", read):
        found.setdefault(turn, []).append(label)
    return found


def downloaded(page, path):
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(path)
    return path


def load(page, path):
    page.set_input_files("#file", path)
    page.wait_for_selector("#loaded, #offer")


def review_all(page):
    press(page, "r", *["Enter"] * 6)
    return reviewed(page)


def test_review_from_the_keyboard(open_page, make_visit):
    page = open_page(conversation_page(make_visit()))
    press(page, "r")
    assert focused(page) == "turn-5"
    press(page, "c")
    assert page.locator("#choices li").all_inner_texts() == ["change", "neutral", "sustain"]
    press(page, "s", "u", "Enter", "Enter")
    assert focused(page) == "turn-1"
    press(page, "s", "m", "e", "Enter", "n")
    assert focused(page) == "turn-4"
    press(page, "Enter", "p", "x", "c", "Escape")
    assert focused(page) == "turn-4"
    assert page.inner_text("#turn-5 [data-field=code] s") == "change"
    assert reviewed(page) == {0: ["Medication"], 1: ["Medication"], 5: ["Alcohol", "sustain"]}


def test_a_review_of_topics_confirms_no_code(open_page, make_visit):
    page = open_page(conversation_page(make_visit()))
    press(page, "r")
    page.select_option("#scope", "topic")
    press(page, "Enter")
    assert reviewed(page) == {1: ["Sleep"]}


def test_a_segment_spares_earlier_decisions_and_is_undone_whole(open_page, make_visit):
    doc = make_visit()
    set_column(doc, "topic", ["Sleep"] * 6)
    page = open_page(conversation_page(doc))
    press(page, "r", "Enter")
    confirmed = reviewed(page)
    press(page, "s", "a", "l", "Enter", "s", "l", "o", "w", "Enter")
    changed = {turn: ["Depression"] for turn in range(5)} | confirmed
    assert reviewed(page) == changed
    press(page, "u", "Control+z")
    assert reviewed(page) == confirmed
    press(page, "u")
    assert (reviewed(page), focused(page)) == ({}, "turn-5")
    press(page, "y", "y", "y")
    assert reviewed(page) == changed


def test_focus_follows_the_review(open_page, make_visit, tmp_path):
    page = open_page(conversation_page(make_visit(), index="../index.html"))
    page.focus("#code-filter")
    page.select_option("#code-filter", "question")
    press(page, "r")
    assert (page.input_value("#code-filter"), focused(page)) == ("question", "turn-0")
    press(page, "Tab", "Enter")
    assert page.inner_text("#picker-title") == "The topic of turn 0"
    press(page, "Enter")
    downloaded(page, tmp_path / "a.csv")
    press(page, "Enter")
    assert reviewed(page) == {0: ["Sleep", "question"]}
    page.click("#turn-0 p")
    assert focused(page) == "turn-0"


def test_utterances_are_corrected_and_applied(open_page, make_visit, tmp_path):
    suffix = ' "so",\n- é 😀; =1'
    doc = make_visit("=visit", suffix=suffix, counselling=True)
    page = open_page(conversation_page(doc))
    page.click("#turn-1 .who")
    press(page, "2", "c", "h", "Enter")
    page.click("#turn-4 p button")
    press(page, "c", "o", "n", "Enter")
    assert reviewed(page) == {1: ["change"], 4: ["confront"]}
    path = downloaded(page, tmp_path / "a.csv")
    (conversation,) = talkturn.read(path)
    assert conversation.id == "=visit"
    assert [turn.text for turn in conversation.turns] == get_column(doc, "text")
    apply_review(doc, read_corrections(path).find(conversation))
    assert [each["behaviour"] for each in get_column(doc, "utterances")[1]] == ["neutral", "change"]
    page.evaluate("localStorage.clear()")
    page = open_page(conversation_page(doc))
    assert reviewed(page)[1] == ["change", "change"]
    with downloaded(page, tmp_path / "b.csv").open(encoding="utf-8-sig", newline="") as file:
        row = list(csv.DictReader(file))[1]
    assert (row["predicted_behaviours"], row["reviewed_behaviours"]) == (
        "neutral|neutral",
        "|change",
    )


def test_agreement_takes_the_download(open_page, make_visit, tmp_path, capsys):
    page = open_page(conversation_page(make_visit()))
    press(page, "r", "c", "n", "Enter", *["Enter"] * 4)
    downloaded(page, tmp_path / "downloads" / "visit.corrections.csv")
    assert main(["agreement", str(tmp_path / "downloads"), "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)["by_role"]["all"]
    assert (figures["turns"], figures["agreement"]["value"]) == (4, 0.75)


def test_a_review_outlasts_the_page(open_page, make_visit, tmp_path):
    html = conversation_page(make_visit())
    page, other_tab = open_page(html), open_page(html)
    page.bring_to_front()
    page.click("#review")
    press(page, "Enter")
    other_tab.wait_for_selector("#turn-5 .reviewed")
    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    page.reload()
    assert (warnings, reviewed(page)) == (["beforeunload"], {5: ["Alcohol", "change"]})
    kept = page.evaluate("JSON.stringify(localStorage)")
    assert not any(word in kept for word in ("drinking", "visit", "Lee"))
    downloaded(page, tmp_path / "a.csv")
    page.reload()
    assert warnings == ["beforeunload"]


def test_a_review_outlasts_an_edit_a_new_speaker_and_a_namesake(open_page, make_visit):
    whole = review_all(open_page(conversation_page(make_visit())))
    comma = make_visit("a/visit", edits={3: "Some nights yes"}, names=["Ann", "Bo"])
    page = open_page(conversation_page(comma))
    assert (reviewed(page), page.inner_text("#messages")) == (whole, "")
    page = open_page(conversation_page(make_visit(edits={3: "Most nights."})))
    assert reviewed(page) == {turn: labels for turn, labels in whole.items() if turn != 3}
    assert page.inner_text("#unmatched li") == (
        "Turn 3: its words have changed. It was reviewed as Low mood, neutral."
    )
    page.click("#turn-0 p")
    press(page, "x")
    assert set(reviewed(open_page(conversation_page(make_visit())))) == {1, 2, 3, 4, 5}


def test_a_review_stays_off_another_conversation(open_page, make_visit):
    whole = review_all(open_page(conversation_page(make_visit())))
    for name, offered in [("b/visit", True), ("other", False)]:
        page = open_page(conversation_page(make_visit(name, edits=ANOTHER_PATIENT)))
        assert (reviewed(page), page.is_visible("#offer")) == ({}, offered)
    page = open_page(conversation_page(make_visit("renamed")))
    assert reviewed(page) == {}
    page.click("text=Use it")
    assert reviewed(page) == whole


def test_codes_wait_while_roles_are_swapped(open_page, make_visit):
    press(open_page(conversation_page(make_visit())), "r", "Enter")
    page = open_page(conversation_page(make_visit(swap_roles=True)))
    assert reviewed(page) == {5: ["Alcohol"]}
    assert "Turn 5: the speaker's role has changed" in page.inner_text("#unmatched")
    page.click("text=Dismiss")
    assert not open_page(conversation_page(make_visit(swap_roles=True))).is_visible("#unmatched")
    assert reviewed(open_page(conversation_page(make_visit()))) == {5: ["Alcohol", "change"]}


def test_loading_a_download(open_page, make_visit, tmp_path):
    visit = make_visit("007", suffix=' "so";\n=1', counselling=True)
    page = open_page(conversation_page(visit))
    whole, path = review_all(page), downloaded(page, tmp_path / "a.csv")
    page.evaluate("localStorage.clear()")
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    with path.open("w", encoding="utf-8", newline="") as file:  # As a spreadsheet may save it.
        rows = [["7", *row[1:10], row[10].capitalize(), *row[11:]] for row in reversed(rows)]
        csv.writer(file, delimiter=";", lineterminator="\n").writerows([header, *rows])
    page = open_page(conversation_page(make_visit("other", edits=ANOTHER_PATIENT)))
    load(page, path)
    assert reviewed(page) == {} and "may be of another conversation" in page.inner_text("#offer")
    page = open_page(conversation_page(visit))
    load(page, path)
    assert reviewed(page) == whole
    press(page, "u")
    assert reviewed(page) == {}
    page.click("text=Dismiss")
    load(page, STORED / "visit.txt")
    assert "is not a CSV table of corrections" in page.inner_text("#loaded")


def test_what_the_release_kept_and_downloaded_opens(open_page):
    record = json.loads((STORED / "results" / "results.jsonl").read_text().splitlines()[0])
    expected = {0: ["Sleep", "question"], 3: ["Depression"], 5: ["change"], 7: ["change"]}
    page = open_page(conversation_page(record))
    load(page, STORED / "visit.corrections.csv")
    assert reviewed(page) == expected
    kept = json.loads((STORED / "browser-storage.json").read_text())
    page.evaluate("kept => { localStorage.clear(); Object.assign(localStorage, kept) }", kept)
    assert reviewed(open_page(conversation_page(record))) == expected
    record["turns"][1]["text"] = "Badly."
    assert reviewed(open_page(conversation_page(record))) == expected


def test_the_page_and_python_match_turns_alike(open_page, make_visit):
    rng = random.Random(0)
    texts = ["Yeah.", "yeah", "No.", "", "Any fever?", "Any cough?", "É bien, oui.", "Not at all."]
    cases = [[rng.choices(texts, k=rng.randrange(9)) for _ in "ab"] for _ in range(300)]
    page = open_page(conversation_page(to_record(make_visit())))
    found = page.evaluate("all => all.map(([a, b]) => [...align(a.map(checksum), b)])", cases)
    assert list(map(dict, found)) == [align(*case) for case in cases]
