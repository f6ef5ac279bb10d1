from pathlib import Path

import numpy as np
import pytest
import spacy
import srsly

from talkturn.dialogue import read_text
from talkturn.errors import InputError
from talkturn.phq9 import ITEMS, word_semantic_scores
from talkturn.phq9.lexicon import KINDS, Entry, Lexicon
from talkturn.phq9.lexicon_files import expand, our_phrases, read_entries

OURS = Lexicon(our_phrases())
LONG_KEYS = [2125976066562865500, 11191803910721307139, 1731655937163354429]
FORMAT_1 = Path(__file__).parents[1] / "stored" / "1" / "phq9" / "state.msgpack"


def found(lexicon, text):
    return [
        (each.label, text[each.start : each.end]) for each in lexicon.find(read_text(text).words)
    ]


def test_patterns_expand():
    assert list(expand("(no|poor) (deep|) sleep")) == [
        "no deep sleep",
        "no sleep",
        "poor deep sleep",
        "poor sleep",
    ]


def test_our_lexicon_has_every_kind_for_every_item():
    assert {f"{item} {kind}" for item in ITEMS for kind in KINDS} <= set(OURS.phrases)


def test_the_longest_phrase_of_an_item_wins():
    assert found(OURS, "I can't, um, really sleep") == [
        ("sleep symptom", "can't, um, really sleep")
    ]


@pytest.mark.parametrize("text", ["over there", "a torn tire", "I hope so", "a tear", "I forget"])
def test_a_word_that_only_shares_a_stem_is_no_symptom(text):
    assert found(OURS, text) == []


def test_a_users_phrase_comes_before_ours():
    lexicon = OURS.with_entries([Entry("shattered", "energy", "well")])
    assert found(lexicon, "shattered") == [("energy well added", "shattered")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '{"signal_4": ["Fair_puggled"], "signal_10": ["zoloft"]}'),
        ("a.yml", "energy:\n  symptom: [fair puggled]\n"),
        ("a.csv", "item,phrase\nenergy,fair puggled\n"),
        ("a.csv", "My list\n\nTerm;Item\nFair puggled;S4\n\n"),
    ],
)
def test_each_format_gives_the_same_entries(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8-sig")
    assert read_entries(tmp_path / name) == [Entry("fair puggled", "energy")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", "{", "not valid"),
        ("a.yml", "a: [", "not valid"),
        ("a.json", '{"sleep": "awake"}', "list of phrases"),
        ("a.json", '{"sleep": {"other": ["awake"]}}', "a kind"),
        ("a.json", "{}", "no phrases"),
        ("a.csv", "item,phrase\nsleep,awake\nknees,sore\n", "line 3"),
        ("a.csv", "left,right\nsleep,awake\n", "columns"),
    ],
)
def test_a_bad_lexicon_says_why(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        read_entries(tmp_path / name)


def test_a_users_phrase_counts_at_once_and_is_saved(own_sm, tmp_path):
    text = "Patient: I'm fair puggled."
    assert own_sm(text)._.phq9["energy"]["status"] == "not_found"
    (tmp_path / "scots.json").write_text('{"energy": ["puggled"]}')
    own_sm.get_pipe("talkturn_phq9").add_lexicon(tmp_path / "scots.json")
    own_sm.to_disk(tmp_path / "saved")
    for nlp in (own_sm, spacy.load(tmp_path / "saved")):
        doc = nlp(text)
        assert doc._.phq9["energy"]["status"] == "present"
        assert word_semantic_scores(doc)[-2] == 1
        assert nlp("Patient: I'm not puggled.")._.phq9["energy"]["status"] == "denied"


def test_format_1_phrases_work_after_saving_again(own_sm):
    component = own_sm.get_pipe("talkturn_phq9").from_bytes(FORMAT_1.read_bytes())
    component.from_bytes(component.to_bytes())
    findings = own_sm("Patient: I'm scunnered. I'm not puggled.")._.phq9
    assert (findings["mood"]["status"], findings["energy"]["status"]) == ("present", "denied")


def test_a_long_format_1_phrase_is_found_by_its_hashes():
    """These are the keys that format 1 gave to "fair puggled oot" under energy."""
    hashed = {"keys": np.array(LONG_KEYS, np.uint64), "meanings": np.array([-1, -1, 19], np.int8)}
    text = "I'm fair, um, really puggled oot. Fair puggled. Oot."
    assert found(Lexicon(hashed=hashed), text) == [
        ("energy symptom added", "fair, um, really puggled oot")
    ]


def test_a_retrained_format_1_detector_says_that_it_is_replaced(own_sm):
    saved = srsly.msgpack_loads(FORMAT_1.read_bytes())
    by_words = saved["state"]["detector"]["by_words"]
    by_words["bias"] = by_words["bias"] + 1
    with pytest.warns(UserWarning, match="train it again"):
        own_sm.get_pipe("talkturn_phq9").from_bytes(srsly.msgpack_dumps(saved))
