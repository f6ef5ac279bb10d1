from spacy.training import Example

from talkturn import InputError
from talkturn.report import overview
from talkturn.report.evaluation import write_evaluation_page
from talkturn.report.records import to_record
from talkturn.transcript import set_column


def index_of(docs, failures=()):
    gathered = overview.Overview()
    for doc in docs:
        gathered.add(overview.make_entry(to_record(doc)))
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
        ["question", "", "46 100%"],
        ["reflection", "23 100%", ""],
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


def test_the_evaluation_page(open_page, make_visit, tmp_path):
    predicted, coded = make_visit(), make_visit()
    set_column(coded, "topic", ["Sleep", "Sleep", "Sleep", "Depression", None, None])
    path = tmp_path / "evaluation.html"
    examples = [Example(predicted, coded), (predicted, coded)]
    write_evaluation_page(path, examples, fields=["topic"], figures={"kappa": 0.5})
    page = open_page(path)
    assert cells(page, ".heat") == [["Sleep", "4 67%", "2 33%"], ["Depression", "", "2 100%"]]
    assert page.locator(".comparison").count() == 2
    assert "75% agree" in page.inner_text(".comparison")
    assert "Zoloft" not in path.read_text(encoding="utf-8")
