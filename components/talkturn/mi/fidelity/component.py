"""`talkturn_fidelity`: sets `doc._.mi` from the utterances' behaviours, or else turns' codes."""

from spacy.language import Language
from spacy.tokens import Doc

from talkturn.component import ConversationPipe
from talkturn.dialogue import read
from talkturn.mi.codebook import load_codebook
from talkturn.mi.coded import CodedConversation
from talkturn.mi.fidelity.counselling import is_counselling


class Fidelity(ConversationPipe):
    def __init__(
        self, name: str, *, codebook: str | None, definition: str | None, counselling: bool | None
    ) -> None:
        super().__init__(name)
        self.codebook = load_codebook(codebook) if codebook else None
        self.definition, self.counselling = definition, counselling

    def annotate(self, doc: Doc) -> None:
        conversation = CodedConversation.from_doc(doc)
        doc._.mi = None
        if any(conversation.codes):
            counselling = self.counselling
            if counselling is None and conversation.predicted:  # The Doc is already read.
                counselling = is_counselling(read(doc))
            doc._.mi = conversation.fidelity(
                codebook=self.codebook, definition=self.definition, counselling=counselling
            )


@Language.factory(
    "talkturn_fidelity",
    default_config={"codebook": None, "definition": None, "counselling": None},
    requires=["span._.code"],
    assigns=["doc._.mi"],
)
def make_fidelity(
    nlp: Language, name: str, codebook: str | None, definition: str | None, counselling: bool | None
) -> Fidelity:
    return Fidelity(name, codebook=codebook, definition=definition, counselling=counselling)
