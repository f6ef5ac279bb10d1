from talkturn.training.labels import without_notes


def test_a_name_that_stands_once_is_not_learnt_as_a_label():
    kept = ["Okafor", "Okafor", "CQ", "R+", "affirm", "Exercise", "BiomedHistory", "rx_query"]
    labels, count = without_notes([kept, ["Okoro", "ADEBAYO", "Ada Okoro"]])
    assert (labels, count) == ([kept, [None] * 3], 3)
