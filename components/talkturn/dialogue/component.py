"""`talkturn_dialogue`."""

from spacy.language import Language
from spacy.tokens import Doc

from talkturn.component import ConversationPipe


class DialoguePipe(ConversationPipe):
    def annotate(self, doc: Doc) -> None:
        pass


@Language.factory("talkturn_dialogue")
def make_dialogue(nlp: Language, name: str) -> DialoguePipe:
    return DialoguePipe(name)
