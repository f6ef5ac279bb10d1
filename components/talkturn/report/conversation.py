"""The page of one conversation."""

import re
from typing import Any

from markupsafe import Markup, escape
from spacy.tokens import Doc

from talkturn.mi.scores import THRESHOLDS
from talkturn.phq9 import ITEMS
from talkturn.report import counselling, findings
from talkturn.report.formatting import percent
from talkturn.report.highlights import Mark, find_marks, highlight
from talkturn.report.note import note_sections, plain_note
from talkturn.report.pages import colour, render_page
from talkturn.report.records import Record, to_record
from talkturn.report.review_data import coded_utterances, digest, review_data
from talkturn.report.rows import evidence_rows
from talkturn.report.timeline import Timeline

PAGES = "conversations"
WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
STYLES = ("timeline", "conversation", "feedback", "transcript")
SCRIPTS = ("transcript", "alignment", "labels", "saving", "corrections", "picker", "review", "note")


def file_stem(conversation_id: str) -> str:
    """A name that is safe, and is this id's alone even where letter case does not count."""
    stem = re.sub(r"[^a-z0-9_]+", "-", conversation_id.lower())[:60].strip("-")
    if stem and stem == conversation_id and not WINDOWS_DEVICES.fullmatch(stem):
        return stem
    return f"{stem or 'conversation'}--{digest(conversation_id)[:12]}"


def conversation_page(result: Doc | Record, *, index: str | None = None) -> str:
    """One HTML file. `index` is the address of a list of conversations to link back to."""
    record = to_record(result) if isinstance(result, Doc) else result
    turns, marks, timeline = record["turns"], find_marks(record), Timeline.of(record)
    lanes = timeline.lanes([turn["topic"] for turn in turns])
    evidence: dict[str, list[dict[str, Any]]] = {item: [] for item in ITEMS}
    # What decided an item comes before what is fainter or says otherwise.
    for row in sorted(evidence_rows(record), key=lambda row: row["status"] != row["item_status"]):
        evidence[row["item"]].append(row | {"citations": findings.evidence_citations(row)})
    sections, mi = note_sections(record), counselling.counselling_mi(record)
    facts = {
        name: findings.fact_lines(record, kind) for kind, name in findings.FACT_HEADINGS.items()
    }
    data = review_data(record)
    data |= {"download": f"{file_stem(data['id'])}.corrections.csv", "note": plain_note(sections)}
    return render_page(
        "conversation.html",
        title=record["id"] or "Conversation",
        data=data,
        styles=[f"{name}.css" for name in STYLES],
        scripts=[f"{name}.js" for name in SCRIPTS],
        record=record,
        index=index,
        findings=findings,
        suicide=findings.suicide_status(record),
        sections=sections,
        medications=findings.medications(record),
        allergies=findings.allergies(record),
        fact_groups={name: lines for name, lines in facts.items() if lines},
        mi=mi,
        feedback_leads=mi and counselling.has_feedback(mi),
        scores=mi and counselling.shown_scores(mi),
        counts=mi and counselling.behaviour_counts(mi),
        thresholds=THRESHOLDS,
        items=ITEMS,
        evidence=evidence,
        timeline=timeline,
        lanes=lanes,
        colours={topic: colour(place) for place, topic in enumerate(lanes)},
        speech=[_speech(turn, marks.get(at, [])) for at, turn in enumerate(turns)],
    )


def _speech(turn: dict[str, Any], marks: list[Mark]) -> Markup:
    """Each utterance is followed by its behaviour, and the next one starts a line."""
    chips: dict[int, str] = {}
    for each in coded_utterances(turn):
        label = escape(each["behaviour"])
        about = [each.get("kind"), each.get("confidence") and percent(each["confidence"])]
        chips[each["end_char"]] = chips.get(each["end_char"], "") + (
            f'<button data-field="behaviour" data-label="{label}">{label.replace("_", " ")} '
            f"<small>{escape(' · '.join(filter(None, about)).replace('_', ' '))}</small></button>"
        )
    ends_line = {end: f"{html}<br>" for end, html in list(chips.items())[:-1]}
    return highlight(turn["text"], marks, chips | ends_line)
