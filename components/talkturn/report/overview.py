"""The index page of a run, gathered one conversation at a time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from talkturn.errors import InputError
from talkturn.mi.coded import CodedConversation
from talkturn.mi.sequences import Event, transitions
from talkturn.report import counselling, findings, rows
from talkturn.report.conversation import PAGES, file_stem
from talkturn.report.formatting import spaced
from talkturn.report.grid import Grid
from talkturn.report.pages import render_page
from talkturn.report.records import Record
from talkturn.topics.names import topic_name
from talkturn.transcript import CLINICIAN, PATIENT

INDEX = "index.html"
# A browser slows past this. As many again are listed if they have suicide evidence.
MAX_LISTED = 2_000
MAX_NOTICES = 200
# A column with more values than this is found by searching, and has no menu.
MAX_CHOICES = 100
# The kinds of fact that have set names. The others are in the speaker's words.
FILTERED_FACTS = {
    "symptom": "{}",
    "history": "{}",
    "family": "{} in the family",
    "social": "{}",
    "allergy": "{} (allergy)",
    "medication": "{}",
}


class Listed(NamedTuple):
    """A row of the table of conversations. `topics` gives each one's first turn and words."""

    id: str
    page: str | None
    turns: int
    words: int
    seconds: float | None
    suicide: str | None
    symptoms: int | None
    drugs: int | None
    reflection_to_question: float | None
    percent_mi_consistent: float | None
    topics: dict[str, tuple[int, int]]
    metadata: dict[str, Any]
    facts: list[tuple[str, str]]  # The kind, and such as "chest pain: present".


class Entry(NamedTuple):
    """What a conversation adds to the index. It holds nothing of what was said."""

    row: Listed
    topics: dict[str, dict[str, Any]]
    code_transitions: Counter[tuple[Event, Event]]
    topic_transitions: Counter[tuple[str, str]]
    notices: list[dict[str, Any]]


def make_entry(record: Record, *, has_page: bool = True, stem: str | None = None) -> Entry:
    """`stem` names the conversation's page, where that is not named after its id."""
    turns, phq9, mi = record["turns"], record["phq9"], counselling.counselling_mi(record) or {}
    drugs = {row["ingredient"] or row["drug"].lower() for row in rows.medication_rows(record)}
    row = Listed(
        id=record["id"],
        page=f"{PAGES}/{stem or file_stem(record['id'])}.html" if has_page else None,
        turns=len(turns),
        words=sum(map(rows.word_count, turns)),
        seconds=rows.duration(record),
        suicide=findings.suicide_status(record),
        symptoms=sum(item["status"] == "present" for item in phq9.values()) if phq9 else None,
        drugs=len(drugs) if rows.sought_medications(record) else None,
        reflection_to_question=mi.get("reflection_to_question"),
        percent_mi_consistent=mi.get("percent_mi_consistent")
        if mi.get("unit") == "utterance"
        else None,
        topics={row["topic"]: (row["first_turn"], row["words"]) for row in rows.topic_rows(record)},
        metadata={k: v for k, v in (record.get("metadata") or {}).items() if v not in (None, "")},
        facts=[
            (kind, f"{FILTERED_FACTS[kind].format(fact['name'])}: {fact['status']}")
            for fact in record.get("facts") or ()
            if (kind := fact["kind"]) in FILTERED_FACTS
        ],
    )
    coded = CodedConversation.from_record(record).by_utterance()
    codes = transitions(zip(coded.roles, coded.codes, strict=True))
    topics = pairwise(segment["topic"] for segment in record["segments"] or ())
    notices = record.get("notices") or []
    return Entry(row, record["topics"] or {}, Counter(codes), Counter(topics), notices)


class Overview:
    def __init__(self) -> None:
        self.listed: list[Listed] = []
        self.notices: list[tuple[Listed, dict[str, Any]]] = []
        self.totals: Counter[str] = Counter()
        self.topics: dict[str, Counter[str]] = defaultdict(Counter)
        self.code_transitions: Counter[tuple[Event, Event]] = Counter()
        self.topic_transitions: Counter[tuple[str, str]] = Counter()

    def add(self, entry: Entry) -> None:
        row = entry.row
        if len(self.listed) < MAX_LISTED * (2 if row.suicide in ("present", "unclear") else 1):
            self.listed.append(row)
        self.notices += [(row, each) for each in entry.notices[: MAX_NOTICES - len(self.notices)]]
        self.totals.update(conversations=1, turns=row.turns, words=row.words)
        self.totals.update({row.suicide or "unassessed": 1, "notices": len(entry.notices)})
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
            (spaced(code), spaced(reply)): count
            for ((role, code), (next_role, reply)), count in self.code_transitions.items()
            if (role, next_role) == (CLINICIAN, PATIENT)
        }
        facts = sorted({fact for row in self.listed for fact in row.facts})
        numbers = {fact: number for number, fact in enumerate(facts)}
        return render_page(
            "index.html",
            title="Conversations",
            data={
                "facts": [name for _, name in facts],
                "topics": [f"{topic_name(topic)}\n{topic}" for topic in topics],
                "rows": [[numbers[fact] for fact in row.facts] for row in self.listed],
            },
            styles=["index.css"],
            scripts=["index.js"],
            listed=self.listed,
            metadata=self._metadata_choices(),
            facts=[(kind, name, number) for (kind, name), number in numbers.items()],
            notices=self.notices,
            limit=MAX_LISTED,
            totals=self.totals,
            topics=topics,
            measure=measure,
            replies=Grid.of(Counter(replies)),
            shifts=Grid.of(self.topic_transitions, list(topics)),
            failures=failures,
            files=files,
        )

    def _metadata_choices(self) -> dict[str, list[str]]:
        """Each column, with its values where they are few enough for a menu."""
        values: dict[str, set[str]] = defaultdict(set)
        for row in self.listed:
            for column, value in row.metadata.items():
                values[column].add(str(value))
        return {
            column: sorted(found) if len(found) <= MAX_CHOICES else []
            for column, found in values.items()
        }
