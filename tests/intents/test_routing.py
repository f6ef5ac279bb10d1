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
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(fitted.nlp))):
        assert copy(REFILL)._.intent == fitted.nlp(REFILL)._.intent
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
