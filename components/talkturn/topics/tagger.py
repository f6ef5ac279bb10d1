"""`talkturn_topic_tagger`: the topic of each turn, seen among its neighbours."""

from collections.abc import Iterable
from typing import Any

from spacy.language import Language
from spacy.training import Example

from talkturn.learning.labeller import TurnLabeller
from talkturn.learning.scores import pipe_scores


class TopicTagger(TurnLabeller):
    column = "topic"

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return pipe_scores(examples, self.column)


@Language.factory(
    "talkturn_topic_tagger",
    default_config={"classifier": {"@misc": "talkturn.ContextNetwork.v1"}, "balance": 0.2},
    default_score_weights={"topic_acc": 0.5, "topic_macro_f": 0.5},
)
def make_topic_tagger(nlp: Language, name: str, classifier: Any, balance: float) -> TopicTagger:
    return TopicTagger(name, classifier=classifier, balance=balance)
