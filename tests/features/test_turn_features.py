import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from spacy.strings import hash_string

import talkturn
from talkturn.features import turn_features
from talkturn.features.categories import Lexicon
from talkturn.features.ngrams import KeyRows, hash_ngrams
from talkturn.learning.tfidf import Tfidf

ROWS = st.lists(st.lists(st.sampled_from("abcdef"), max_size=6), min_size=1, max_size=8)


@pytest.fixture(scope="module")
def features():
    nlp = talkturn.blank()
    nlp.add_pipe("talkturn_featurizer")
    return lambda text: turn_features(nlp(text))


def ngrams_of(features, turn):
    return set(features.ngrams.keys[features.ngrams.rows == turn].tolist())


def as_key_rows(rows):
    keys = np.array([hash_string(word) for row in rows for word in row], dtype=np.uint64)
    return KeyRows(keys, np.repeat(np.arange(len(rows)), [len(row) for row in rows]), len(rows))


def plain_ngrams(row):
    return {*row, *zip(["<", *row], [*row, ">"], strict=True)} if row else set()


@given(ROWS.filter(any))
def test_hashed_tfidf_has_the_geometry_of_scikit_learn(rows):
    ngrams = hash_ngrams(as_key_rows(rows))
    tfidf = Tfidf.fit(ngrams, min_rows=1)
    ours = tfidf.matrix(ngrams).toarray()
    theirs = TfidfVectorizer(analyzer=lambda row: map(str, plain_ngrams(row))).fit_transform(rows)
    np.testing.assert_allclose(ours @ ours.T, (theirs @ theirs.T).toarray(), atol=2e-3)
    np.testing.assert_allclose(tfidf.project(ngrams, np.eye(ours.shape[1])), ours, atol=1e-6)


def test_numbers_names_prefixes_and_times_do_not_enter_ngrams(features):
    first = features("[00:01] Dr Lee: Take 20, Sam.\n[00:05] Sam: I don't mind.")
    second = features("Dr Okoro: Take forty, Ada.\nAda: I don’t mind.")
    assert [ngrams_of(first, n) for n in (0, 1)] == [ngrams_of(second, n) for n in (0, 1)]


def test_stop_words_and_question_marks_do(features):
    found = features("D: You smoke?\nD: You smoke.\nD: You do not smoke.")
    assert len({frozenset(ngrams_of(found, turn)) for turn in range(3)}) == 3


def test_categories_are_counted(features):
    found = features("Doctor: Why?\nPatient: I want to stop, and I wanted to before.")
    counts = dict(
        zip(found.words.sources.lexicon.categories, found.categories.T.tolist(), strict=True)
    )
    assert (counts["i"], counts["desire"], counts["question_mark"]) == ([0, 2], [0, 2], [1, 0])


def test_a_liwc_dictionary_replaces_ours_and_is_saved(tmp_path):
    path = tmp_path / "mine.dic"
    lines = ["%", "1\tposemo", "12\tdrink (Drinks)", "%", "happ*\t1", "happen*\t", "Beer\t1\t12"]
    path.write_bytes("\r\n".join([*lines, "kind\t<of>131/125\t1"]).encode("utf-8-sig"))
    nlp = talkturn.blank()
    nlp.add_pipe("talkturn_featurizer").initialize(list, lexicon=str(path))
    nlp.to_disk(tmp_path / "saved")
    doc = talkturn.load(tmp_path / "saved")("Happy it happened, kind beer")
    assert turn_features(doc).categories.tolist() == [[3, 1]]


def test_a_file_that_is_no_dictionary_is_named(tmp_path):
    (tmp_path / "notes.dic").write_text("beer\nwine\n")
    with pytest.raises(talkturn.InputError, match=r"notes\.dic: this is not a LIWC"):
        Lexicon.read(tmp_path / "notes.dic")


def test_a_word_listed_twice_and_codes_parted_by_spaces(tmp_path):
    lines = [
        "%",
        "01\tone",
        "2 two",
        "3\tthree",
        "%",
        "beer\t1",
        "beer\t3",
        "wine\t1 2",
        "gin 2  3",
    ]
    (tmp_path / "mine.dic").write_text("\n".join([*lines, "kind of 1", "like\t(02 3 1)1/2\t2"]))
    entries = Lexicon.read(tmp_path / "mine.dic").entries
    assert entries == {"beer": [0, 2], "wine": [0, 1], "gin": [1, 2], "kind of": [0], "like": [1]}


def test_a_span_has_the_features_of_a_turn_with_its_words(features):
    found = features("Doctor: Why?\nPatient: I see. I want to stop.\nPatient: I want to stop.")
    span = found.spans([(1, 7, 22)])
    assert span.texts == ["I want to stop."]
    assert ngrams_of(span, 0) == ngrams_of(found, 2)
    assert np.array_equal(span.categories[0], found.categories[2])
