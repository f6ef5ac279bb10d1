"""One conversation's codes, whoever gave them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from spacy.tokens import Doc

from talkturn.mi.codebook import Codebook, choose_codebook, fine_codes
from talkturn.mi.fidelity.counselling import is_counselling
from talkturn.mi.scores import score_codes
from talkturn.topics.visit import turn_seconds
from talkturn.transcript import get_column, has_column


@dataclass(kw_only=True)
class CodedConversation:
    """Each list has a value for each turn. `predicted` says that a model gave the codes."""

    id: str
    codes: list[str | None]
    subcodes: list[str | None]
    topics: list[str | None]
    speakers: list[str | None]
    roles: list[str | None]
    texts: list[str]
    starts: list[float | None]
    ends: list[float | None]
    predicted: bool = False
    rater: str | None = None
    # The table's own turn numbers, where it has them.
    numbers: list[int] | None = None

    @classmethod
    def from_doc(cls, doc: Doc) -> Self:
        names = ("code", "subcode", "topic", "speaker", "role", "text", "start", "end")
        columns: dict[str, Any] = {f"{name}s": get_column(doc, name) for name in names}
        return cls(id=doc._.id, predicted=has_column(doc, "code_confidence"), **columns)

    def labels(self, level: str, codebook: Codebook) -> list[str | None]:
        """At the level "code", "subcode" or "group". An unknown code is its own group."""
        if level != "group":
            return fine_codes(self.codes, self.subcodes) if level == "subcode" else self.codes
        found = zip(self.codes, codebook.find_all(self.codes, self.roles), strict=True)
        return [code if each is None else each.role and each.coarse for code, each in found]

    def fidelity(
        self,
        *,
        codebook: str | Path | Codebook | None = None,
        definition: str | None = None,
        counselling: bool | None = None,
    ) -> dict[str, Any]:
        """The scores of `doc._.mi`. What people chose to code as MI is taken for counselling."""
        book = choose_codebook(codebook, self.codes)
        if counselling is None:
            behaviors = book.find_all(self.codes)
            counselling = not self.predicted or is_counselling(behaviors, self.topics)
        scores = score_codes(
            self.codes,
            self.subcodes,
            codebook=book,
            definition=definition,
            counselling=counselling,
            roles=self.roles,
            words=[len(text.split()) for text in self.texts],
            seconds=turn_seconds(self.starts, self.ends),
        )
        if self.predicted and scores["grades"]["percent_complex_reflections"]:
            scores["grade_note"] += " A model tells complex from simple reflections poorly."
        return scores
