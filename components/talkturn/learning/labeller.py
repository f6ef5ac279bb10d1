"""The trainable component behind the topic tagger and the MI coder."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from thinc.api import Model, Optimizer, set_dropout_rate

from talkturn.component import ConversationPipe, batch_by_tokens
from talkturn.errors import TalkturnError
from talkturn.features import Fingerprint, TurnFeatures, find_featurizer, turn_features
from talkturn.learning.annotation import set_turn_labels
from talkturn.learning.architectures import size_outputs
from talkturn.learning.estimators import FittedClassifier, TurnClassifier, fit_classifiers
from talkturn.learning.gold import NO_LABEL_GROUP, Gold, GoldRows, gold_rows
from talkturn.learning.inputs import Batch, Rows
from talkturn.learning.label_set import LabelSet, cross_entropy
from talkturn.learning.ngram_layer import add_ngrams
from talkturn.learning.pooling import pool
from talkturn.learning.tfidf import shared_ngrams
from talkturn.stored import State, bundled_state
from talkturn.threads import one_blas_thread
from talkturn.transcript import ensure_turns, get_column


@dataclass
class Prediction:
    """For each label set, its raw scores: a row for each of the batch's rows, or of its turns."""

    batch: Batch
    scores: dict[str, np.ndarray]
    salience: np.ndarray


class Labeller(ConversationPipe, TrainablePipe):
    """A network scores rows, which are turns or utterances, on one or more sets of labels.

    Where the config gives a `classifier`, that is fitted to whole turns in the network's place.
    """

    format_version = 2
    factory: str
    column: str
    turn_labels: tuple[str, ...]  # The label sets that are of whole turns.

    def __init__(
        self,
        nlp: Language,
        model: Model,
        name: str,
        *,
        classifiers: Mapping[str, TurnClassifier],
        balance: float,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        TrainablePipe.__init__(self, nlp.vocab, model, name)
        self.nlp, self.classifiers, self.balance, self.scorer = nlp, classifiers, balance, scorer
        self.label_sets: dict[str, LabelSet] = {}
        self.fitted: dict[str, FittedClassifier] = {}
        self.fingerprint: Fingerprint = {}
        # Never saved: gold Docs with their out-of-fold probabilities, for the smoother.
        self.held_out: list[tuple[Doc, np.ndarray]] = []

    @property
    def labels(self) -> tuple[str, ...]:
        found = self.label_sets.get(self.column)
        return tuple(found.labels) if found else ()

    def rows(self, doc: Doc, features: TurnFeatures) -> Rows:
        """Each turn. One that is not English can have no label."""
        groups = [NO_LABEL_GROUP * (english is False) for english in get_column(doc, "english")]
        turns, roles = np.arange(len(features)), get_column(doc, "role")
        return Rows(doc, features, turns, roles, np.array(groups, dtype=str))

    def gold(self, reference: Doc, rows: Rows) -> dict[str, Gold]:
        """For each label set, the gold label and the group of each row or turn."""
        return {self.column: Gold(get_column(reference, self.column), rows.groups.tolist())}

    def annotate(self, doc: Doc) -> None:
        self.set_annotations([doc], self.predict([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in batch_by_tokens(stream):
            try:
                with one_blas_thread():
                    self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def predict(self, docs: Iterable[Doc]) -> Prediction:
        if not self.label_sets:
            raise self.unfitted()
        parts = []
        for doc in docs:
            ensure_turns(doc)
            features = turn_features(doc)
            features.check(self.fingerprint, self.name)
            parts.append(self.rows(doc, features))
        return self.predict_batch(Batch(parts))

    def predict_batch(self, batch: Batch) -> Prediction:
        if not len(batch):
            return Prediction(batch, {}, np.zeros(0))
        if self.fitted:
            first = self.fitted[self.column]
            scores = np.vstack([first.classifier.log_probs(part) for part in batch.parts])
            return Prediction(batch, {self.column: scores}, np.zeros(len(batch)))
        scores = self.model.predict(batch).mean(axis=0)
        pooled, _ = pool(scores, batch)
        by_name = {
            name: (pooled if name in self.turn_labels else scores)[:, columns]
            for name, columns in self.score_columns.items()
        }
        return Prediction(batch, by_name, scores[:, -1])

    def set_annotations(self, docs: Iterable[Doc], prediction: Prediction) -> None:
        batch, label_set = prediction.batch, self.label_sets[self.column]
        probs = np.zeros((0, len(label_set.labels)))
        if len(batch):
            probs = label_set.probs(label_set.adjust(prediction.scores[self.column], batch.groups))
        set_turn_labels(batch, self.column, label_set, probs, probs.argmax(axis=1))

    @property
    def score_columns(self) -> dict[str, slice]:
        """Each label set's place among the network's scores. The salience comes after them."""
        ends = accumulate((len(each.labels) for each in self.label_sets.values()), initial=0)
        return dict(zip(self.label_sets, (slice(*pair) for pair in pairwise(ends)), strict=True))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        validate_examples(examples := list(examples), "Labeller.update")
        if not self.model.has_ref("tok2vec"):  # A listener must be given the whole batch.
            examples = [each for each in examples if gold_rows(self, each.reference).labelled]
        batch = self._training_batch(examples)
        if len(batch) and not self.fitted:
            set_dropout_rate(self.model, drop)
            with one_blas_thread():
                scores, backprop = self.model.begin_update(batch)
                loss, d_scores = self.get_loss(examples, scores)
                backprop(d_scores)
            losses[self.name] += loss
            if sgd:
                self.finish_update(sgd)
        return losses

    def _training_batch(self, examples: list[Example]) -> Batch:
        return Batch([replace(gold_rows(self, eg.reference).rows, doc=eg.x) for eg in examples])

    def get_loss(self, examples: Iterable[Example], scores: np.ndarray) -> tuple[float, np.ndarray]:
        """Cross-entropy, summed over the label sets and the members, for each of the rows."""
        batch = self._training_batch(examples := list(examples))
        golds = [gold_rows(self, example.reference) for example in examples]
        pooled, backprop_pooled = pool(scores, batch)
        total, d_scores, d_pooled = 0.0, np.zeros_like(scores), np.zeros_like(pooled)
        for name, columns in self.score_columns.items():
            values, gradient = (
                (pooled, d_pooled) if name in self.turn_labels else (scores, d_scores)
            )
            targets = self.label_sets[name].targets(Gold.join(golds, name).labels)
            loss, gradient[..., columns] = cross_entropy(values[..., columns], targets)
            total += loss
        return total / len(batch), d_scores + backprop_pooled(d_pooled)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        temperature: float = 1.0,
        folds: int = 3,
    ) -> None:
        """Find the labels. A network's scores will be divided by `temperature`.

        A `classifier` is fitted now, and calibrated on `folds` folds of conversations.
        """
        self.nlp = nlp or self.nlp
        golds = self.find_labels(example.reference for example in get_examples())
        if self.classifiers:
            self.fitted, self.held_out = fit_classifiers(
                self.classifiers, golds, self.label_sets, folds, self.balance
            )
            self.label_sets = {name: each.label_set for name, each in self.fitted.items()}
        else:
            self.set_temperature(temperature)
            self.start(golds)

    def start(self, golds: list[GoldRows]) -> None:
        """With weights that know nothing."""
        self.model.initialize(X=Batch([golds[0].rows]))
        self.add_ngrams(golds)

    def find_labels(
        self, references: Iterable[Doc], like: Mapping[str, LabelSet] | None = None
    ) -> list[GoldRows]:
        """Take the labels from these gold Docs, or from `like`. Gives those Docs that have any."""
        featurizer = find_featurizer(self.nlp)
        golds = [gold for each in references if (gold := gold_rows(self, each)).labelled]
        if not golds:
            raise TalkturnError(f"No training turn has a '{self.column}' for '{self.name}'.")
        self.fingerprint = featurizer.fingerprint("vectors", "categories", "encoder")
        names = [name for name in golds[0].sets if any(name in gold.labelled for gold in golds)]
        self.fitted, self.held_out = {}, []
        labels = {name: each.labels for name, each in (like or {}).items()}
        self.label_sets = {
            name: LabelSet.count(
                *Gold.join(golds, name), balance=self.balance, labels=labels.get(name, ())
            )
            for name in labels or names
        }
        sizes = [len(each.labels) for each in self.label_sets.values()]
        size_outputs(self.model, sum(sizes) + 1, sizes[0])
        return golds

    def add_ngrams(self, golds: list[GoldRows]) -> None:
        for node in self.model.walk():
            if node.name == "ngram_linear":
                ngrams = [gold.rows.features.ngrams for gold in golds]
                add_ngrams(node, shared_ngrams(ngrams, [gold.source for gold in golds]))

    def set_temperature(self, temperature: float) -> None:
        for name, label_set in self.label_sets.items():
            self.label_sets[name] = replace(label_set, temperature=temperature)

    def get_state(self) -> State:
        if not self.label_sets:
            return {}
        if self.fitted:
            state: State = {
                "fitted": {name: each.get_state() for name, each in self.fitted.items()}
            }
        else:
            label_sets = {name: vars(each) for name, each in self.label_sets.items()}
            state = {"label_sets": label_sets, "weights": self.model.to_bytes()}
        return state | {"fingerprint": self.fingerprint}

    def set_state(self, state: State) -> None:
        self.fingerprint, self.fitted = state["fingerprint"], {}
        if "fitted" in state:
            for name, saved in state["fitted"].items():
                self.fitted[name] = FittedClassifier.from_state(self.classifiers[name], saved)
            self.label_sets = {name: each.label_set for name, each in self.fitted.items()}
        else:
            self.label_sets = {name: LabelSet(**each) for name, each in state["label_sets"].items()}
            self.model.from_bytes(state["weights"])
            self.classifiers = {}  # A config of format 1 names them still.

    def migrate(self, state: State, saved_format: int, *, stock: str | None) -> State:
        if stock:
            return bundled_state(self.factory, stock)
        saved = {self.column: state["model"], "subcode": state.get("subcodes")}
        return {"fitted": {name: each for name, each in saved.items() if each}, "fingerprint": {}}
