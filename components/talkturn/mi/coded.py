"""One conversation's codes, whoever gave them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from spacy.tokens import Doc

from talkturn.dialogue import read_turns
from talkturn.mi.codebook import Behavior, Codebook, choose_codebook, fine_codes, load_codebook
from talkturn.mi.fidelity.counselling import is_counselling
from talkturn.mi.fidelity.feedback import CodedUtterance, give_feedback
from talkturn.mi.scores import score_codes, withheld_from_a_model
from talkturn.transcript import CLINICIAN, get_column, has_column
from talkturn.transcript.times import turn_seconds

LEVELS = ("code", "subcode", "group", "consistency")
TURN_FIELDS = ("code", "subcode", "topic", "speaker", "role", "text", "start", "end")


@dataclass(kw_only=True)
class CodedConversation:
    """Each list has a value for each row: a turn, or after `by_utterance` an utterance."""

    id: str
    codes: list[str | None]
    subcodes: list[str | None]
    topics: list[str | None]
    speakers: list[str | None]
    roles: list[str | None]
    texts: list[str]
    starts: list[float | None]
    ends: list[float | None]
    # Each turn's `turn._.utterances`, where a pipeline cut them.
    utterances: list[list[dict[str, Any]] | None] | None = None
    # Each turn's cells in the input's other columns, and what the reader set aside or guessed.
    columns: list[dict[str, Any] | None] = field(default_factory=list)
    notices: list[dict[str, Any]] = field(default_factory=list)
    # Whether a model gave the codes.
    predicted: bool = False
    rater: str | None = None
    # The table's own turn numbers, where it has them; or each utterance's turn.
    numbers: list[int] | None = None
    # Whether no codebook describes the codes, so that they count as they are.
    own_scheme: bool = False
    # Where the rows are utterances, the turns that they were cut from.
    whole: "CodedConversation | None" = None

    @classmethod
    def from_doc(cls, doc: Doc) -> Self:
        columns: dict[str, Any] = {f"{name}s": get_column(doc, name) for name in TURN_FIELDS}
        columns |= {name: get_column(doc, name) for name in ("utterances", "columns")}
        columns["notices"] = doc._.notices or []
        return cls(id=doc._.id, predicted=has_column(doc, "code_confidence"), **columns)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """From a line of `results.jsonl`."""
        turns = record["turns"]
        columns: dict[str, Any] = {f"{name}s": [t[name] for t in turns] for name in TURN_FIELDS}
        columns["utterances"] = [turn.get("utterances") for turn in turns]
        predicted = any(turn["code_confidence"] for turn in turns)
        return cls(id=record["id"], predicted=predicted, **columns)

    def by_utterance(self) -> Self:
        """A row for each utterance, coded with its behaviour. Unchanged if none has one."""
        cut = self._cut()
        if not any(utterance.get("behaviour") for _, utterance in cut):
            return self
        turns = [turn for turn, _ in cut]
        of_turn = ("topics", "speakers", "roles", "starts", "ends")
        repeated: dict[str, Any] = {n: [getattr(self, n)[turn] for turn in turns] for n in of_turn}
        return replace(
            self,
            codes=[utterance.get("behaviour") for _, utterance in cut],
            subcodes=[None] * len(cut),
            texts=[self.texts[turn][u["start_char"] : u["end_char"]] for turn, u in cut],
            utterances=None,
            numbers=turns,
            whole=self,
            **repeated,
        )

    def in_units(self, codebook: str | Path | Codebook | None = None) -> Self:
        """By utterance, unless `codebook` was written for the turns' codes and lacks theirs."""
        rows = self.by_utterance()
        if codebook is None or rows is self:
            return rows
        book = load_codebook(codebook)
        return self if book.knows(self.codes) and not book.knows(rows.codes) else rows

    @property
    def scheme(self) -> str | None:
        """The codebook of the pipelines' own behaviours, if these are they."""
        is_ours = self.whole and load_codebook("behaviours").knows(self.codes)
        return "behaviours" if is_ours else None

    def keeps_unknown_codes(self, codebook: Codebook) -> bool:
        return self.own_scheme or (self.predicted and not codebook.fits(self.codes))

    def labels(self, level: str, codebook: Codebook) -> list[str | None]:
        """At one of `LEVELS`. A code that the codebook lacks gives None."""
        fine = fine_codes(self.codes, self.subcodes)
        codes = fine if level == "subcode" else self.codes
        keeps_unknown = self.keeps_unknown_codes(codebook)
        return [
            _label(code, behavior, level) if behavior else code if keeps_unknown else None
            for code, behavior in zip(codes, codebook.find_all(fine, self.roles), strict=True)
        ]

    def fidelity(
        self,
        *,
        codebook: str | Path | Codebook | None = None,
        definition: str | None = None,
        counselling: bool | None = None,
    ) -> dict[str, Any]:
        """The scores of `doc._.mi`. What people chose to code as MI is taken for counselling."""
        rows = self.in_units(codebook)
        whole = rows.whole or rows
        book = choose_codebook(codebook or rows.scheme, rows.codes)
        if counselling is None:
            spoken = zip(whole.speakers, whole.texts, strict=True)
            counselling = not self.predicted or is_counselling(read_turns(spoken))
        seconds = turn_seconds(whole.starts, whole.ends)
        turns = rows.numbers if rows.whole else None
        if turns:  # A turn's time is given once, to its first utterance.
            firsts = zip(turns, [None, *turns], strict=False)
            seconds = [seconds[turn] if turn != before else None for turn, before in firsts]
        scores = score_codes(
            rows.codes,
            rows.subcodes,
            codebook=book,
            definition=definition,
            counselling=counselling,
            roles=rows.roles,
            words=[len(text.split()) for text in rows.texts],
            seconds=seconds,
            turns=turns,
        )
        scores |= {"unit": "utterance" if rows.whole else "turn", "unreliable": []}
        if self.predicted:
            scores |= withheld_from_a_model(scores)
        has_feedback = counselling and rows.whole
        feedback = give_feedback(rows._coded_utterances(book), scores) if has_feedback else None
        return scores | {"feedback": feedback}

    def _cut(self) -> list[tuple[int, dict[str, Any]]]:
        return [(turn, u) for turn, each in enumerate(self.utterances or ()) for u in each or ()]

    def _coded_utterances(self, codebook: Codebook) -> list[CodedUtterance]:
        assert self.whole is not None
        behaviors = codebook.find_all(self.codes, self.roles)
        return [
            CodedUtterance(turn, behavior.role, text, behavior, fields)
            for (turn, fields), text, behavior in zip(
                self.whole._cut(), self.texts, behaviors, strict=True
            )
            if behavior and behavior.role
        ]


def _label(code: str | None, behavior: Behavior, level: str) -> str | None:
    if level in ("code", "subcode"):
        return code
    if level == "consistency" and behavior.role == CLINICIAN:
        return behavior.broad_mi or "other"
    return behavior.role and behavior.coarse
