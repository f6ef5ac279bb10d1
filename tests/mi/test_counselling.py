import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from talkturn.dialogue import read_text
from talkturn.learning.linear import sigmoid
from talkturn.mi.fidelity.counselling import CounsellingModel, is_counselling, spoken_stems

LECTURE = """You have got to stop drinking. Don't you care what it does to your family?
I don't think it's that bad, and all my friends do it. You are in denial. You should go to meetings.
I guess I could try, but I don't really want to."""
VISIT = """What brings you in? My knee has hurt for two weeks. Any swelling, or fever? No.
Do you smoke or drink? A beer at weekends. Let's get an x-ray, and I'll prescribe naproxen."""


@pytest.mark.parametrize(("text", "expected"), [(LECTURE, True), (VISIT, False), ("", False)])
def test_a_lecture_is_counselling_and_a_question_about_drink_is_not(text, expected):
    assert is_counselling(read_text(text)) is expected


def test_capitals_punctuation_and_hesitations_change_nothing():
    spoken = spoken_stems(read_text("Um, I smoked. [laughs] Why?"))
    assert spoken == spoken_stems(read_text("i smoked why")) == ["i", "smoke", "whi"]


def test_the_probability_is_that_of_scikit_learns_tfidf():
    vectorizer = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit(["ab", "bc", "b"])
    weights = [1.0, -2.0, 0.5]
    stems = dict(zip("abc", zip(vectorizer.idf_, weights, strict=True), strict=True))
    expected = sigmoid(vectorizer.transform(["aaabz"]) @ weights + 0.3)[0]
    assert CounsellingModel(stems, 0.3).prob("aaabz") == pytest.approx(expected)
