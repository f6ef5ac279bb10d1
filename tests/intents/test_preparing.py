import pytest

from talkturn import TalkturnError
from talkturn.intents.cleaning import Cleaner


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Registered to use the PROGRAM app", ("", "automatic")),
        ("calendar event created: Plan Check-In", ("", "automatic")),
        ("Annotation: Pulse 95. Ran down the steps.", ("Pulse 95. Ran down the steps.", None)),
        ("RE: Fwd:  my\nrefill", ("my refill", None)),
        ("Annotation:", ("", "empty")),
        (" \n", ("", "empty")),
    ],
)
def test_the_apps_words_are_removed(text, expected):
    assert Cleaner().clean(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "I registered to use the new app but it crashes",
        "Registered to use the app but my chest hurts",
        "It says calendar event created: what is that?",
        "Refill: lisinopril",
    ],
)
def test_a_persons_words_are_kept(text):
    assert Cleaner().clean(text) == (text, None)


def test_a_users_patterns_and_prefixes():
    cleaner = Cleaner([r"survey \d+ sent"], ["Note", "[sms]"])
    assert cleaner.clean("Survey 12 sent to you") == ("", "automatic")
    assert cleaner.clean("[SMS] note dizzy") == ("dizzy", None)
    assert cleaner.clean("Noted, thanks") == ("Noted, thanks", None)
    assert Cleaner([], []).clean("Annotation: 76") == ("Annotation: 76", None)


@pytest.mark.parametrize("pattern", ["(", ".*", ""])
def test_a_pattern_that_is_broken_or_removes_everything_is_refused(pattern):
    with pytest.raises(TalkturnError, match="pattern"):
        Cleaner([pattern])


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Refill my Lisinopril 20mg tablets?", "refill my [drug]"),
        ("is 40 mg of prednisone a lot", "is [drug] a lot"),
        ("Tylenol with statins", "[drug] with [drug]"),
        ("BP 141/90, pulse 72.5", "bp 10/10, pulse 10"),
        ("Hi Dr. Okoro, I need a visit. Thanks!", "i need a visit"),
        ("Hi, thanks!", "hi, thanks"),
        ("see https://example.org/a1 or mail jo@example.org", "see link or mail link"),
        ("?", "?"),
    ],
)
def test_masking_leaves_what_is_asked(clusterer, text, masked):
    assert clusterer.pretrained.masker("drugs")(text) == masked


def test_an_unlisted_drug_is_masked_only_where_most_messages_name_one(
    clusterer, questions, messages
):
    clusterer.fit([text for text, _ in questions], clusters=3)
    mask = clusterer.pretrained.masker(clusterer.model.masking)
    assert mask("stopping qorvexitab") == "stopping [drug]"
    assert mask("can warfarin cause thrombocytopenia") == "can [drug] cause thrombocytopenia"
    clusterer.fit(messages, clusters=2)
    assert "[drug]" not in clusterer.pretrained.masker(clusterer.model.masking)("stop qorvexitab")
