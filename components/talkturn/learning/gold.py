"""A training conversation's rows and gold labels, made once however many epochs read them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from talkturn.dialogue.component import set_utterances
from talkturn.features import find_featurizer
from talkturn.learning.examples import conversation_of
from talkturn.learning.inputs import Rows
from talkturn.transcript import get_column, make_doc

if TYPE_CHECKING:
    from talkturn.learning.labeller import Labeller

NO_LABEL_GROUP = "silent"
# By reference, since spaCy hands a component a new copy of the predicted Doc at each step.
_prepared: WeakKeyDictionary[Doc, dict[Any, Any]] = WeakKeyDictionary()


class Gold(NamedTuple):
    """Of one label set."""

    labels: list[str | None]
    groups: list[str]

    @classmethod
    def join(cls, golds: Iterable["GoldRows"], name: str) -> "Gold":
        joined = cls([], [])
        for gold in golds:
            joined.labels.extend(gold.sets[name].labels)
            joined.groups.extend(gold.sets[name].groups)
        return joined


@dataclass(frozen=True)
class GoldRows:
    reference: Doc
    rows: Rows
    sets: dict[str, Gold]

    @property
    def source(self) -> str:
        return self.reference._.source or str(id(self.reference))

    @property
    def labelled(self) -> list[str]:
        """The label sets of which it has any label."""
        return [name for name, gold in self.sets.items() if any(gold.labels)]


def gold_rows(pipe: "Labeller", reference: Doc) -> GoldRows:
    """The rows are those that the pipeline will meet: its own cuts, and no gold column."""
    featurizer, known = find_featurizer(pipe.nlp), _prepared.setdefault(reference, {})
    key = (featurizer, pipe.column, bool(pipe.classifiers))
    if key not in known:
        if featurizer not in known:
            doc = make_doc(pipe.nlp, conversation_of(reference))
            if any(get_column(reference, "utterances")) or any(get_column(reference, "code")):
                set_utterances(doc)
            known[featurizer] = doc, featurizer.featurize(doc)
        rows = pipe.rows(*known[featurizer])
        sets = pipe.gold(reference, rows)
        for gold in sets.values():
            pairs = zip(*gold, strict=True)
            gold.labels[:] = [None if group == NO_LABEL_GROUP else label for label, group in pairs]
        known[key] = rows, sets
    return GoldRows(reference, *known[key])
