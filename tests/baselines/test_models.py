import io
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
import spacy
import srsly

import talkturn
from talkturn.baselines.estimator import make_estimator
from talkturn.baselines.terms import Terms
from talkturn.features import find_featurizer
from talkturn.learning.estimators import Sample
from talkturn.learning.inputs import Rows
from talkturn.learning.label_set import UNLABELLED
from talkturn.transcript import get_column, set_column

for module in ("skops", "pycrfsuite", "torch"):
    pytest.importorskip(module)

CONFIGS = Path(__file__).parents[2] / "configs"
TASKS = {"park": ("talkturn_topic_tagger", "topic"), "hasan": ("talkturn_mi_coder", "code")}
MODELS = [
    pytest.param(*task, dict(settings), id=f"{paper}-{name}")
    for paper, task in TASKS.items()
    for name, settings in spacy.util.load_config(CONFIGS / f"{paper}.cfg").items()
]
NAME = "Zyxwarden"


@pytest.fixture(scope="module")
def nlp():
    nlp = talkturn.blank()
    nlp.add_pipe("talkturn_featurizer")
    return nlp


def inputs_of(nlp, *texts):
    turns = [talkturn.Turn("Doctor", text) for text in texts]
    doc = talkturn.make_doc(nlp, talkturn.Conversation("", turns))
    features = find_featurizer(nlp).featurize(doc)
    return Rows(
        doc, features, np.arange(len(texts)), [None] * len(texts), np.array([""] * len(texts))
    )


def unpacked(state):
    if isinstance(state, dict):
        return b"".join(map(unpacked, state.values()))
    if isinstance(state, bytes) and zipfile.is_zipfile(io.BytesIO(state)):
        archive = zipfile.ZipFile(io.BytesIO(state))
        return b"".join(map(archive.read, archive.namelist()))
    return srsly.msgpack_dumps(state)


@pytest.mark.parametrize(("factory", "column", "settings"), MODELS)
def test_each_model_learns_and_comes_back_without_pickle_or_words(
    nlp, toy_examples, monkeypatch, factory, column, settings
):
    if "epochs" in settings:
        settings = settings | {"epochs": 30 // (1 + 2 * ("hier" in settings["model"])), "width": 24}
    if settings.get("model") == "forest":
        settings = settings | {"settings": {"n_estimators": 5}}
    pipe, loaded = (nlp.create_pipe(factory, config={"classifier": settings}) for _ in range(2))
    examples = toy_examples(nlp, range(8), opening=f"{NAME}, ")
    set_column(
        examples[0].reference, column, [None, *get_column(examples[0].reference, column)[1:]]
    )
    pipe.initialize(lambda: examples, nlp=nlp, folds=0)
    assert NAME.lower().encode() not in unpacked(pipe.get_state()).lower()
    saved = pipe.to_bytes()
    for name in ("load", "loads", "Unpickler"):
        monkeypatch.delattr(pickle, name)
    loaded.from_bytes(saved)

    (example,) = toy_examples(nlp, [99], opening=f"{NAME}, ")
    doc = loaded(nlp(example.predicted))
    right = np.mean(np.equal(get_column(doc, column), get_column(example.reference, column)))
    assert right < 0.8 if settings.get("model") == "majority" else right > 0.8
    assert get_column(doc, f"{column}_probs") == get_column(pipe(doc), f"{column}_probs")
    odd = ["", "Doctor: Xylophones", "Doctor: Well?\nPatient:\nNurse: Hm"]
    assert [len(get_column(loaded(nlp(text)), column)) for text in odd] == [0, 1, 3]


def test_the_previous_label_is_the_predicted_one_all_along_a_conversation(nlp):
    """After the first turn the words say nothing, and labels go round."""

    def sample(first):
        inputs = inputs_of(nlp, ("red", "green", "blue")[first], *["so"] * 20)
        return Sample(inputs, (first + np.arange(21)) % 3)

    samples = [sample(first) for first in range(3)] * 5
    with_label, without = (
        make_estimator("logistic", previous_label=choice).fit(samples, 3)
        for choice in (True, False)
    )
    for each in samples[:3]:
        assert (with_label.log_probs(each.inputs).argmax(axis=1) == each.targets).all()
        assert (without.log_probs(each.inputs).argmax(axis=1) != each.targets).sum() > 10


@pytest.mark.parametrize(("window", "reach"), [(0, [0]), (2, [-2, -1, 0, 1, 2])])
def test_a_window_reaches_so_many_turns_each_way(nlp, window, reach):
    plain, marked = (inputs_of(nlp, *["so"] * 4, word, *["so"] * 4) for word in ("so", "wine"))
    samples = [Sample(plain, np.zeros(9, int)), Sample(marked, np.ones(9, int))]
    model = make_estimator("linear_svm", window=window).fit(samples, 2)
    differs = (model.log_probs(plain) != model.log_probs(marked)).any(axis=1)
    assert (np.flatnonzero(differs) - 4).tolist() == reach


def test_words_are_counted_and_those_of_one_conversation_are_dropped(nlp):
    first, second = inputs_of(nlp, f"no no {NAME}", NAME), inputs_of(nlp, "No")
    samples = [Sample(first, np.zeros(2), source="a"), Sample(second, np.zeros(1), source="b")]
    assert Terms.fit(samples).counts(first).toarray().tolist() == [[0, 2], [0, 0]]


def test_a_fold_with_one_label_still_fits(nlp):
    inputs = inputs_of(nlp, "yes", "no")
    model = make_estimator("svm").fit([Sample(inputs, np.array([1, UNLABELLED]))], 3)
    assert model.log_probs(inputs).argmax(axis=1).tolist() == [1, 1]


@pytest.mark.parametrize(
    ("model", "settings", "message"), [("svn", {}, "Choose from"), ("svm", {"c": 1}, "do not suit")]
)
def test_a_wrong_choice_is_named(nlp, model, settings, message):
    with pytest.raises(talkturn.TalkturnError, match=message):
        make_estimator(model, settings).fit([Sample(inputs_of(nlp, "a", "b"), np.arange(2))], 2)


@pytest.mark.parametrize("model", ["gru", "cnn"])
def test_a_turns_scores_do_not_depend_on_padding(model):
    from talkturn.baselines.torch_layers import NETWORKS

    network = NETWORKS[model](9, 4, 8, 3).eval().requires_grad_(False)
    short = np.array([1, 2])
    assert np.allclose(network([short])[0], network([short, np.arange(9)])[0], atol=1e-6)


def test_a_labels_own_topics_hold_only_its_words():
    from scipy.sparse import csr_matrix

    from talkturn.baselines.class_topics import ClassTopics

    counts = csr_matrix([[5.0, 0, 1], [0, 5, 1]] * 20)
    topics = ClassTopics(per_label=1, shared=0).fit(counts, np.array([0, 1] * 20))
    assert np.allclose(topics.nmf_.components_, counts[:2].toarray() / 6, atol=0.01)
    assert np.allclose(topics.transform(counts[:2]), np.eye(2), atol=0.01)


def test_platt_scaling_gives_a_rare_label_its_low_prior(nlp):
    """The HMM divides by the priors, so a rare label that scored evenly would win every turn."""
    inputs = inputs_of(nlp, *["beer", "cake", "so", "so"] * 50, "odd")
    model = make_estimator("platt_svm").fit([Sample(inputs, np.array([0, 1] * 100 + [2]))], 3)
    assert np.exp(model.log_probs(inputs_of(nlp, "so")))[0, 2] < 0.02
