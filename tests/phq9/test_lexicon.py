import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from talkturn.errors import InputError
from talkturn.features.ngrams import KeyRows
from talkturn.phq9 import ITEMS, word_semantic_scores
from talkturn.phq9.lexicon import Entry, PhraseLexicon
from talkturn.phq9.lexicon_files import expand, our_entries, read_entries
from talkturn.phq9.word_forms import word_forms

PHRASES = {"x": "sleep", "x y": "sleep", "y z z": "mood", "z": "energy"}
LEXICON = PhraseLexicon.empty().with_entries(Entry(*pair) for pair in PHRASES.items())


def test_patterns_expand():
    assert list(expand("(no|poor) (deep|) sleep")) == [
        "no deep sleep",
        "no sleep",
        "poor deep sleep",
        "poor sleep",
    ]


def test_our_lexicon_has_every_kind_for_every_item():
    assert len({(entry.item, entry.kind) for entry in our_entries()}) == 3 * len(ITEMS)


@given(st.lists(st.lists(st.sampled_from("xyzq"), max_size=8), min_size=1, max_size=3))
def test_matching_agrees_with_brute_force(rows):
    words = [word for row in rows for word in row]
    row_of = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    found = LEXICON.find(KeyRows(word_forms(words)["stem"], row_of, len(rows)))
    spans = {
        (start, end)
        for start in range(len(words))
        for end in range(start + 1, len(words) + 1)
        if " ".join(words[start:end]) in PHRASES and row_of[start] == row_of[end - 1]
    }
    longest = {(s, e) for s, e in spans if not (e == s + 1 and (s, e + 1) in spans)}
    assert {(match.start, match.end) for match in found} == longest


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
    assert read_entries(tmp_path / name) == [Entry("fair puggled", "energy", from_user=True)]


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
