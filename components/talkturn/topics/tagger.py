"""`talkturn_topic_tagger`: the topic of each turn, seen among its neighbours."""

from collections.abc import Callable, Iterable
from typing import Any

import spacy
from spacy.language import Language
from spacy.training import Example
from thinc.api import Model

from talkturn.learning.labeller import Labeller
from talkturn.learning.scores import Scorer, pipe_scores, printable_per_type

DEFAULT_MODEL = {
    "@architectures": "talkturn.ContextEnsemble.v1",
    "width": 128,
    "networks": 3,
    "reach": 64,
    "input_dropout": 0.2,
    "encoder_dropout": 0.45,
    "max_ngrams": 0,
    "utterances": False,
}


class TopicTagger(Labeller):
    factory, column, turn_labels = "talkturn_topic_tagger", "topic", ("topic",)


def score_topics(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """`spacy evaluate` prints only spaCy's own scores, so topics also go by a textcat's names."""
    scores = pipe_scores(examples, "topic")
    if scores["topic_acc"] is None:
        return scores
    return scores | {
        "cats_score": scores["topic_macro_f"],
        "cats_score_desc": "macro F of topics",
        "cats_f_per_type": printable_per_type(scores["topic_per_type"]),
    }


@spacy.registry.scorers("talkturn.topic_scorer.v1")
def make_topic_scorer() -> Scorer:
    return score_topics


@Language.factory(
    "talkturn_topic_tagger",
    default_config={
        "model": DEFAULT_MODEL,
        "classifier": None,
        "balance": 0.2,
        "scorer": {"@scorers": "talkturn.topic_scorer.v1"},
    },
    requires=["span._.role"],
    assigns=["span._.topic", "span._.topic_confidence", "span._.topic_probs"],
    default_score_weights={"topic_acc": 0.5, "topic_macro_f": 0.5},
)
def make_topic_tagger(
    nlp: Language, name: str, model: Model, classifier: Any, balance: float, scorer: Callable | None
) -> TopicTagger:
    """`balance` favours rare topics: 0 not at all, 1 as if all were equally common."""
    classifiers = {"topic": classifier} if classifier else {}
    return TopicTagger(nlp, model, name, classifiers=classifiers, balance=balance, scorer=scorer)
