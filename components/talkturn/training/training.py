"""Teach a pipeline's topic tagger or MI coder the labels of a coded table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from threadpoolctl import threadpool_limits

from talkturn.errors import TalkturnError
from talkturn.features import find_featurizer
from talkturn.learning.examples import conversation_of, make_reference
from talkturn.learning.fitting import Progress, fit
from talkturn.learning.labeller import Labeller
from talkturn.learning.scores import label_scores, score_column
from talkturn.loading import load
from talkturn.mi.coding.scores import utterance_pairs
from talkturn.stored import bundled_state
from talkturn.training.labels import check_labels, clean_labels, without_notes
from talkturn.training.utterance_tables import as_turns, has_utterances
from talkturn.transcript import Conversation, get_probs

# A user's rare labels have a few dozen rows, so they need more help than the bundled topics get.
BALANCE = 0.5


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
    by_utterance: bool
    notes_left_out: int

    @property
    def scores(self) -> dict[str, Any]:
        if not self.by_utterance:
            return score_column(self.held_out, self.column)
        pairs = utterance_pairs(self.held_out)
        return label_scores([(gold["behaviour"], found.get("behaviour")) for gold, found in pairs])


def train(
    conversations: Sequence[Conversation],
    *,
    task: str,
    label_columns: Sequence[str],
    pipeline: str | Path = "md",
    merges: Mapping[str, str] | None = None,
    folds: int = 3,
    by_utterance: bool | None = None,
    progress: Progress = lambda stage, done, total: None,
) -> Trained:
    """The other components of `pipeline` stay as they are. Labels are in `turn.columns`.

    `by_utterance` is whether a row of codes is an utterance. By default, the table tells.
    """
    import sklearn.linear_model  # noqa: F401 (its threads can be limited only once it is loaded)

    chosen = TASKS[task]
    labels = clean_labels(conversations, label_columns, merges or {})
    check_labels(labels, conversations, label_columns)
    labels, notes = without_notes(labels)
    nlp = load(pipeline)
    labeller = _labeller(nlp, chosen.labeller, pipeline)
    coded = [pair for pair in zip(conversations, labels, strict=True) if any(pair[1])]
    by_stretch = len(coded) < folds
    if by_utterance is None:
        by_utterance = has_utterances([conversation for conversation, _ in coded])
    by_utterance &= task == "codes"
    references: list[Doc] = []
    variants: list[Doc] = []
    for number, (conversation, gold) in enumerate(coded):
        with_roles = _with_roles(nlp, conversation)
        for part in _stretches(gold, folds) if by_stretch else [slice(None)]:
            piece, group = (
                replace(with_roles, turns=with_roles.turns[part]),
                f"{number}:{part.start}",
            )
            if not by_utterance:
                references.append(
                    make_reference(nlp, piece, {chosen.column: gold[part]}, group=group)
                )
                continue
            # The pipeline will meet both whole turns and tables like this one.
            for docs, join in ((references, True), (variants, False)):
                turns, utterances = as_turns(piece, gold[part], join=join)
                docs.append(make_reference(nlp, turns, {"utterances": utterances}, group=group))
    with threadpool_limits(1):
        held_out = fit(labeller, references, folds=folds, variants=variants, progress=progress)
        if chosen.smoother in nlp.pipe_names:
            labeller.held_out = [(eg.y, get_probs(eg.x, chosen.column)[1]) for eg in held_out]
            smoother: Any = nlp.get_pipe(chosen.smoother)
            smoother.initialize(lambda: held_out, nlp=nlp)
            for example in held_out:
                smoother(example.predicted)
    nlp.meta |= {"name": "talkturn_custom", "description": f"talkturn, with custom {task}."}
    return Trained(nlp, chosen.column, held_out, by_stretch, by_utterance, notes)


def _labeller(nlp: Language, name: str, pipeline: str | Path) -> Labeller:
    """Where the pipeline has a `classifier`, as in format 1, the bundled network replaces it."""
    if name not in nlp.pipe_names:
        raise TalkturnError(f"The pipeline '{pipeline}' has no {name} to train.")
    labeller: Any = nlp.get_pipe(name)
    if labeller.model.has_ref("tok2vec"):
        raise TalkturnError(
            f"'{pipeline}' has a transformer. Start from sm or md, or use spacy train."
        )
    if nlp.get_pipe_config(name)["classifier"]:
        labeller = nlp.replace_pipe(name, name)
        featurizer = find_featurizer(nlp)
        state = bundled_state(name, "md" if featurizer.encoder else "sm")
        if state["fingerprint"] == featurizer.fingerprint("vectors", "categories", "encoder"):
            labeller.set_state(state)
    labeller.balance = max(labeller.balance, BALANCE)
    return labeller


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
