"""`talkturn_stanza`: Stanza's i2b2 problems, tests and treatments, as in Davoudi et al. 2022."""

from functools import cached_property, partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from talkturn.component import ConversationPipe
from talkturn.errors import TalkturnError, import_extra
from talkturn.transcript import get_column, set_column

SPANS_KEY = "i2b2"


class StanzaEntities(ConversationPipe):
    """Stanza is given our own tokens and sentences, so its entities always align with them.

    Its weights stay in Stanza's folder. They are neither saved with the pipeline nor downloaded.
    """

    def __init__(self, name: str, *, model: str = "i2b2", model_dir: str | None = None) -> None:
        super().__init__(name)
        self.model, self.model_dir = model, model_dir

    @cached_property
    def _tagger(self) -> Any:
        stanza = import_extra("stanza", extra="stanza")
        folder = {"dir": self.model_dir} if self.model_dir else {}
        try:
            tagger = stanza.Pipeline(
                "en",
                package=None,
                processors={"tokenize": "mimic", "ner": self.model},
                tokenize_pretokenized=True,
                download_method=None,
                logging_level="ERROR",
                **folder,
            )
        except (FileNotFoundError, ValueError) as error:
            raise self._not_downloaded() from error
        if "ner" not in tagger.processors:
            raise self._not_downloaded()
        return tagger

    def _not_downloaded(self) -> TalkturnError:
        folder = f", model_dir={self.model_dir!r}" if self.model_dir else ""
        return TalkturnError(
            f"Stanza's '{self.model}' model could not be loaded. Download it once, in Python: "
            f"stanza.download('en', package=None, processors={{'tokenize': 'mimic', "
            f"'ner': '{self.model}'}}{folder})"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Each worker process loads the model for itself."""
        return partial(type(self), model=self.model, model_dir=self.model_dir), (self.name,)

    def annotate(self, doc: Doc) -> None:
        from talkturn.dialogue import read

        found = read(doc).sentences
        tokens = [
            [token for token in doc[first:end] if not token.is_space]
            for first, end in zip(found.first_tokens, found.end_tokens, strict=True)
        ]
        words = [[token.text for token in sentence] for sentence in tokens]
        tagged = self._tagger(words).sentences if words else []
        offsets = get_column(doc, "offset")
        spans = []
        column: list[list[dict[str, Any]]] = [[] for _ in offsets]
        for turn, own, sentence in zip(found.turns, tokens, tagged, strict=True):
            for entity in sentence.ents:
                # Stanza numbers a sentence's tokens from 1.
                first, last = (own[entity.tokens[end].id[0] - 1] for end in (0, -1))
                span = Span(doc, first.i, last.i + 1, label=entity.type)
                start, end = span.start_char - offsets[turn], span.end_char - offsets[turn]
                spans.append(span)
                column[turn].append(
                    {"label": entity.type, "text": span.text, "start": start, "end": end}
                )
        doc.spans[SPANS_KEY] = spans
        set_column(doc, "entities", column)


@Language.factory(
    "talkturn_stanza",
    requires=[],
    assigns=["doc.spans"],
    default_config={"model": "i2b2", "model_dir": None},
)
def make_stanza(nlp: Language, name: str, model: str, model_dir: str | None) -> StanzaEntities:
    return StanzaEntities(name, model=model, model_dir=model_dir)
