import shutil
from itertools import count, groupby

import numpy as np
import pytest

import talkturn
from talkturn.mi.coded import CodedConversation
from talkturn.phq9 import ITEMS
from talkturn.transcript import set_column, set_probs

TOPICS = ["Alcohol", "Depression", "Medication", "Sleep"]
CODES = {"clinician": ["question", "reflection"], "patient": ["change", "neutral", "sustain"]}
# Speaker, text, topic and its confidence, code and its confidence.
SCRIPT = [
    ("Dr Lee", "How are you sleeping?", "Sleep", 0.9, "question", 0.99),
    ("Patient", "Badly. I take Zoloft 50 mg daily.", "Sleep", 0.4, "neutral", 0.8),
    ("Dr Lee", "Any thoughts of hurting yourself?", "Depression", 0.95, "question", 0.98),
    ("Patient", "Some nights, yes.", "Depression", 0.97, "neutral", 0.7),
    ("Dr Lee", "The drinking doesn’t help.", "Alcohol", 0.85, "reflection", 0.6),
    ("Patient", "I want to stop drinking.", "Alcohol", 0.92, "change", 0.3),
]
BEHAVIOURS = {"question": "closed_question", "reflection": "simple_reflection"}
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


def finding(turn, cue_length, question_length):
    question = {"turn": turn - 1, "start": 0, "end": question_length}
    shared = {"status": "present", "turns": [turn - 1, turn]}
    cue = {"cue": SCRIPT[turn][1][:cue_length], "turn": turn, "start": 0, "end": cue_length}
    return {**shared, "evidence": [{**shared, **cue, "question": question}]}


def utterances(text, code, confidence):
    """A full stop after the first word ends an utterance."""
    cut = text.find(" ")
    spans = [(0, cut), (cut + 1, len(text))] if text[cut - 1] == "." else [(0, len(text))]
    labels = {"behaviour": BEHAVIOURS.get(code, code), "confidence": confidence}
    return [{"start_char": start, "end_char": end, **labels} for start, end in spans]


@pytest.fixture(scope="session")
def make_visit():
    """A Doc annotated by hand, so that these tests hold whatever the models predict."""
    nlp = talkturn.blank()

    def make(
        name="visit",
        *,
        suffix="",
        repeats=1,
        edits=None,
        names=None,
        swap_roles=False,
        counselling=False,
    ):
        script = SCRIPT * repeats
        roles = list(CODES)[:: -1 if swap_roles else 1]
        turns = [
            talkturn.Turn(
                names[at % 2] if names else speaker,
                (edits or {}).get(at, text) + suffix,
                start=10.0 * at,
                end=10.0 * at + 10,
                role=roles[at % 2],
            )
            for at, (speaker, text, *_) in enumerate(script)
        ]
        doc = talkturn.make_doc(nlp, talkturn.Conversation(name, turns, f"{name}.txt"))
        _, _, topics, topic_confidences, codes, code_confidences = zip(*script, strict=True)
        if swap_roles:
            codes = [codes[at ^ 1] for at in range(len(codes))]
        texts = [turn.text for turn in turns]
        set_column(doc, "utterances", map(utterances, texts, codes, code_confidences))
        set_column(doc, "topic", topics)
        set_column(doc, "topic_confidence", topic_confidences)
        set_column(doc, "code", codes)
        set_column(doc, "code_confidence", code_confidences)
        set_probs(doc, "topic", TOPICS, np.full((len(turns), 4), 0.25))
        probs = {"clinician": [1 / 2, 1 / 2, 0, 0, 0], "patient": [0, 0, 1 / 3, 1 / 3, 1 / 3]}
        by_role = [probs[turn.role] for turn in turns]
        set_probs(doc, "code", CODES["clinician"] + CODES["patient"], np.array(by_role))
        drug = {"drug": "Zoloft", "ingredient": "sertraline", "status": "taking"}
        drug |= {"strength": "50 mg", "frequency": "daily", "start": 14, "end": 20}
        drug |= {"offsets": {"strength": [21, 26]}}
        set_column(doc, "medications", [[], [drug], *[[]] * (len(turns) - 2)])
        runs = [(topic, list(run)) for topic, run in groupby(range(len(turns)), topics.__getitem__)]
        doc._.segments = [{"topic": t, "first": run[0], "last": run[-1]} for t, run in runs]
        amounts = {"turns": 2 * repeats, "words": 9 * repeats, "seconds": 20.0 * repeats}
        doc._.topics = dict.fromkeys(topics, amounts)
        doc._.phq9 = {item: {"status": "not_found", "turns": [], "evidence": []} for item in ITEMS}
        doc._.phq9 |= {"sleep": finding(1, 5, 21), "suicide": finding(3, 16, 33)}
        doc._.summary = [{"section": "Plan", "text": "Wants to stop." + suffix, "turns": [4, 5]}]
        doc._.mi = CodedConversation.from_doc(doc).fidelity(counselling=counselling)
        return doc

    return make


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="page tests need playwright")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("page tests need chromium on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def open_page(browser, tmp_path):
    """Open HTML or a file. The test fails if a page asks for anything or a script errs."""
    context, faults, numbers = browser.new_context(offline=True), [], count()
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda note: note.type == "error" and faults.append(note.text))
    context.on("request", lambda asked: asked.is_navigation_request() or faults.append(asked.url))

    def open_(source, *, size=None):
        if isinstance(source, str):
            path = tmp_path / f"page-{next(numbers)}.html"
            path.write_text(source, encoding="utf-8")
            source = path
        page = context.new_page()
        if size:
            page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto(source.as_uri())
        return page

    yield open_
    context.close()
    assert faults == []
