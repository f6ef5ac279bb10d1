"""Refit a pipeline's topic tagger or MI coder on a coded table."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from talkturn.errors import InputError, TalkturnError
from talkturn.learning.examples import conversation_of, make_example, make_reference
from talkturn.learning.scores import score_column
from talkturn.loading import load
from talkturn.training.labels import clean_labels
from talkturn.transcript import Conversation
from talkturn.typed_labels import is_free_text, stray_sentences

MAX_LABELS = 300


@dataclass(frozen=True)
class Task:
    column: str
    labeller: str
    smoother: str | None = None


TASKS = {
    "topics": Task("topic", "talkturn_topic_tagger", "talkturn_smoother"),
    "codes": Task("code", "talkturn_mi_coder"),
}


@dataclass
class Trained:
    """`held_out` has each conversation with labels from a model that did not train on it."""

    nlp: Language
    column: str
    held_out: list[Example]
    # True where there were too few conversations, so that folds are stretches of them.
    by_stretch: bool

    @property
    def scores(self) -> dict[str, Any]:
        return score_column(self.held_out, self.column)


def train(
    conversations: Sequence[Conversation],
    *,
    task: str,
    label_columns: Sequence[str],
    pipeline: str | Path = "md",
    merges: Mapping[str, str] | None = None,
    folds: int = 3,
) -> Trained:
    """The other components of `pipeline` stay as they are. Labels are in `turn.columns`."""
    chosen = TASKS[task]
    labels = clean_labels(conversations, label_columns, merges or {})
    _check_labels(labels, conversations, label_columns)
    nlp = load(pipeline)
    if chosen.labeller not in nlp.pipe_names:
        raise TalkturnError(f"The pipeline '{pipeline}' has no {chosen.labeller} to train.")
    coded = [pair for pair in zip(conversations, labels, strict=True) if any(pair[1])]
    by_stretch = len(coded) < folds
    references = []
    for number, (conversation, gold) in enumerate(coded):
        with_roles = _with_roles(nlp, conversation)
        for part in _stretches(gold, folds) if by_stretch else [slice(None)]:
            piece = replace(with_roles, turns=with_roles.turns[part])
            group = f"{number}:{part.start}"
            references.append(make_reference(nlp, piece, {chosen.column: gold[part]}, group=group))

    def examples() -> Iterator[Example]:
        return (make_example(nlp, reference) for reference in references)

    labeller: Any = nlp.get_pipe(chosen.labeller)
    labeller.initialize(examples, nlp=nlp, folds=folds)
    held_out = []
    for reference, probs in labeller.held_out:
        held_out.append(make_example(nlp, reference))
        labeller.set_annotations(held_out[-1].predicted, probs)
    if chosen.smoother in nlp.pipe_names:
        smoother: Any = nlp.get_pipe(chosen.smoother)
        smoother.initialize(examples, nlp=nlp)
        for example in held_out:
            smoother(example.predicted)
    nlp.meta |= {"name": "talkturn_custom", "description": f"talkturn, with custom {task}."}
    return Trained(nlp, chosen.column, held_out, by_stretch)


def _check_labels(
    labels: list[list[str | None]], conversations: Sequence[Conversation], columns: Sequence[str]
) -> None:
    """A pipeline saves its labels, so none may be something that was said."""
    column = f"the column '{', '.join(columns)}'"
    source = (conversations[0].source if conversations else None) or "the table"
    given = [label for each in labels for label in each if label]
    counts = Counter(given)
    once = sum(count == 1 for count in counts.values())
    if is_free_text(given) or 2 * once > len(given):
        raise InputError(source, f"{column} holds free text, or labels that are seldom repeated")
    if not 2 <= len(counts) <= MAX_LABELS:
        found = f"{column} has {len(counts)} different labels"
        raise InputError(source, f"{found}; training takes from 2 to {MAX_LABELS}")
    sentences = stray_sentences(given)
    for conversation, each in zip(conversations, labels, strict=True):
        for number, label in enumerate(each):
            if label in sentences:
                place = f"turn {number} of the conversation '{conversation.id}'"
                cause = f"{column} has a sentence for a label in {place}; shorten or empty it"
                raise InputError(conversation.source or source, cause)


def _with_roles(nlp: Language, conversation: Conversation) -> Conversation:
    """With the roles that the pipeline will infer when it meets such speakers."""
    doc: Doc = make_reference(nlp, conversation, {})
    for name in ("talkturn_featurizer", "talkturn_roles"):
        if name in nlp.pipe_names:
            nlp.get_pipe(name)(doc)
    return conversation_of(doc)


def _stretches(labels: list[str | None], count: int) -> list[slice]:
    """Consecutive parts, with about as many coded turns in each."""
    coded = [index for index, label in enumerate(labels) if label]
    starts = [0, *sorted({coded[len(coded) * n // count] for n in range(count)})[1:]]
    return [slice(*ends) for ends in zip(starts, [*starts[1:], None], strict=True)]
