import pytest

import talkturn


def only_phq9(name):
    nlp = talkturn.load(name)
    nlp.select_pipes(enable=["talkturn_dialogue", "talkturn_featurizer", "talkturn_phq9"])
    return nlp


@pytest.fixture(scope="package")
def sm():
    return only_phq9("sm")


@pytest.fixture(scope="package", params=["sm", "md"])
def nlp(request):
    return only_phq9(request.param)


@pytest.fixture
def own_sm():
    """For a test that changes the pipeline."""
    return only_phq9("sm")
