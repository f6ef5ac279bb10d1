"""What holds for every factory."""

import json
import multiprocessing
import subprocess
import sys
from importlib.metadata import entry_points

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import talkturn
from talkturn.transcript.extensions import DOC_VALUES

# These two wrap outside models that come with extras, and have their own tests.
FACTORIES = sorted(
    {point.name for point in entry_points(group="spacy_factories") if "talkturn" in point.name}
    - {"talkturn_stanza", "talkturn_transformer"}
)
NEED_NO_TRAINING = ("dialogue", "featurizer", "fidelity", "medications", "facts")
NAME = "Zyxwarden"
TEXTS = [
    "",
    " \n",
    "I take 20 mg of lisinopril and cannot sleep.",
    "Doctor: How do you sleep?",
    "Doctor: How do you sleep?\nPatient:\nDoctor: Well?\nPatient:",
    "A: What brings you in? Any fever?\nB: My knee hurts when I walk, and I am tired.",
    "Doctor: Do you drink?\nPatient: Too much, I want to stop.\nDoctor: You want a change.",
]


def annotations(doc):
    """As JSON, where a DocBin's tuples and a Doc's lists are the same."""
    values = {name: doc._.get(name) for name in DOC_VALUES}
    spans = [(turn.start, turn.end) for turn in doc.spans["turns"]]
    return json.dumps([doc.user_data["talkturn"], values, spans], sort_keys=True, allow_nan=False)


@pytest.fixture(scope="module")
def nlp(examples_folder):
    """Every component, fitted."""
    nlp = talkturn.load("sm")
    clusterer = nlp.add_pipe("talkturn_intent_clusterer")
    clusterer.initialize(list, nlp=nlp, messages=str(examples_folder / "messages.csv"), clusters=4)
    return nlp


@pytest.fixture(scope="module")
def texts(examples_folder):
    return [*TEXTS, *(path.read_text("utf-8") for path in sorted(examples_folder.glob("*.txt")))]


@pytest.fixture(scope="module")
def expected(nlp, texts):
    return [annotations(nlp(text)) for text in texts]


def test_the_contract_covers_every_factory(nlp):
    assert sorted(nlp.pipe_names) == FACTORIES


def test_what_a_component_requires_an_earlier_one_assigns(nlp):
    analysis = nlp.analyze_pipes()
    assert not any(analysis["problems"].values())
    assert all(each["assigns"] or each["requires"] for each in analysis["summary"].values())


def test_factories_need_no_import_and_bring_no_heavy_one():
    script = f"""
import importlib.util, sys, spacy
# Where it is installed, spacy-transformers imports heavy libraries as spaCy starts.
if importlib.util.find_spec("spacy_transformers"):
    import spacy_transformers
before = set(sys.modules)
nlp = spacy.blank("en")
for name in {FACTORIES}:
    nlp.add_pipe(name)
import talkturn
talkturn.load("sm")({TEXTS[-1]!r})
heavy = {{"sklearn", "pandas", "onnxruntime", "huggingface_hub", "torch", "ortools"}}
print(len(nlp.pipeline), *heavy & set(sys.modules) - before)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == [str(len(FACTORIES))], done.stderr


@pytest.mark.parametrize("factory", FACTORIES)
def test_an_unfitted_component_says_so_and_can_be_saved(factory, tmp_path):
    unfitted = talkturn.blank()
    for name in dict.fromkeys(["talkturn_featurizer", factory]):
        unfitted.add_pipe(name)
    unfitted.to_disk(tmp_path)
    try:
        doc = spacy.load(tmp_path)(TEXTS[-2])
    except talkturn.TalkturnError as error:
        assert factory in str(error)
    else:
        assert factory.removeprefix("talkturn_") in NEED_NO_TRAINING
        assert len(doc.spans["turns"]) == 2


@pytest.mark.parametrize("factory", FACTORIES)
@pytest.mark.parametrize("text", TEXTS[-2:])
def test_without_its_upstream_a_component_works_or_says_what_it_needs(nlp, factory, text):
    plain = Doc(nlp.vocab).from_bytes(nlp.tokenizer.words(text).to_bytes())
    try:
        doc = nlp.get_pipe(factory)(plain)
    except talkturn.TalkturnError as error:
        assert "Put " in str(error)
    else:
        assert len(doc.spans["turns"]) == text.count("\n") + 1


def test_empty_input_and_empty_turns(nlp):
    assert [len(nlp(text).spans["turns"]) for text in TEXTS[:5]] == [0, 0, 1, 1, 4]
    doc = nlp(TEXTS[4]).copy()
    assert [turn._.code is None for turn in doc.spans["turns"]] == [False, True, False, True]


def test_pipe_equals_call_whatever_else_is_in_the_batch(nlp, texts, expected):
    assert [annotations(doc) for doc in nlp.pipe(texts)] == expected
    assert [annotations(doc) for doc in nlp.pipe(texts[::-1], batch_size=2)] == expected[::-1]


def test_md_does_not_depend_on_the_batch_either(texts):
    alone = annotations(talkturn.load("md")(texts[-1]))
    assert annotations(list(talkturn.load("md").pipe(texts))[-1]) == alone


def test_disk_round_trip(nlp, texts, expected, tmp_path):
    nlp.to_disk(tmp_path)
    assert [annotations(doc) for doc in spacy.load(tmp_path).pipe(texts)] == expected


def test_bytes_round_trip(nlp, texts, expected):
    copy = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert [annotations(doc) for doc in copy.pipe(texts)] == expected


def test_docbin_round_trip(nlp, texts, expected):
    saved = DocBin(docs=nlp.pipe(texts), store_user_data=True).to_bytes()
    docs = list(DocBin().from_bytes(saved).get_docs(spacy.blank("en").vocab))
    assert [annotations(doc) for doc in docs] == expected
    turn = docs[-1].spans["turns"][0]
    turn._.topic = "Corrected"
    assert turn._.topic == "Corrected"


def test_two_spawned_processes(nlp, texts, expected, monkeypatch):
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context("spawn"))
    assert [annotations(doc) for doc in nlp.pipe(texts, n_process=2, batch_size=2)] == expected


@pytest.mark.parametrize("factory", FACTORIES)
def test_a_newer_format_is_refused(nlp, factory, monkeypatch):
    component = nlp.get_pipe(factory)
    with monkeypatch.context() as patch:
        patch.setattr(component, "format_version", component.format_version + 1)
        saved = component.to_bytes()
    with pytest.raises(talkturn.TalkturnError, match="Upgrade"):
        component.from_bytes(saved)


def test_a_name_in_training_data_or_input_is_in_no_saved_file(toy_examples, tmp_path):
    nlp = talkturn.load("sm")
    examples = toy_examples(nlp, range(6), opening=f"Well, {NAME}. ")
    for name in ("topic_tagger", "smoother", "mi_coder", "outcome"):
        nlp.get_pipe(f"talkturn_{name}").initialize(lambda: examples, nlp=nlp)
    nlp(f"Dr {NAME}: Do you take {NAME}?\nPatient: {NAME} keeps me awake.")
    nlp.to_disk(tmp_path)
    saved = [nlp.to_bytes(), *(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())]
    assert len(saved) > 10
    assert not any(NAME.lower().encode() in data.lower() for data in saved)
