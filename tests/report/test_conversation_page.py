import csv
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import talkturn
from talkturn.cli import main
from talkturn.report.conversation import conversation_page, file_stem
from talkturn.report.notebook import doc_html
from talkturn.report.records import to_record
from talkturn.report.spreadsheet import write_table
from talkturn.report.tables import CORRECTIONS
from talkturn.transcript import get_column

MARKUP = ' </script><img src=x onerror="document.title=1"> <!-- {{ 1 }} &amp;'


def shown(page):
    return page.eval_on_selector_all(".turn:not([hidden])", "all => all.map(turn => turn.id)")


def current(page):
    return page.get_attribute(".turn.current", "id")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def downloaded(page):
    with page.expect_download() as download:
        page.click("#download")
    return download.value.path()


def reviewed(page):
    with downloaded(page).open(encoding="utf-8-sig", newline="") as file:
        return [(row["reviewed_topic"], row["reviewed_code"]) for row in csv.DictReader(file)]


def test_findings_lead_to_their_turns(open_page, make_visit):
    page = open_page(conversation_page(make_visit()))
    assert page.get_attribute("main > :first-child", "id") == "suicide"
    assert "Some nights, yes." in page.inner_text("#suicide")
    assert page.locator("#phq9 tr").count() == 9
    assert "sertraline (Zoloft)" in page.inner_text("#medications")
    marked = page.locator("#turns mark").all_inner_texts()
    assert marked == ["Badly", "Zoloft", "50 mg", "Some nights, yes"]
    assert "0.50" in page.inner_text("#mi")
    page.fill("#search", "sleeping")
    page.click("#summary .cite a >> nth=1")
    assert current(page) == "turn-5"
    assert page.is_visible("#turn-5")


def test_search_and_filters(open_page, make_visit):
    page = open_page(conversation_page(make_visit()))
    page.fill("#search", "DOESN'T")
    assert shown(page) == ["turn-4"]
    page.fill("#search", "(")
    assert shown(page) == []
    page.fill("#search", "")
    page.select_option("#topic-filter", "Alcohol")
    page.select_option("#speaker-filter", "Patient")
    assert shown(page) == ["turn-5"]
    page.select_option("#topic-filter", "")
    page.check("#marked-filter")
    assert shown(page) == ["turn-1", "turn-3"]


def test_text_stays_text(open_page, make_visit):
    page = open_page(conversation_page(make_visit(MARKUP, suffix=MARKUP)))
    assert page.locator("img").count() == 0
    assert page.text_content("h1") == MARKUP
    assert page.text_content("#turn-1 p") == "Badly. I take Zoloft 50 mg daily." + MARKUP


def test_review_from_the_keyboard(open_page, make_visit):
    page = open_page(conversation_page(make_visit()))
    press(page, "r")
    assert current(page) == "turn-5"
    press(page, "c")
    assert page.locator("#choices li").all_inner_texts() == ["change", "neutral", "sustain"]
    press(page, "s", "u", "Enter", "Enter")
    assert current(page) == "turn-1"
    press(page, "s", "m", "e", "Enter", "n")
    assert current(page) == "turn-4"
    press(page, "Enter", "p", "u", "c", "Escape")
    assert page.inner_text("#turn-5 [data-field=code] s") == "change"
    untouched, changed = ("", ""), ("Medication", "")
    assert reviewed(page) == [changed] * 2 + [untouched] * 3 + [("Alcohol", "sustain")]


def test_a_review_of_topics_confirms_no_code(open_page, make_visit):
    page = open_page(conversation_page(make_visit()))
    press(page, "r")
    page.select_option("#scope", "topic")
    press(page, "Enter")
    assert [labels for labels in reviewed(page) if any(labels)] == [("Sleep", "")]


def test_the_download_is_the_table_that_python_would_write(open_page, make_visit, tmp_path):
    doc = make_visit("=visit", suffix=' "so",\n- é; =1')
    page = open_page(conversation_page(doc))
    press(page, "r", "Enter")
    path = downloaded(page).rename(tmp_path / "corrections.csv")
    rows = list(CORRECTIONS.rows(to_record(doc)))
    for row in rows:
        row[4:6] = map(int, row[4:6])  # JavaScript writes 10.0 as 10.
    rows[5][-3], rows[5][-1] = "Alcohol", "change"
    write_table(tmp_path / "expected.csv", CORRECTIONS.header, rows)
    assert path.read_bytes() == (tmp_path / "expected.csv").read_bytes()
    (conversation,) = talkturn.read(path)
    assert conversation.id == "=visit"
    assert [turn.text for turn in conversation.turns] == get_column(doc, "text")


def test_agreement_takes_the_download(open_page, make_visit, tmp_path, capsys):
    page = open_page(conversation_page(make_visit()))
    press(page, "r", "c", "n", "Enter", *["Enter"] * 4)
    downloaded(page).rename(tmp_path / "visit.corrections.csv")
    assert main(["agreement", str(tmp_path), "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)["by_role"]["all"]
    assert (figures["turns"], figures["agreement"]["value"]) == (4, 0.75)


def test_corrections_outlast_the_page(open_page, make_visit):
    html = conversation_page(make_visit())
    page, other_tab = open_page(html), open_page(html)
    page.bring_to_front()
    page.click("#review")
    press(page, "Enter")
    other_tab.wait_for_selector("#turn-5 .reviewed")
    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    page.reload()
    assert warnings == ["beforeunload"]
    assert "drinking" not in page.evaluate("JSON.stringify(localStorage)")
    assert reviewed(page)[5] == ("Alcohol", "change")
    page.reload()
    assert warnings == ["beforeunload"]
    assert open_page(conversation_page(make_visit(suffix="!"))).is_disabled("#download")


def test_a_long_conversation_prints_whole(open_page, make_visit):
    page = open_page(conversation_page(make_visit(repeats=50)))
    page.emulate_media(media="print")
    assert not page.is_visible("#search")
    assert page.evaluate("getComputedStyle(turns.at(-1).node).contentVisibility") == "visible"


@pytest.mark.parametrize("text", ["", "No speakers here.", "Doctor:\nPatient: Hello."])
def test_a_doc_without_annotations(open_page, text):
    page = open_page(conversation_page(talkturn.blank()(text)))
    assert "Not assessed" in page.inner_text("#phq9")
    assert not page.is_visible("#review")
    press(page, "r", "Enter")


def test_a_notebook_shows_a_working_page(open_page, make_visit):
    page = open_page(f"<meta charset=utf-8>{doc_html(make_visit(suffix=MARKUP))}")
    frame = page.frame_locator("iframe")
    frame.locator("#summary .cite a").first.click()
    assert frame.locator(".turn.current").get_attribute("id") == "turn-4"
    frame.locator("#turn-4 [data-field=code]").click()
    frame.locator("#choices li").first.click()
    assert "✓ question" in frame.locator("#turn-4").inner_text()


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.sets(st.text("aA-_./\\é ", max_size=4) | st.sampled_from(["con", "x" * 300])))
def test_file_names_are_safe_and_distinct(ids):
    stems = {file_stem(name) for name in ids}
    assert len(stems) == len(ids)
    for stem in stems:
        assert stem != "con" and len(stem) < 100
        assert set(stem) <= set("abcdefghijklmnopqrstuvwxyz0123456789_-")
