from itertools import zip_longest

import pytest
from spacy.training import Example

from talkturn import InputError
from talkturn.report import overview
from talkturn.report.evaluation import write_evaluation_page
from talkturn.report.records import to_record
from talkturn.report.scores import role_lines, role_scores
from talkturn.transcript import set_column


def index_of(docs, failures=(), metadata=()):
    gathered = overview.Overview()
    for doc, columns in zip_longest(docs, metadata):
        gathered.add(overview.make_entry(to_record(doc) | {"metadata": columns}))
    return gathered.page(failures)


def listed(page):
    return page.locator("#conversations tbody tr:not([hidden]) th").all_inner_texts()


def cells(page, selector):
    read = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    return page.eval_on_selector_all(f"{selector} tbody tr", read)


def test_sorting_filtering_and_totals(open_page, make_visit):
    docs = [make_visit("a", repeats=2), make_visit("<b>"), make_visit("c", repeats=20)]
    docs[1]._.phq9 = None
    docs[1]._.topics = {"Sleep": docs[1]._.topics["Sleep"]}
    page = open_page(index_of(docs, [InputError("<i>.csv", "no text column", 3)]))
    page.click("#conversations >> text=Turns")
    assert listed(page) == ["<b>", "a", "c"]
    page.click("#conversations >> text=Turns")
    assert listed(page) == ["c", "a", "<b>"]
    page.click("#conversations >> text=Items present")
    assert listed(page)[-1] == "<b>"
    page.select_option("#topic", label="Alcohol")
    assert sorted(listed(page)) == ["a", "c"]
    page.select_option("#touched", "no")
    assert listed(page) == ["<b>"]
    assert cells(page, "#failures") == [["<i>.csv", "3", "no text column"]]
    assert cells(page, "#transitions") == [
        ["closed question", "", "46 100%"],
        ["simple reflection", "23 100%", ""],
    ]
    assert cells(page, "#topics")[0][2:] == ["7:40", "207", "3 (100%)"]


def test_a_long_list_keeps_suicide_evidence_and_counts_all(open_page, make_visit, monkeypatch):
    monkeypatch.setattr(overview, "MAX_LISTED", 2)
    docs = [make_visit(name) for name in "abcde"]
    for doc in docs[:4]:
        doc._.phq9 = None
    page = open_page(index_of(docs))
    assert listed(page) == ["a", "b", "e"]
    assert "3 of 5 conversations" in page.inner_text("main")


def fact(status):
    return {"kind": "symptom", "name": "chest pain", "status": status, "detail": None, "turns": [1]}


def test_filters_on_metadata_facts_and_topics(open_page, make_visit):
    docs = [make_visit(name) for name in "abc"]
    docs[0]._.facts, docs[1]._.facts = [fact("present")], [fact("denied")]
    docs[2]._.topics = {"Sleep": docs[2]._.topics["Sleep"]}
    arms = [{"arm": "trained"}, {"arm": "<control>"}, {"arm": None}]
    page = open_page(index_of(docs, metadata=arms))
    page.select_option("[aria-label=arm]", "<control>")
    assert listed(page) == ["b"]
    page.select_option("[aria-label=arm]", "")
    for query, found in [("chest", "a"), ("low mood", "ab"), ("depression", "ab"), ("", "abc")]:
        page.fill("#search", query)
        assert listed(page) == list(found)
    page.select_option("#fact", label="chest pain: present")
    assert listed(page) == ["a"]
    page.emulate_media(media="print")
    assert (
        page.inner_text(".filtered")
        == "Filtered to 1 of 3 conversations. Fact: chest pain: present"
    )


def test_faint_signs_and_notices(open_page, make_visit):
    docs = [make_visit(name) for name in "abc"]
    docs[0]._.phq9["suicide"]["status"] = "unclear"
    docs[1]._.notices = [{"turn": 2, "message": "A speaker was carried down."}]
    page = open_page(index_of(docs))
    assert page.locator(".tile b").all_inner_texts()[3:5] == ["2", "1"]
    assert [row[3] for row in cells(page, "#conversations")] == ["to check", "present", "present"]
    assert cells(page, "#notices") == [["b, turn 2", "A speaker was carried down."]]


def test_times_of_some_transcripts_are_not_shown_as_those_of_all(open_page, make_visit):
    docs = [make_visit("a"), make_visit("b")]
    docs[1]._.topics = {"Sleep": {"turns": 2, "words": 9, "seconds": None}}
    page = open_page(index_of(docs))
    assert cells(page, "#topics")[0] == ["Sleep", "", "18", "2 (100%)"]


def test_back_finds_the_list_as_it_was(open_page, make_visit, tmp_path):
    (tmp_path / "conversations").mkdir()
    (tmp_path / "conversations" / "k3.html").write_text("<link rel=icon href=data:,>")
    record = to_record(make_visit())
    gathered = overview.Overview()
    for number in range(90):
        gathered.add(overview.make_entry(record | {"id": f"{'kq'[number > 80]}{number}"}))
    page = open_page(gathered.page())
    page.fill("#search", "k")
    page.select_option("#topic", label="Alcohol")
    page.dblclick("#conversations th button >> nth=0")
    before = listed(page)
    link = page.locator("text='k3'")
    link.scroll_into_view_if_needed()
    place = link.bounding_box()
    link.click()
    page.go_back()
    assert (listed(page), page.input_value("#search")) == (before, "k")
    assert before[0] == "k80"
    assert link.bounding_box() == pytest.approx(place, abs=2)


def test_the_index_fits_a_phone(open_page, make_visit):
    page = open_page(
        index_of([make_visit("long" * 20)], metadata=[{"arm": "x" * 90}]), size=(390, 700)
    )
    widths = (
        "[document.documentElement, one('#list')].map(box => box.scrollWidth - box.clientWidth)"
    )
    assert page.evaluate(widths) == [0, 0]


def test_scores_are_by_role_beside_a_baseline(make_visit):
    predicted, coded = make_visit(), make_visit()
    set_column(predicted, "code", ["question", "neutral"] * 3)
    scores = role_scores([(predicted, coded)], "code")
    assert [scores[role]["kappa"] for role in ("clinician", "patient")] == [0, 0]
    assert scores["all"]["kappa"] == scores["all"]["baseline"]["kappa"] == 0.5
    lines = list(role_lines(scores, "code"))
    assert lines[0] == "\nClinician, 3 turns: accuracy 0.667, macro-F1 0.400, kappa 0.000"
    assert "change taken for neutral: 1 turn" in lines
    assert not any("0.500" in line for line in lines)
    assert role_scores([(predicted, coded)], "behaviour")["patient"]["n"] == 4


def test_the_evaluation_page(open_page, make_visit, tmp_path):
    predicted, coded = make_visit(), make_visit()
    set_column(coded, "topic", ["Sleep", "Sleep", "Sleep", "Depression", None, None])
    path = tmp_path / "evaluation.html"
    examples = [Example(predicted, coded), (predicted, coded)]
    write_evaluation_page(path, examples, fields=["topic"], source="coded.csv, column topic")
    page = open_page(path, size=(390, 700))
    assert "coded.csv, column topic" in page.inner_text(".facts")
    assert cells(page, ".by-role")[2][:4] == ["all together", "8", "0.50", "0.00"]
    assert cells(page, ".heat") == [["Sleep", "4 67%", "2 33%"], ["Depression", "", "2 100%"]]
    assert page.locator(".diagonal").all_text_contents() == ["4 67%", "2 100%"]
    assert page.inner_text(".confusions") == "Sleep taken for Depression: 2 turns"
    assert "75% agree" in page.inner_text(".comparison")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert "Zoloft" not in path.read_text(encoding="utf-8")
