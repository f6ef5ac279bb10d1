"""A record's rows in each table. The columns are declared in tables.py."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from talkturn.mi.table import fidelity_row
from talkturn.report.records import Record, to_json

Row = dict[str, Any]


def word_count(turn: Row) -> int:
    return len(turn["text"].split())


def duration(record: Record) -> float | None:
    """Seconds from the first known time to the last."""
    times = [t[edge] for t in record["turns"] for edge in ("start", "end") if t[edge] is not None]
    return round(max(times) - min(times), 3) if len(times) > 1 else None


def sought_medications(record: Record) -> bool:
    return any(turn["medications"] is not None for turn in record["turns"])


def main_topic(record: Record) -> str | None:
    topics = record["topics"] or {}
    return max(topics, key=lambda topic: topics[topic]["words"], default=None)


def conversation_rows(record: Record) -> Iterator[Row]:
    turns = record["turns"]
    mentions = sum(len(turn["medications"] or ()) for turn in turns)
    yield {
        "source": record["source"],
        "turns": len(turns),
        "words": sum(map(word_count, turns)),
        "seconds": duration(record),
        "speakers": len({turn["speaker"] for turn in turns} - {None}) or None,
        "roles_inferred": any(turn["role_inferred"] for turn in turns),
        "main_topic": main_topic(record),
        "intent": record["intent"] and record["intent"]["intent"],
        "medication_mentions": mentions if sought_medications(record) else None,
        **{f"phq9_{item}": finding["status"] for item, finding in (record["phq9"] or {}).items()},
        **fidelity_row(record["mi"]),
    }


def turn_rows(record: Record) -> Iterator[Row]:
    for index, turn in enumerate(record["turns"]):
        others = to_json(turn["columns"]) if turn["columns"] else None
        yield {**turn, "turn": index, "words": word_count(turn), "columns": others}


def topic_rows(record: Record) -> Iterator[Row]:
    firsts = defaultdict(list)
    for segment in record["segments"] or ():
        firsts[segment["topic"]].append(segment["first"])
    for topic, amounts in (record["topics"] or {}).items():
        first = min(firsts[topic], default=None)
        yield {"topic": topic, **amounts, "segments": len(firsts[topic]), "first_turn": first}


def medication_rows(record: Record) -> Iterator[Row]:
    for index, turn in enumerate(record["turns"]):
        for mention in turn["medications"] or ():
            yield {**mention, "turn": index, "speaker": turn["speaker"], "role": turn["role"]}


def evidence_rows(record: Record) -> Iterator[Row]:
    turns = record["turns"]
    for item, finding in (record["phq9"] or {}).items():
        for evidence in finding["evidence"]:
            asked, said = evidence["question"], turns[evidence["turn"]]
            yield {
                **evidence,
                "item": item,
                "item_status": finding["status"],
                "speaker": said["speaker"],
                "text": said["text"],
                "question_turn": asked and asked["turn"],
                "question": asked and turns[asked["turn"]]["text"][asked["start"] : asked["end"]],
            }


def summary_rows(record: Record) -> Iterator[Row]:
    for index, line in enumerate(record["summary"] or ()):
        yield {**line, "line": index, "turns": " ".join(map(str, line["turns"]))}


def correction_rows(record: Record) -> Iterator[Row]:
    for index, turn in enumerate(record["turns"]):
        predicted = {"predicted_topic": turn["topic"], "predicted_code": turn["code"]}
        yield {**turn, "turn": index, **predicted}
