"""The page of one conversation."""

import hashlib
import re
from typing import Any

from spacy.tokens import Doc

from talkturn.formulas import FORMULA_START
from talkturn.mi.scores import THRESHOLDS
from talkturn.phq9 import ITEMS
from talkturn.report import findings
from talkturn.report.highlights import find_marks, highlight
from talkturn.report.pages import colour, render_page
from talkturn.report.records import Record, to_json, to_record
from talkturn.report.rows import evidence_rows
from talkturn.report.tables import CORRECTIONS
from talkturn.report.timeline import Timeline

PAGES = "conversations"
WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def file_stem(conversation_id: str) -> str:
    """A name that is safe, and is this id's alone even where letter case does not count."""
    stem = re.sub(r"[^a-z0-9_]+", "-", conversation_id.lower())[:60].strip("-")
    if stem and stem == conversation_id and not WINDOWS_DEVICES.fullmatch(stem):
        return stem
    return f"{stem or 'conversation'}--{_digest(conversation_id)[:12]}"


def conversation_page(result: Doc | Record, *, index: str | None = None) -> str:
    """One HTML file. `index` is the address of a list of conversations to link back to."""
    record = to_record(result) if isinstance(result, Doc) else result
    turns, marks, timeline = record["turns"], find_marks(record), Timeline.of(record)
    lanes = timeline.lanes([turn["topic"] for turn in turns])
    evidence = list(evidence_rows(record))
    return render_page(
        "conversation.html",
        title=record["id"] or "Conversation",
        data=_script_data(record),
        styles=["timeline.css", "conversation.css", "transcript.css"],
        scripts=["transcript.js", "corrections.js", "picker.js", "review.js"],
        record=record,
        index=index,
        facts=findings.facts(record),
        speakers=findings.speakers(record),
        urgent=findings.needs_attention(record),
        sections=findings.summary_sections(record),
        medications=findings.medications(record),
        scores=findings.mi_scores(record),
        thresholds=THRESHOLDS,
        items=ITEMS,
        evidence={item: [row for row in evidence if row["item"] == item] for item in ITEMS},
        timeline=timeline,
        lanes=lanes,
        colours={topic: colour(place) for place, topic in enumerate(lanes)},
        speech=[highlight(turn["text"], marks.get(at, ())) for at, turn in enumerate(turns)],
    )


def _script_data(record: Record) -> dict[str, Any]:
    name, turns = record["id"] or "conversation", record["turns"]
    said = [[turn["speaker"], turn["text"]] for turn in turns]
    return {
        # The browser files a review under this key, so that it follows the words, not the file.
        "key": _digest([name, said]),
        "download": f"{file_stem(name)}.corrections.csv",
        "header": CORRECTIONS.header,
        "rows": list(CORRECTIONS.rows({**record, "id": name})),
        "formula": FORMULA_START,
        "labels": record["labels"],
        "confidence": {
            field: [turn[f"{field}_confidence"] for turn in turns] for field in ("topic", "code")
        },
    }


def _digest(value: Any) -> str:
    return hashlib.sha256(to_json(value).encode()).hexdigest()[:32]
