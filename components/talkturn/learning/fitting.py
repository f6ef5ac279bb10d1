"""Training a tagger or coder on a few thousand rows, and cross-validating it, with no config."""

import copy
import random
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, count, islice

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from spacy.util import fix_random_seed
from thinc.api import Adam

from talkturn.learning.calibration import assign_folds, fit_temperature
from talkturn.learning.examples import excerpts, make_example
from talkturn.learning.gold import Gold, gold_rows
from talkturn.learning.inputs import Batch
from talkturn.learning.label_set import LabelSet
from talkturn.learning.labeller import Labeller
from talkturn.learning.transfer import relabel

EXCERPT_WORDS, BATCH_TOKENS, DROPOUT = 1_000, 4_000, 0.2
EPOCHS, MIN_STEPS = 12, 60
# The rate and the weight decay, of a new network and of one that has knowledge to keep.
FROM_NOTHING, FROM_TRAINED = (0.008, 0.5), (0.002, 0.3)
Progress = Callable[[str, int, int], None]


def train_network(
    pipe: Labeller,
    examples: list[Example],
    like: Mapping[str, LabelSet] | None,
    report: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    """From what `pipe` knows, if anything. The labels are `like`'s, or else the examples'."""
    fix_random_seed(0)
    references = [example.reference for example in examples]
    rate, decay = FROM_TRAINED if pipe.label_sets else FROM_NOTHING
    if pipe.label_sets:
        relabel(pipe, references, like)
    else:
        pipe.start(pipe.find_labels(references, like))
    tokens = sum(map(len, examples))
    size, steps = min(BATCH_TOKENS, tokens // 2), max(MIN_STEPS, EPOCHS * tokens // BATCH_TOKENS)
    epochs = (minibatch_by_words(random.sample(examples, len(examples)), size) for _ in count())
    optimizer = Adam(rate, L2=decay, grad_clip=0.0)
    for step, batch in enumerate(islice(chain.from_iterable(epochs), steps)):
        optimizer.learn_rate = rate * min(1, 15 * step / steps + 0.05) * (1 - step / steps)
        pipe.update(batch, drop=DROPOUT, sgd=optimizer)
        report(step + 1, steps)


def fit(
    pipe: Labeller,
    references: Sequence[Doc],
    *,
    folds: int,
    variants: Sequence[Doc] = (),
    progress: Progress = lambda stage, done, total: None,
) -> list[Example]:
    """Train from what `pipe` knows, if anything, and calibrate it on folds of conversations.

    Gives each reference with the labels of a network that did not train on it. `variants` are
    other forms of the same conversations, which only train.
    """
    parts = (
        part for doc in (*references, *variants) for part in excerpts(pipe.nlp, doc, EXCERPT_WORDS)
    )
    examples = [make_example(pipe.nlp, part) for part in parts if gold_rows(pipe, part).labelled]
    start = _clone(pipe)
    train_network(pipe, examples, None, lambda *steps: progress("Training", *steps))
    name, label_set = next(iter(pipe.label_sets.items()))
    golds = [gold for each in references if (gold := gold_rows(pipe, each)).labelled]
    sizes = [sum(map(bool, gold.sets[name].labels)) for gold in golds]
    fold_of = assign_folds([gold.source for gold in golds], sizes, folds)
    fitted, scores, targets = [], [], []
    for fold in np.unique(fold_of).tolist() if fold_of.any() else ():
        held = [gold for gold, own in zip(golds, fold_of, strict=True) if own == fold]
        sources, model = {gold.source for gold in held}, _clone(start)
        others = [each for each in examples if each.reference._.source not in sources]
        stage = f"Fold {fold + 1} of {folds}"
        train_network(
            model, others, pipe.label_sets, lambda *steps, stage=stage: progress(stage, *steps)
        )
        prediction, truth = (
            model.predict_batch(Batch([g.rows for g in held])),
            Gold.join(held, name),
        )
        scores.append(model.label_sets[name].adjust(prediction.scores[name], truth.groups))
        targets.append(label_set.targets(truth.labels))
        fitted.append((model, held))
    temperature = fit_temperature(np.vstack(scores), np.concatenate(targets)) if fitted else 1.0
    pipe.set_temperature(temperature)
    held_out = []
    for model, held in fitted:
        model.set_temperature(temperature)
        for gold in held:
            model.set_annotations([gold.rows.doc], model.predict_batch(Batch([gold.rows])))
            held_out.append(Example(gold.rows.doc, gold.reference))
    return held_out


def _clone(pipe: Labeller) -> Labeller:
    clone = copy.copy(pipe)
    clone.model, clone.label_sets = pipe.model.copy(), dict(pipe.label_sets)
    return clone
