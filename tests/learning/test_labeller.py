import random

import pytest
import spacy
from thinc.api import Adam

import talkturn
from talkturn.learning.examples import make_example, make_reference
from talkturn.transcript import get_column

LOGISTIC = {"classifier": {"@misc": "talkturn.TurnLogistic.v1", "c": 20.0}}


def pipeline(*factories, config=None):
    nlp = talkturn.blank()
    nlp.add_pipe("talkturn_featurizer")
    for factory in factories:
        nlp.add_pipe(factory, config=config or {})
    return nlp


@pytest.fixture(scope="module")
def trained(toy_examples, tmp_path_factory):
    nlp = pipeline("talkturn_topic_tagger", "talkturn_smoother", "talkturn_mi_coder")
    examples = toy_examples(nlp, range(12))
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.02)
    losses = [nlp.update(examples[step % 3 :: 3], sgd=optimizer) for step in range(60)]
    assert all(losses[-1][name] < loss / 5 for name, loss in losses[0].items())
    nlp.to_disk(folder := tmp_path_factory.mktemp("trained"))
    return spacy.load(folder)


def test_a_reloaded_pipeline_has_learned(trained, toy_examples):
    scores = trained.evaluate(toy_examples(trained, range(20, 24)))
    assert scores["topic_acc"] > 0.95
    for name in ("clinician_code_acc", "patient_code_acc", "subcode_acc", "topic_visit_f"):
        assert scores[name] == 1


def test_a_role_gets_only_its_own_codes(trained):
    doc = trained("Patient: How much beer?\nDoctor: I will drink less.\nMother: How is lunch?")
    patient, doctor, mother = doc.spans["turns"]
    assert patient._.code in ("change", "sustain") and patient._.code_probs["question"] == 0
    assert doctor._.code in ("question", "reflection")
    assert (mother._.code, mother._.code_probs, mother._.subcode) == (None, None, None)
    assert sum(mother._.topic_probs.values()) == pytest.approx(1, abs=1e-4)


def test_a_short_answer_takes_its_topic_from_its_neighbours(trained):
    for topic, question in (("Alcohol", "How much beer?"), ("Sleep", "How is bedtime?")):
        doc = trained(f"Doctor: {question}\nPatient: Hmm.\nDoctor: {question}")
        assert doc.spans["turns"][1]._.topic == topic


def test_held_out_predictions_never_saw_their_conversation(toy_conversation):
    nlp = pipeline("talkturn_topic_tagger", config=LOGISTIC)
    references = []
    for seed in range(6):
        conversation, _ = toy_conversation(seed)
        own = [f"only-{seed}"] * len(conversation.turns)
        references.append(make_reference(nlp, conversation, {"topic": own}))
    nlp.initialize(lambda: [make_example(nlp, reference) for reference in references])
    tagger = nlp.get_pipe("talkturn_topic_tagger")
    assert len(tagger.held_out) == 6
    for reference, probs in tagger.held_out:
        assert not probs[:, tagger.labels.index(get_column(reference, "topic")[0])].any()


def test_the_previous_label_is_the_predicted_one():
    """Only the code of the turn before tells what "Yes." is, and no gold code is there to read."""
    nlp, draw = pipeline("talkturn_mi_coder", config=LOGISTIC), random.Random(0)
    examples = []
    for number in range(20):
        asked = [draw.choice(["blick", "florp"]) for _ in range(10)]
        pairs = [(("Doctor", word, word), ("Patient", "Yes.", f"after {word}")) for word in asked]
        rows = [row for pair in pairs for row in pair]
        conversation = talkturn.Conversation(str(number), [talkturn.Turn(*r[:2]) for r in rows])
        reference = make_reference(nlp, conversation, {"code": [row[2] for row in rows]})
        examples.append(make_example(nlp, reference))
    nlp.initialize(lambda: examples)
    doc = nlp("Doctor: florp\nPatient: Yes.\nDoctor: blick\nPatient: Yes.")
    assert get_column(doc, "code") == ["florp", "after florp", "blick", "after blick"]


def test_it_is_a_trainable_pipe_whose_scorer_can_be_replaced(toy_examples):
    spacy.registry.scorers("count_examples", func=lambda: lambda found, **_: {"n": len(found)})
    nlp = pipeline("talkturn_topic_tagger", config={"scorer": {"@scorers": "count_examples"}})
    assert isinstance(nlp.get_pipe("talkturn_topic_tagger"), spacy.pipeline.TrainablePipe)
    nlp.initialize(lambda: toy_examples(nlp, range(2)))
    assert nlp.evaluate(toy_examples(nlp, range(3)))["n"] == 3


def test_weights_refuse_other_features(trained):
    nlp = talkturn.load("sm")
    nlp.get_pipe("talkturn_topic_tagger").fingerprint = trained.get_pipe(
        "talkturn_topic_tagger"
    ).fingerprint
    with pytest.raises(talkturn.TalkturnError, match=r"talkturn_topic_tagger.* other word vectors"):
        nlp("Doctor: How much beer?")
