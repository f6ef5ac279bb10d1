import copy
import pickle

import pytest
import spacy

import talkturn
from talkturn import TalkturnError
from talkturn.intents.results import Message

VISIT, REFILL = "Can I reschedule my appointment for Friday?", "I need a refill of my Lipitor."


def test_a_doc_gets_an_intent_and_a_confidence(fitted):
    intent = fitted.nlp(VISIT)._.intent
    assert "appointment" in intent["intent"]
    assert intent["confidence"] > 0.8
    assert fitted.route([REFILL, VISIT, ""])[1] == intent


def test_routing_agrees_with_discovery(fitted, discovery):
    pairs = zip(fitted.route(discovery.messages), discovery.results, strict=True)
    agreed = [new["cluster"] == old["cluster"] for new, old in pairs if not new["outlier"]]
    assert sum(agreed) / len(agreed) > 0.97


def test_a_second_request_is_a_secondary_intent(fitted):
    both, *alone = fitted.route([f"{REFILL} {VISIT}", REFILL, VISIT])
    assert {both["intent"], *both["secondary"]} >= {result["intent"] for result in alone}


def test_a_stray_message_is_unknown_unless_the_floor_is_lowered(fitted):
    stray = "Galaxies orbit volcanic elephants"
    result = fitted.route([stray])[0]
    assert (result["intent"], result["cluster"], result["confidence"]) == ("unknown", None, None)
    fitted.min_similarity = -1
    assert fitted.route([stray])[0]["intent"] in fitted.labels


def test_empty_and_automatic_messages_have_no_intent(fitted):
    results = [fitted.nlp(text)._.intent for text in ("", "Calendar event created: Lab")]
    assert [(r["intent"], r["removed"]) for r in results] == [(None, "empty"), (None, "automatic")]


@pytest.mark.parametrize(("speaker", "role"), [("Patient", "patient"), ("Doctor", "clinician")])
def test_the_speaker_chooses_the_roles_model(fitted, discovery, speaker, role):
    cluster = fitted.nlp(f"{speaker}: the refill is at the pharmacy")._.intent["cluster"]
    assert discovery.clusters[cluster].role == role


def test_clusters_given_one_name_merge(fitted):
    first, second = fitted.route([VISIT, REFILL])
    fitted.rename({first["cluster"]: "desk", second["intent"]: "desk"})
    assert len(fitted.labels) == 9
    merged = fitted.route([VISIT])[0]
    assert merged["intent"] == "desk"
    assert merged["confidence"] >= first["confidence"]
    with pytest.raises(TalkturnError, match="by its number"):
        fitted.rename({99: "x"})


def test_a_saved_or_pickled_pipeline_routes_the_same(fitted, tmp_path):
    fitted.nlp.to_disk(tmp_path)
    for again in (spacy.load(tmp_path), pickle.loads(pickle.dumps(fitted.nlp))):
        assert again(REFILL)._.intent == fitted.nlp(REFILL)._.intent
    with pytest.raises(TalkturnError, match="talkturn_medications"):
        talkturn.load(tmp_path, exclude=["talkturn_medications"])(REFILL)


def test_the_saved_state_holds_no_message_and_no_name(clusterer, messages):
    names = ["tell John about it", "ask John today", "is John in", "for zyxwvut", "to zyxwvut now"]
    found = clusterer.fit([*messages, *(Message(text, "other") for text in names * 3)], clusters=14)
    terms = " ".join(term for cluster in found.clusters for term in cluster.terms)
    assert "john" in terms
    assert "zyxwvut" in terms
    saved = clusterer.to_bytes().lower()
    long_texts = [message.text.lower() for message in messages if len(message.text) > 25]
    assert not any(text.encode() in saved for text in ["john", "zyxwvut", *long_texts])


def test_initialize_fits_on_a_table_with_no_other_component(export):
    nlp = talkturn.blank()
    nlp.add_pipe("talkturn_intent_clusterer")
    with pytest.raises(TalkturnError, match="not trained"):
        nlp(VISIT)
    settings = {"messages": str(export), "label_column": "label"}
    nlp.config["initialize"]["components"]["talkturn_intent_clusterer"] = settings
    nlp.initialize()
    assert nlp(VISIT)._.intent["intent"] == "appointment"


@pytest.mark.parametrize("name", ["JOHN", "rose", "Bill", "grace", "mrn 48213", "李娜", "josé"])
@pytest.mark.parametrize("mask", [True, False])
def test_no_personal_name_gets_into_a_generated_name(clusterer, questions, name, mask):
    asks = ["are my test results in", "any news on the test results", "test results ready yet"]
    texts = [
        f"{name} {ask} {when}" for ask in asks for when in ("please", "today", "now", "doctor")
    ]
    found = clusterer.fit([*texts, *(text for text, _ in questions)], clusters=4, mask=mask)
    assert "test results" in found.results[0]["intent"]
    assert not any(part in label for label in clusterer.labels for part in name.lower().split())


def test_a_request_at_the_end_of_a_long_message_is_read(fitted):
    opening = " ".join(f"My blood pressure was {n}/90 again." for n in range(120, 200))
    long, alone = fitted.route([f"{opening} {VISIT}", VISIT])
    assert len(opening) > 2_000
    assert alone["intent"] in (long["intent"], *long["secondary"])


def test_emoji_alone_have_no_intent(fitted):
    assert {(r["intent"], r["removed"]) for r in fitted.route(["👍", "😭 😭", "?!"])} == {
        (None, "empty")
    }


def test_names_merge_in_any_case_and_unknown_is_none(fitted):
    fitted.rename({0: "Dosage", 1: "dosage "})
    assert (len(fitted.labels), fitted.labels[0]) == (9, "Dosage")
    with pytest.raises(TalkturnError, match="fits no intent"):
        fitted.rename({2: "Unknown"})


def test_other_vectors_are_refused(fitted):
    nlp = talkturn.blank()
    nlp.vocab.vectors = copy.deepcopy(fitted.nlp.vocab.vectors)
    nlp.vocab.vectors.data = nlp.vocab.vectors.data[::-1].copy()
    router = nlp.add_pipe("talkturn_intent_clusterer").from_bytes(fitted.to_bytes())
    with pytest.raises(TalkturnError, match="other word vectors"):
        router.route([VISIT])


def test_a_batch_of_docs_gives_the_same_intents(fitted):
    texts = [VISIT, "", f"Doctor: {REFILL}"]
    assert [doc._.intent for doc in fitted.nlp.pipe(texts)] == [
        fitted.nlp(t)._.intent for t in texts
    ]


@pytest.mark.parametrize("others", [0, 15])
def test_the_vector_of_a_lone_message_is_not_saved(clusterer, questions, others):
    texts = [questions[0][0]] * others + ["Galaxies orbit volcanic elephants"]
    found = clusterer.fit(texts, clusters=2 if others else 1)
    lone = found.clusters[-1]
    assert (lone.size, found.results[-1]["intent"]) == (1, lone.name)
    state = clusterer.get_state()
    for part in ("router", "territory"):
        stored = state[part]["centroids"].any(axis=1).tolist()
        assert stored == [cluster is not lone for cluster in found.clusters]
    assert any(mean.any() for mean in state["space"]["means"]) == bool(others)
    assert clusterer.route(texts[-1:])[0]["intent"] != lone.name
