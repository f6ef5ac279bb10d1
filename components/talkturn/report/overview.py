"""The index page of a run, gathered one conversation at a time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from talkturn.errors import InputError
from talkturn.mi.sequences import Event, transitions
from talkturn.report import findings, rows
from talkturn.report.conversation import PAGES, file_stem
from talkturn.report.grid import Grid
from talkturn.report.pages import render_page
from talkturn.report.records import Record
from talkturn.transcript import CLINICIAN, PATIENT

INDEX = "index.html"
# A browser slows past this. As many again are listed if they have suicide evidence.
MAX_LISTED = 2_000


class Listed(NamedTuple):
    """A row of the table of conversations. `topics` gives each one's first turn and words."""

    id: str
    page: str | None
    turns: int
    words: int
    seconds: float | None
    suicide: str | None
    urgent: bool
    symptoms: int | None
    drugs: int | None
    reflection_to_question: float | None
    topics: dict[str, tuple[int, int]]


class Entry(NamedTuple):
    """What a conversation adds to the index. It holds nothing of what was said."""

    row: Listed
    topics: dict[str, dict[str, Any]]
    code_transitions: Counter[tuple[Event, Event]]
    topic_transitions: Counter[tuple[str, str]]


def make_entry(record: Record, *, has_page: bool = True) -> Entry:
    turns, phq9, mi = record["turns"], record["phq9"], record["mi"]
    drugs = {row["ingredient"] or row["drug"].lower() for row in rows.medication_rows(record)}
    row = Listed(
        id=record["id"],
        page=f"{PAGES}/{file_stem(record['id'])}.html" if has_page else None,
        turns=len(turns),
        words=sum(map(rows.word_count, turns)),
        seconds=rows.duration(record),
        suicide=findings.suicide_status(record),
        urgent=findings.needs_attention(record),
        symptoms=sum(item["status"] == "present" for item in phq9.values()) if phq9 else None,
        drugs=len(drugs) if rows.sought_medications(record) else None,
        reflection_to_question=mi["reflection_to_question"] if mi and mi["counselling"] else None,
        topics={row["topic"]: (row["first_turn"], row["words"]) for row in rows.topic_rows(record)},
    )
    codes = transitions((turn["role"], turn["code"]) for turn in turns)
    topics = pairwise(segment["topic"] for segment in record["segments"] or ())
    return Entry(row, record["topics"] or {}, Counter(codes), Counter(topics))


class Overview:
    def __init__(self) -> None:
        self.listed: list[Listed] = []
        self.totals: Counter[str] = Counter()
        self.topics: dict[str, Counter[str]] = defaultdict(Counter)
        self.code_transitions: Counter[tuple[Event, Event]] = Counter()
        self.topic_transitions: Counter[tuple[str, str]] = Counter()

    def add(self, entry: Entry) -> None:
        row = entry.row
        if len(self.listed) < MAX_LISTED * (2 if row.urgent else 1):
            self.listed.append(row)
        self.totals.update(conversations=1, turns=row.turns, words=row.words)
        self.totals.update(urgent=int(row.urgent), unassessed=int(row.suicide is None))
        for topic, amounts in entry.topics.items():
            self.topics[topic].update(conversations=1, words=amounts["words"])
            if amounts["seconds"] is not None:
                self.topics[topic].update(timed=1, seconds=amounts["seconds"])
        self.code_transitions.update(entry.code_transitions)
        self.topic_transitions.update(entry.topic_transitions)

    def page(self, failures: Sequence[InputError] = (), *, files: Sequence[str] = ()) -> str:
        all_timed = all(t["timed"] == t["conversations"] for t in self.topics.values())
        measure = "seconds" if all_timed else "words"
        topics = dict(sorted(self.topics.items(), key=lambda item: -item[1][measure]))
        replies = {
            (code, reply): count
            for ((role, code), (next_role, reply)), count in self.code_transitions.items()
            if (role, next_role) == (CLINICIAN, PATIENT)
        }
        return render_page(
            "index.html",
            title="Conversations",
            styles=["index.css"],
            scripts=["index.js"],
            listed=self.listed,
            limit=MAX_LISTED,
            totals=self.totals,
            topics=topics,
            measure=measure,
            replies=Grid.of(Counter(replies)),
            shifts=Grid.of(self.topic_transitions, list(topics)),
            failures=failures,
            files=files,
        )
