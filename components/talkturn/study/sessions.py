"""A study's conversations, each reduced to its metadata and the figures that can be compared."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, NamedTuple

from talkturn.errors import TalkturnError
from talkturn.mi.scores import UNRELIABLE
from talkturn.mi.table import SCORES
from talkturn.phq9 import ITEMS
from talkturn.readers.tables import name_key
from talkturn.report.records import Record
from talkturn.study.metadata import Metadata, join_metadata
from talkturn.topics.names import topic_name
from talkturn.typed_labels import listed, usual_spellings

MI_SCORE, MI_COUNT, TOPIC, PHQ9 = "mi_score", "mi_count", "topic_share", "phq9"
# They are as doubtful as the score that is made of them.
PARTS_OF = {
    "percent_complex_reflections": ("n_simple_reflection", "n_complex_reflection"),
    "percent_open_questions": ("n_open_question", "n_closed_question"),
}
DATE_LAYOUTS = (
    *("%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y"),
    *("%B %d, %Y", "%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d-%m-%Y", "%m-%d-%Y"),
)


class Measure(NamedTuple):
    family: str
    name: str
    label: str


class Session(NamedTuple):
    """`values` lacks what is undefined for it."""

    id: str
    metadata: dict[str, Any]
    values: dict[str, float]


@dataclass
class Study:
    """`doubtful` names the measures for which the model does not follow human coders."""

    sessions: list[Session]
    measures: list[Measure]
    doubtful: set[str]

    @classmethod
    def of(cls, records: Iterable[Record], metadata: Metadata | None = None) -> "Study":
        sessions, doubtful, with_topics = [], set[str](), []
        counts: dict[str, None] = {}
        topics: dict[str, None] = {}
        for record in records:
            mi, found = record["mi"] or {}, record["topics"] or {}
            values = {name: mi.get(name) for name in SCORES}
            values |= {f"n_{group}": n for group, n in mi.get("counts", {}).items()}
            for item, finding in (record["phq9"] or {}).items():
                values[f"phq9_{item}"] = finding["status"] == "present"
            if words := sum(amounts["words"] for amounts in found.values()):
                values |= {f"topic_{name}": each["words"] / words for name, each in found.items()}
            own = join_metadata(record["metadata"], metadata.row(record["id"]) if metadata else {})
            known = {name: float(value) for name, value in values.items() if value is not None}
            sessions.append(Session(record["id"], own, known))
            with_topics += sessions[-1:] if words else []
            counts |= dict.fromkeys(mi.get("counts", ()))
            topics |= dict.fromkeys(found)
            doubtful.update(mi.get("unreliable", UNRELIABLE) if mi else ())
        for session in with_topics:
            for name in topics:
                session.values.setdefault(f"topic_{name}", 0.0)
        measures = [
            *(Measure(MI_SCORE, name, _label(name)) for name in SCORES),
            *(Measure(MI_COUNT, f"n_{name}", _label(f"count of {name}")) for name in counts),
            *(Measure(TOPIC, f"topic_{name}", topic_name(name)) for name in sorted(topics)),
            *(Measure(PHQ9, f"phq9_{item}", label) for item, label in ITEMS.items()),
        ]
        measured = {name for session in sessions for name in session.values}
        doubtful.update([part for name in doubtful for part in PARTS_OF.get(name, ())])
        return cls(sessions, [each for each in measures if each.name in measured], doubtful)

    @property
    def columns(self) -> list[str]:
        return list({name: None for session in self.sessions for name in session.metadata})

    def find_column(self, usual: Iterable[str]) -> str | None:
        columns = {name_key(name): name for name in self.columns}
        return next((columns[key] for key in map(name_key, usual) if key in columns), None)

    def column(self, name: str) -> list[str | None]:
        """Each session's value, in one spelling: `Control` and `control` are one group."""
        if (found := name if name in self.columns else self.find_column([name])) is None:
            have = f"They have: {listed(self.columns)}." if self.columns else "They have none."
            raise TalkturnError(
                f"The results have no metadata column '{name}'. {have} Add it with --metadata."
            )
        cells = (session.metadata.get(found) for session in self.sessions)
        typed = [None if cell is None else " ".join(str(cell).split()) for cell in cells]
        usual = usual_spellings(typed, str.casefold)
        return [usual.get(cell or "") for cell in typed]

    def choose(self, names: Sequence[str]) -> list[Measure]:
        """The measures of these names or families, or with no names, all that can be trusted."""
        known = [measure.name for measure in self.measures]
        for name in set(names) - {*known, MI_SCORE, MI_COUNT, TOPIC, PHQ9}:
            raise TalkturnError(f"There is no measure '{name}'. There are: {', '.join(known)}.")
        return [
            each
            for each in self.measures
            if each.name in names
            or (each.name not in self.doubtful and (not names or each.family in names))
        ]


def read_dates(cells: Sequence[str | None]) -> list[date | None]:
    """One layout must fit the whole column, and no other may read it differently."""
    texts = sorted(set(filter(None, cells)))
    readings = set()
    for layout in (None, *DATE_LAYOUTS):
        try:
            readings.add(tuple(_read_date(text, layout) for text in texts))
        except ValueError:
            continue
    if len(readings) != 1:
        cause = "may have the day or the month first" if readings else "cannot all be read"
        raise TalkturnError(f"its dates {cause}. Write them as 2026-03-31")
    dates = dict(zip(texts, readings.pop(), strict=True))
    return [dates.get(cell or "") for cell in cells]


def _label(name: str) -> str:
    words = name.replace("_", " ").replace("to question", "to question ratio")
    words = re.sub(r"\bmi ", "MI-", words).replace("nonadherent", "non-adherent")
    return words[0].upper() + words[1:]


def _read_date(text: str, layout: str | None) -> date:
    return (datetime.strptime(text, layout) if layout else datetime.fromisoformat(text)).date()
