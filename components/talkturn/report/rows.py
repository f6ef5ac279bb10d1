"""A record's rows in each table. The columns are declared in tables.py."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from talkturn.mi.table import fidelity_row
from talkturn.report.records import Record, to_json
from talkturn.topics.names import topic_name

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
        "main_topic": (topic := main_topic(record)),
        "main_topic_name": topic and topic_name(topic),
        "intent": record["intent"] and record["intent"]["intent"],
        "medication_mentions": mentions if sought_medications(record) else None,
        **{f"phq9_{item}": finding["status"] for item, finding in (record["phq9"] or {}).items()},
        **fidelity_row(record["mi"]),
        "notices": len(record["notices"]) if record["notices"] is not None else None,
        "talkturn_version": record["version"],
        "metadata": to_json(record["metadata"]) if record["metadata"] else None,
    }


def metadata_names(record: Record) -> Iterable[str]:
    return record["metadata"]


def input_column_names(record: Record) -> Iterable[str]:
    return {name: None for turn in record["turns"] for name in turn["columns"] or ()}


def turn_rows(record: Record) -> Iterator[Row]:
    for index, turn in enumerate(record["turns"]):
        others = to_json(turn["columns"]) if turn["columns"] else None
        predicted = turn["predicted"] or {}
        yield {
            **turn,
            "turn": index,
            "words": word_count(turn),
            "topic_reviewed": turn["topic"] and "topic" in predicted,
            "code_reviewed": turn["code"] and "code" in predicted,
            "columns": others,
        }


def utterance_rows(record: Record) -> Iterator[Row]:
    cut = [
        (at, each) for at, turn in enumerate(record["turns"]) for each in turn["utterances"] or ()
    ]
    for number, (index, utterance) in enumerate(cut):
        turn = record["turns"][index]
        yield {
            **utterance,
            "utterance": number,
            "turn": index,
            "speaker": turn["speaker"],
            "role": turn["role"],
            "text": turn["text"][utterance["start_char"] : utterance["end_char"]],
            "behaviour_reviewed": utterance.get("behaviour") and "predicted" in utterance,
        }


def fact_rows(record: Record) -> Iterator[Row]:
    for fact in record["facts"] or ():
        place = fact.get("quote")
        text = place and record["turns"][place["turn"]]["text"]
        quote = place and text[place["start_char"] : place["end_char"]]
        yield {**(fact.get("details") or {}), **fact, "turns": _cited(fact), "quote": quote}


def notice_rows(record: Record) -> Iterable[Row]:
    return record["notices"] or ()


def topic_rows(record: Record) -> Iterator[Row]:
    firsts = defaultdict(list)
    for segment in record["segments"] or ():
        firsts[segment["topic"]].append(segment["first"])
    for topic, amounts in (record["topics"] or {}).items():
        first = min(firsts[topic], default=None)
        names = {"topic": topic, "topic_name": topic_name(topic)}
        yield {**names, **amounts, "segments": len(firsts[topic]), "first_turn": first}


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
        yield {**line, "line": index, "turns": _cited(line)}


def _cited(finding: Row) -> str:
    return " ".join(map(str, finding["turns"]))
