"""Every table's columns, declared once for CSV, pandas, Spark and the data dictionary."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from talkturn.mi.table import FIDELITY_COLUMNS, PARTS, SCORES
from talkturn.phq9 import ITEMS
from talkturn.report import rows
from talkturn.report.records import Record
from talkturn.report.spreadsheet import free_names


class Column(NamedTuple):
    name: str
    type: type  # str, int, float or bool. Any value may be None.
    meaning: str


@dataclass(frozen=True)
class Table:
    name: str
    build: Callable[[Record], Iterable[rows.Row]]
    columns: tuple[Column, ...]
    # Where the last column packs the user's own columns as JSON, this gives their names.
    packed: Callable[[Record], Iterable[str]] | None = None

    @property
    def header(self) -> list[str]:
        return [column.name for column in self.columns]

    def rows(self, record: Record) -> Iterator[list[Any]]:
        """One conversation's rows, in the order of the columns."""
        names = self.header[1:]
        return ([record["id"], *map(row.get, names)] for row in self.build(record))

    def unpacked(self, names: Iterable[str]) -> tuple[Column, ...]:
        """The columns, with the user's own in place of the one that packs them."""
        renamed = free_names(names, self.header).items()
        return (*self.columns[:-1], *(Column(new, str, f"Your column {n}") for n, new in renamed))


def _table(
    name: str,
    build: Callable[[Record], Iterable[rows.Row]],
    *columns: Column,
    packed: Callable[[Record], Iterable[str]] | None = None,
) -> Table:
    key = Column("conversation_id", str, "The conversation; it joins the tables")
    return Table(name, build, (key, *columns), packed)


def _fidelity_type(name: str) -> type:
    if name.startswith("n_") or (name in SCORES and name.startswith("mi_")):
        return int
    if name in SCORES or name in [f"percent_change_talk_{part}" for part in PARTS]:
        return float
    return bool if name == "counselling" else str


TURN = Column("turn", int, "The turn's place in its conversation, from 0")
SPEAKER = Column("speaker", str, "The speaker, as the transcript names them")
ROLE = Column("role", str, "clinician, patient or other")
START = Column("start", float, "When the turn starts, in seconds")
END = Column("end", float, "When the turn ends, in seconds")
TEXT = Column("text", str, "What was said in the turn")
WORDS = Column("words", int, "Words, counted between spaces")
TURN_COUNT = Column("turns", int, "Turns")
CITED = Column("turns", str, "The turns that it cites, with spaces between")
FACT_DETAILS = {
    "onset": "When it began",
    "site": "Where in the body",
    "amount": "How much",
    "relative": "Whose family history it is",
    "reaction": "The allergic reaction",
    "dose": "A medicine's current dose",
    "frequency": "How often",
    "change": "What was decided about a medicine in this conversation",
}

CONVERSATIONS = _table(
    "conversations",
    rows.conversation_rows,
    Column("source", str, "The file that it came from"),
    TURN_COUNT,
    WORDS,
    Column("seconds", float, "From the transcript's first time to its last"),
    Column("speakers", int, "Named speakers"),
    Column("roles_inferred", bool, "Whether any role was inferred from speech"),
    Column("main_topic", str, "The topic with the most words"),
    Column("main_topic_name", str, "That topic in plain words"),
    Column("intent", str, "What it asks for, if the pipeline routes messages"),
    Column("medication_mentions", int, "Rows in the medications table"),
    *(
        Column(f"phq9_{item}", str, f"{name}: present, denied, unclear or not_found")
        for item, name in ITEMS.items()
    ),
    *(Column(name, _fidelity_type(name), text) for name, text in FIDELITY_COLUMNS.items()),
    Column("notices", int, "Rows in the notices table"),
    Column("talkturn_version", str, "The version of talkturn that gave this result"),
    Column("metadata", str, "The metadata and the input's constant columns, as a JSON object"),
    packed=rows.metadata_names,
)
TURNS = _table(
    "turns",
    rows.turn_rows,
    TURN,
    SPEAKER,
    ROLE,
    Column("role_inferred", bool, "Whether the role was inferred from speech"),
    START,
    END,
    TEXT,
    WORDS,
    Column("topic", str, "The predicted topic"),
    Column("topic_confidence", float, "The probability that the topic is right"),
    Column("code", str, "The predicted MI code"),
    Column("subcode", str, "The kind of question, reflection or input"),
    Column("code_confidence", float, "The probability that the code is right"),
    Column("change_talk_next", float, "The probability that the patient answers with change talk"),
    Column("topic_reviewed", bool, "Whether a person confirmed or corrected the topic"),
    Column("code_reviewed", bool, "Whether a person confirmed or corrected the code"),
    Column("columns", str, "The input table's other columns, as a JSON object"),
    packed=rows.input_column_names,
)
UTTERANCES = _table(
    "utterances",
    rows.utterance_rows,
    Column("utterance", int, "The utterance's place in its conversation, from 0"),
    TURN,
    SPEAKER,
    ROLE,
    Column("start_char", int, "Where it starts in the turn's text"),
    Column("end_char", int, "Where it ends in the turn's text"),
    Column("text", str, "The utterance: one complete thought"),
    Column("behaviour", str, "The predicted MI behaviour"),
    Column("confidence", float, "The probability that the behaviour is right"),
    Column("kind", str, "The kind of change or sustain talk, such as desire or commitment"),
    Column("aim", str, "Whether a question or reflection aims at change or at sustain talk"),
    Column("behaviour_reviewed", bool, "Whether a person confirmed or corrected the behaviour"),
)
FACTS = _table(
    "facts",
    rows.fact_rows,
    Column("kind", str, "Such as symptom, history, allergy, medication, finding or order"),
    Column("type", str, "The type of an order or an allergy"),
    Column("name", str, "A plain term for it; a fact has one row in a conversation"),
    Column("status", str, "Its final status; what was not found has no row, and is not denied"),
    Column("detail", str, "Its onset, site, dose and the like, in the speaker's words"),
    *(Column(name, str, meaning) for name, meaning in FACT_DETAILS.items()),
    Column("complaint", bool, "Whether it is the presenting complaint"),
    Column("said", str, "The words that were used for it"),
    Column("quote", str, "The clause that best says it"),
    CITED,
)
NOTICES = _table(
    "notices",
    rows.notice_rows,
    Column("turn", int, "The turn that it is about, if it is about one"),
    Column("message", str, "What was set aside or guessed"),
)
TOPICS = _table(
    "topics",
    rows.topic_rows,
    Column("topic", str, "A topic that came up; one that did not has no row"),
    Column("topic_name", str, "The topic in plain words"),
    TURN_COUNT,
    WORDS,
    Column("seconds", float, "Time on the topic"),
    Column("segments", int, "How many times it came up"),
    Column("first_turn", int, "The turn at which it first came up"),
)
MEDICATIONS = _table(
    "medications",
    rows.medication_rows,
    TURN,
    SPEAKER,
    ROLE,
    Column("drug", str, "The drug as it was said; a row is one mention"),
    Column("ingredient", str, "Its US generic name"),
    Column("status", str, "Such as taking, starting, stopped, denied, allergy or other_person"),
    Column("strength", str, "Such as 50 mg"),
    Column("frequency", str, "How often"),
    Column("route", str, "How it is taken"),
    Column("duration", str, "For how long"),
    Column("form", str, "Such as tablet or inhaler"),
    Column("dose_amount", str, "How much at a time, such as two puffs"),
    Column("intake_time", str, "Such as before meals"),
    Column("necessity", str, "Whether it is taken only as needed"),
    Column("dispense_amount", str, "How much is supplied"),
    Column("refill", str, "Refills"),
    Column("rxcui", str, "Its RxNorm identifier, if the pipeline was given RxNorm"),
    Column("cue", str, "The words that gave the status"),
)
PHQ9_EVIDENCE = _table(
    "phq9_evidence",
    rows.evidence_rows,
    Column("item", str, f"The PHQ-9 item: {', '.join(ITEMS)}"),
    Column("status", str, "What this row's evidence says: present, denied or unclear"),
    Column("item_status", str, "What all of the item's evidence says; present outweighs denied"),
    TURN,
    SPEAKER,
    Column("cue", str, "The words that are the evidence"),
    TEXT,
    Column("question_turn", int, "The turn of the question that it answers"),
    Column("question", str, "That question"),
)
SUMMARY = _table(
    "summary",
    rows.summary_rows,
    Column("line", int, "The line's place in the summary, from 0"),
    Column("section", str, "The heading that it stands under"),
    Column("text", str, "The line"),
    CITED,
)
TABLES = (
    *(CONVERSATIONS, TURNS, UTTERANCES, TOPICS, FACTS),
    *(MEDICATIONS, PHQ9_EVIDENCE, SUMMARY, NOTICES),
)

# These two are about a whole run.
FAILURES = (
    Column("source", str, "The file that could not be read, or not all of it"),
    Column("line", int, "Where in the file"),
    Column("cause", str, "What was wrong"),
)
TRANSITIONS = (
    Column("given_role", str, "The role in the earlier of two neighbouring turns"),
    Column("given", str, "The code of the earlier turn"),
    Column("next_role", str, "The role in the later turn"),
    Column("next", str, "The code of the later turn"),
    Column("count", int, "How often this pair occurs, over all conversations"),
    Column("probability", float, "The pair's share of all that follows the given code"),
    Column("expected", float, "The count if, for these two roles, the codes were independent"),
    Column("odds_ratio", float, "The odds of next after given, over those after other codes"),
    Column("odds_ratio_low", float, "The lower end of its 95% interval"),
    Column("odds_ratio_high", float, "The upper end of its 95% interval"),
    Column("yules_q", float, "Yule's Q, from -1 to 1"),
)
