"""`talkturn_fidelity`: sets `doc._.mi` from the turns' codes."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc

from talkturn.component import ConversationPipe
from talkturn.mi.codebook import best_codebook, load_codebook
from talkturn.mi.scores import score_codes
from talkturn.transcript import get_column, has_column


def speaking_seconds(
    starts: Sequence[float | None], ends: Sequence[float | None]
) -> list[float | None]:
    """A turn with no end lasts until the next one starts."""
    next_starts = [*starts[1:], None]
    stops = [late if end is None else end for end, late in zip(ends, next_starts, strict=False)]
    return [
        None if start is None or stop is None or stop < start else stop - start
        for start, stop in zip(starts, stops, strict=True)
    ]


class Fidelity(ConversationPipe):
    def __init__(
        self, name: str, *, codebook: str | None, definition: str | None, counselling: bool | None
    ) -> None:
        super().__init__(name)
        self.codebook = load_codebook(codebook) if codebook else None
        self.definition, self.counselling = definition, counselling

    def annotate(self, doc: Doc) -> None:
        codes = get_column(doc, "code")
        if not any(codes):
            doc._.mi = None
            return
        doc._.mi = score_codes(
            codes,
            get_column(doc, "subcode"),
            codebook=self.codebook or best_codebook(codes),
            definition=self.definition,
            counselling=self._is_counselling(doc),
            roles=get_column(doc, "role"),
            words=[len(text.split()) for text in get_column(doc, "text")],
            seconds=speaking_seconds(get_column(doc, "start"), get_column(doc, "end")),
        )

    def _is_counselling(self, doc: Doc) -> bool:
        if self.counselling is not None:
            return self.counselling
        if not has_column(doc, "code_confidence"):
            return True  # People chose to code it as MI.
        codes = get_column(doc, "code")
        return codes.count("change") + codes.count("sustain") > codes.count("neutral") / 4


@Language.factory(
    "talkturn_fidelity", default_config={"codebook": None, "definition": None, "counselling": None}
)
def make_fidelity(
    nlp: Language, name: str, codebook: str | None, definition: str | None, counselling: bool | None
) -> Fidelity:
    return Fidelity(name, codebook=codebook, definition=definition, counselling=counselling)
