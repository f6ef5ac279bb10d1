from hypothesis import given
from hypothesis import strategies as st

from talkturn.summary.words import WORD, split_words, tidy

PIECES = [*" \n\t\xa0.,?-]", " ", " ", "do", "n't", "gon", "na", "the", "00:01:04]", "5"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_the_quick_split_gives_the_words_of_the_pattern(text):
    assert split_words(text) == tidy(WORD.findall(text))
