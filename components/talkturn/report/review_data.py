"""What a conversation's page needs to let a person review its labels."""

import hashlib
from typing import Any

from talkturn.mi.coding.behaviours import TURN_CODES
from talkturn.report.corrections_file import CORRECTIONS_FORMAT, FIELDS, HEADER
from talkturn.report.records import Record, to_json
from talkturn.topics.names import TOPIC_NAMES
from talkturn.transcript import CLINICIAN, PATIENT

Turn = dict[str, Any]

TALK = ("change", "sustain", "neutral")
BEHAVIOURS = {CLINICIAN: [name for name in TURN_CODES if name not in TALK], PATIENT: list(TALK)}


def digest(value: Any) -> str:
    return hashlib.sha256(to_json(value).encode()).hexdigest()[:32]


def coded_utterances(turn: Turn) -> list[dict[str, Any]]:
    return [each for each in turn.get("utterances") or () if each.get("behaviour")]


def review_data(record: Record) -> dict[str, Any]:
    name, turns = record["id"] or "conversation", list(map(_turn, record["turns"]))
    return {
        "id": name,
        # The browser files a review under `key`. Release 0.1 filed it under `key1`.
        "key": digest([name, [[t["role"], t["text"], t["offsets"]] for t in turns]]),
        "key1": digest([name, [[t["speaker"], t["text"]] for t in turns]]),
        "header": HEADER,
        "format": CORRECTIONS_FORMAT,
        "turns": turns,
        "choices": {"behaviour": _behaviours(record)} | {f: record["labels"][f] for f in FIELDS},
        "topicNames": TOPIC_NAMES,
    }


def _turn(turn: Turn) -> dict[str, Any]:
    """`labels` has the topic, the code and each behaviour: predicted, confidence and reviewed."""
    replaced, utterances = turn.get("predicted") or {}, coded_utterances(turn)
    labels = [
        [replaced[field], None, turn[field]]
        if field in replaced
        else [turn[field], turn[f"{field}_confidence"]]
        for field in FIELDS
    ]
    labels += [
        [each["predicted"], None, None if each.get("follows_code") else each["behaviour"]]
        if "predicted" in each
        else [each["behaviour"], each.get("confidence")]
        for each in utterances
    ]
    return {name: turn[name] for name in ("speaker", "role", "start", "end", "text")} | {
        "labels": labels,
        "offsets": [[each["start_char"], each["end_char"]] for each in utterances],
    }


def _behaviours(record: Record) -> dict[str, list[str]] | None:
    """Each role's choices. The page adds the labels that it sees."""
    utterances = (each for turn in record["turns"] for each in coded_utterances(turn))
    ours = all(each.get("predicted", each["behaviour"]) in TURN_CODES for each in utterances)
    return BEHAVIOURS if ours else record["labels"]["code"]  # A user's coder has one set of codes.
