import json
from collections import Counter
from itertools import product

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from talkturn import TalkturnError
from talkturn.intents import sampling
from talkturn.intents.analysis import analyse
from talkturn.intents.loading import load_clusterer
from talkturn.intents.results import Message
from talkturn.intents.scores import clustering_accuracy
from talkturn.intents.tables import read_messages
from talkturn.medications.stanza_entities import StanzaEntities
from talkturn.transcript import get_column, set_column


def clusters_of(discovery):
    return [result["cluster"] for result in discovery.results]


def test_groups_form_by_what_is_asked_and_not_by_the_drug(clusterer, questions):
    texts, asked = zip(*questions, strict=True)
    masked, unmasked = (clusterer.fit(texts, clusters=3, mask=mask) for mask in (True, False))
    assert clustering_accuracy(clusters_of(masked), asked) == 1
    assert (len(masked.sample), len(unmasked.sample)) == (9, 45)


def test_each_role_has_clusters_of_its_own(discovery):
    assert Counter(c.role for c in discovery.clusters) == {"patient": 6, "clinician": 4}
    for message, result in zip(discovery.messages, discovery.results, strict=True):
        assert result["removed"] or discovery.clusters[result["cluster"]].role == message.role


def test_a_cluster_has_a_size_a_name_terms_and_exemplars(discovery):
    assert len({cluster.name for cluster in discovery.clusters}) == 10
    assert any("appointment" in cluster.name for cluster in discovery.clusters)
    for cluster in discovery.clusters:
        pairs = zip(discovery.messages, clusters_of(discovery), strict=True)
        members = [message.text for message, found in pairs if found == cluster.id]
        assert cluster.size == len(members)
        assert cluster.terms
        assert set() < set(cluster.exemplars) <= set(members)


@pytest.mark.parametrize("method", ["embeddings", "lda"])
def test_the_order_of_the_rows_changes_nothing(clusterer, messages, method):
    forward = clusterer.fit(messages, method=method)
    backward = clusterer.fit(messages[::-1], method=method)
    assert (forward.results, forward.clusters) == (backward.results[::-1], backward.clusters)


def test_giving_the_chosen_number_changes_nothing(clusterer, messages):
    chosen = clusterer.fit(messages)
    given = clusterer.fit(messages, clusters=Counter(c.role for c in chosen.clusters))
    assert chosen.results == given.results


def test_lda_gives_a_mixed_message_a_secondary_topic(clusterer):
    texts = ["refill pharmacy script"] * 30 + ["visit schedule monday"] * 20
    found = clusterer.fit([*texts, "refill script pharmacy visit monday"], clusters=2, method="lda")
    assert clusters_of(found) == [0] * 30 + [1] * 20 + [0]
    assert found.results[0]["secondary"] == []
    assert found.results[-1]["secondary"] == [found.clusters[1].name]


@pytest.mark.parametrize("method", ["embeddings", "lda"])
def test_messages_beyond_the_sample_are_placed(clusterer, monkeypatch, method):
    monkeypatch.setattr(sampling, "SAMPLE_SIZE", 24)
    asks = ["refill my prescription at the pharmacy", "schedule an appointment for a visit"]
    ends = list(map(" ".join, product(["so", "and", "or", "but", "if"], repeat=2)))
    texts = [f"{ask} {end}" for ask in asks for end in ends]
    found = clusterer.fit(texts, clusters=2, method=method)
    assert len(found.sample) == 24
    assert clustering_accuracy(clusters_of(found), ["a"] * 25 + ["b"] * 25) == 1
    assert [cluster.size for cluster in found.clusters] == [25, 25]


def test_a_few_labels_name_the_rest_and_always_stand(clusterer, export):
    messages = read_messages(export, label_column="label")
    found = clusterer.fit(messages)
    intents = {m.text: result["intent"] for m, result in zip(messages, found.results, strict=True)}
    assert all(intents[message.text] == message.label for message in messages if message.label)
    assert intents["Please book me an appointment for next week"] == "appointment"
    assert clusterer.route(["could I get a refill of my Lipitor"])[0]["intent"] == "refill"


def test_a_cluster_with_no_label_is_not_forced_into_one(clusterer, questions):
    labelled = [
        Message(text, label="refill" if n == 0 else None) for n, (text, _) in enumerate(questions)
    ]
    results = clusterer.fit(labelled, clusters=3).results
    assert [r["intent"] == "refill" for r in results] == [ask == "refill" for _, ask in questions]


@pytest.mark.parametrize("method", ["embeddings", "lda"])
@pytest.mark.parametrize("texts", [["Thanks"], ["Thanks"] * 50, ["👍", "?", "the"], ["a", None]])
def test_tiny_and_uniform_inputs_give_a_result(clusterer, texts, method):
    found = clusterer.fit(texts, clusters=5, method=method)
    assert sum(cluster.size for cluster in found.clusters) == sum(
        any(map(str.isalnum, t or "")) for t in texts
    )
    assert analyse(found, clusterer.pretrained).places == {}
    is_lone = any(c.id == found.results[0]["cluster"] and c.size == 1 for c in found.clusters)
    expected = "unknown" if is_lone else found.results[0]["intent"]
    assert clusterer.route(texts[:1])[0]["intent"] == expected


def test_twelve_messages_fill_as_many_clusters_as_are_asked_for(clusterer, messages):
    texts = [message.text for message in messages if len(message.text) > 45][:12]
    assert 2 <= len(clusterer.fit(texts).clusters) <= 3
    assert len(clusterer.fit(texts, clusters=7).clusters) == 7
    assert len(clusterer.fit(texts, clusters=40).clusters) == 12


@pytest.mark.parametrize(
    ("texts", "options", "cause"),
    [
        (["", "Calendar event created: x"], {}, "empty or automatic"),
        ([], {}, "nothing to cluster"),
        ("one message", {}, "list of messages"),
        (["a", "b"], {"clusters": 0}, "from 1 to"),
        (["a", "b"], {"clusters": {"patient": 2}}, "role patient"),
        (["a", "b"], {"method": "pca"}, "embeddings or lda"),
    ],
)
def test_what_cannot_be_clustered_gets_a_clear_message(clusterer, texts, options, cause):
    with pytest.raises(TalkturnError, match=cause):
        clusterer.fit(texts, **options)


any_text = st.text(max_size=12) | st.sampled_from(["refill Zoloft", "Zoloft refill", "ok", "OK!"])
any_message = st.builds(
    Message, any_text, st.sampled_from([None, "patient"]), st.sampled_from([None, None, "x", "y"])
)


@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(any_message, max_size=30), st.none() | st.integers(1, 8))
def test_any_messages_get_a_result_each(clusterer, messages, count):
    found = clusterer.fit([*messages, Message("hello")], clusters=count)
    json.dumps([found.results, clusterer.route(messages)], allow_nan=False)
    sizes = Counter(result["cluster"] for result in found.results if not result["removed"])
    assert sizes == {cluster.id: cluster.size for cluster in found.clusters}


def test_stanzas_types_join_the_sublanguage(monkeypatch, questions):
    def find_effects(self, doc):
        start = get_column(doc, "text")[0].find("side effects")
        entity = {"label": "PROBLEM", "start": start, "end": start + len("side effects")}
        set_column(doc, "entities", [[entity] if start >= 0 else []])

    monkeypatch.setattr(StanzaEntities, "annotate", find_effects)
    clusterer = load_clusterer("sm")
    clusterer.nlp.add_pipe("talkturn_stanza")
    found = clusterer.fit([Message(text, label=ask) for text, ask in questions], clusters=3)
    features = analyse(found, clusterer.pretrained).features[None]
    assert ("effects", "PROBLEM", 15) in [feature[:3] for feature in features]
