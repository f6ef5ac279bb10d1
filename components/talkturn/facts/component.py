"""`talkturn_facts`."""

from spacy.language import Language
from spacy.tokens import Doc

from talkturn.component import ConversationPipe


class FactsPipe(ConversationPipe):
    def annotate(self, doc: Doc) -> None:
        pass


@Language.factory("talkturn_facts")
def make_facts(nlp: Language, name: str) -> FactsPipe:
    return FactsPipe(name)
