import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import talkturn
from talkturn.report.conversation import conversation_page, file_stem
from talkturn.report.notebook import doc_html
from talkturn.report.records import to_record
from talkturn.report.terminal import TerminalView

MARKUP = ' </script><img src=x onerror="document.title=1"> <!-- {{ 1 }} &amp;'
STORED = Path(__file__).parents[1] / "stored" / "1"
PHONE = (390, 700)


def shown(page):
    return page.eval_on_selector_all(".turn:not([hidden])", "all => all.map(turn => turn.id)")


def sections(page):
    return page.eval_on_selector_all("main .card[id]", "all => all.map(card => card.id)")


def fact(kind, name, status, detail=None):
    evidence = [{"turn": 1, "start_char": 14, "end_char": 20}]
    named = {"kind": kind, "name": name, "status": status, "detail": detail}
    return named | {"turns": [1], "evidence": evidence}


def test_findings_lead_to_their_turns(open_page, make_visit):
    page = open_page(conversation_page(make_visit()))
    assert sections(page)[:2] == ["suicide", "summary"]
    assert "Some nights, yes." in page.inner_text("#suicide")
    assert page.locator("#phq9 tr").count() == 9
    assert "sertraline (Zoloft)" in page.inner_text("#medications")
    assert "Low mood" in page.inner_text("#topics")
    marked = page.locator("#turns mark").all_inner_texts()
    assert marked == ["Badly", "Zoloft", "50 mg", "Some nights, yes"]
    page.fill("#search", "sleeping")
    page.click("#summary .cite a >> nth=1")
    assert page.get_attribute(".turn.current:focus", "id") == "turn-5"
    assert page.is_visible("#turn-5")


def test_facts_allergies_and_the_note_as_text(open_page, make_visit):
    doc = make_visit()
    doc._.facts = [
        fact("symptom", "fever", "denied"),
        fact("symptom", "cough", "present", "two weeks"),
        fact("allergy", "penicillin", "present", "rash"),
        fact("medication", "sertraline", "taking", "100 mg"),
    ]
    doc._.summary = [
        {"section": "Symptoms", "text": "Denied: fever [1], rash [3]", "turns": [1, 3]}
    ]
    page = open_page(conversation_page(doc))
    text = {name: page.inner_text(f"#{name} table").split() for name in sections(page)[2:4]}
    assert text["allergies"] == ["present", "penicillin", "·", "rash", "1"]
    assert text["medications"] == ["taking", "sertraline", "·", "100", "mg", "1"]
    assert (
        " ".join(page.inner_text("#facts table").split())
        == "present cough · two weeks 1 denied fever 1"
    )
    page.click("#summary .cite a >> nth=0")
    assert page.evaluate("`${[...CSS.highlights.get('cited')]}`") == "Zoloft"
    page.click("#copy")
    page.wait_for_selector("text=Copied")
    page.focus("#search")
    page.keyboard.press("ControlOrMeta+v")
    assert page.input_value("#search") == "Symptoms - Denied: fever [1], rash [3]"


def test_a_faint_sign_is_something_to_check(open_page, make_visit):
    doc = make_visit()
    for finding in (doc._.phq9["suicide"], *doc._.phq9["suicide"]["evidence"]):
        finding["status"] = "unclear"
    doc._.notices = [{"turn": 2, "message": "A speaker was carried down."}]
    page = open_page(conversation_page(doc))
    assert page.inner_text("#suicide h2").startswith("To check")
    assert page.locator(".alert, mark.suicide").count() == 0
    assert "A speaker was carried down. 2" in page.inner_text("#notices")


def test_counselling_opens_with_feedback(open_page, make_visit):
    edits = {4: "The drinking is costing you sleep."}
    page = open_page(conversation_page(make_visit(repeats=4, edits=edits, counselling=True)))
    assert sections(page)[:3] == ["suicide", "mi", "summary"]
    assert page.inner_text(".graded b") == "0.50 MITI 4: below fair"
    assert "Complex reflections" not in page.inner_text("#mi")
    page.click("#mi blockquote:has-text('costing you sleep') a")
    assert (
        page.inner_text(".current p") == "The drinking is costing you sleep.simple reflection 60%"
    )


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
    page.emulate_media(media="print")
    assert page.inner_text(".filtered") == "Filtered to 2 of 6 turns. Speaker: Patient; Marked only"


def test_text_stays_text(open_page, make_visit):
    page = open_page(conversation_page(make_visit(MARKUP, suffix=MARKUP, counselling=True)))
    page.uncheck("#show-utterances")
    assert page.locator("img").count() == 0
    assert page.text_content("h1") == MARKUP
    assert page.inner_text("#turn-1 p") == "Badly. I take Zoloft 50 mg daily." + MARKUP


def test_a_link_into_a_long_turn_shows_the_evidence(open_page, make_visit):
    record = to_record(
        make_visit(edits={3: "😀 and so on " * 900 + "I want to die." + " And on." * 900})
    )
    start = record["turns"][3]["text"].index("I want")
    record["phq9"]["suicide"]["evidence"][0] |= {"start": start, "end": start + 13}
    page = open_page(conversation_page(record), size=PHONE)
    page.click("#suicide a >> nth=1")
    assert 0 < page.locator("mark.suicide").bounding_box()["y"] < PHONE[1] / 2
    assert page.evaluate("`${[...CSS.highlights.get('cited')]}`") == "I want to die"


def test_a_phone(open_page, make_visit):
    page = open_page(conversation_page(make_visit(repeats=4, counselling=True)), size=PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE[0]
    chip = page.locator("#turn-23 > [data-field=code]")
    # Turns get their true heights as they come into view, which would move the chip mid-click.
    page.add_style_tag(content=".turn { content-visibility: visible !important }")
    chip.click()
    turn, picker = (page.locator(name).bounding_box() for name in ("#turn-23", "#picker"))
    assert chip.bounding_box()["height"] < 30
    assert 0 <= turn["y"] < turn["y"] + turn["height"] <= picker["y"]
    page.click("#cancel")
    assert not page.is_visible("#picker") and page.is_disabled("#download")


def test_dark_and_high_contrast(open_page, make_visit):
    page = open_page(conversation_page(make_visit()))
    colours = "['body', '.lane a'].map(name => getComputedStyle(one(name)).backgroundColor)"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(colours)[0] == "rgb(17, 22, 28)"
    page.emulate_media(forced_colors="active")
    assert page.evaluate(colours) == ["rgb(0, 0, 0)", "rgb(255, 255, 255)"]


def test_a_long_conversation_prints_whole(open_page, make_visit):
    page = open_page(conversation_page(make_visit(repeats=50)))
    page.emulate_media(media="print")
    assert not page.is_visible("#search") and not page.is_visible(".filtered")
    assert page.evaluate("getComputedStyle(turns.at(-1).node).contentVisibility") == "visible"


@pytest.mark.parametrize("text", ["", "No speakers here.", "Doctor:\nPatient: Hello."])
def test_a_doc_without_annotations(open_page, text):
    page = open_page(conversation_page(talkturn.blank()(text)))
    assert "Not assessed" in page.inner_text("#phq9")
    assert not page.is_visible("#review")
    for key in ("r", "Enter", "u", "d"):
        page.keyboard.press(key)


def test_a_released_record_draws(open_page):
    record = json.loads((STORED / "results" / "results.jsonl").read_text().splitlines()[0])
    record["mi"]["counselling"] = True
    page = open_page(conversation_page(record))
    assert "sertraline" in page.inner_text("#medications")
    assert "Reflections per question" in page.inner_text("#mi")
    assert "sertraline" in TerminalView().render(record)


def test_a_notebook_shows_a_working_page(open_page, make_visit):
    page = open_page(f"<meta charset=utf-8>{doc_html(make_visit(suffix=MARKUP))}")
    frame = page.frame_locator("iframe")
    frame.locator("#summary .cite a").first.click()
    assert frame.locator(".turn.current").get_attribute("id") == "turn-4"
    frame.locator("#turn-4 [data-field=code]").click()
    frame.locator("#choices li").first.click()
    assert "✓ question" in frame.locator("#turn-4").inner_text()
    assert "cannot keep the review" in frame.locator("#messages").inner_text()


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.sets(st.text("aA-_./\\é ", max_size=4) | st.sampled_from(["con", "x" * 300])))
def test_file_names_are_safe_and_distinct(ids):
    stems = {file_stem(name) for name in ids}
    assert len(stems) == len(ids)
    for stem in stems:
        assert stem != "con" and len(stem) < 100
        assert set(stem) <= set("abcdefghijklmnopqrstuvwxyz0123456789_-")
