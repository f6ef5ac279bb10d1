import pytest

import talkturn


@pytest.fixture(scope="session")
def make_nlp():
    def make():
        nlp = talkturn.blank()
        nlp.add_pipe("talkturn_medications")
        nlp.add_pipe("talkturn_facts")
        return nlp

    return make


@pytest.fixture(scope="session")
def nlp(make_nlp):
    return make_nlp()


@pytest.fixture(scope="session")
def facts(nlp):
    """The facts of lines that the doctor and the patient say in turn."""

    def find(*lines):
        speakers = ("Doctor", "Patient")
        return nlp("\n".join(f"{speakers[i % 2]}: {line}" for i, line in enumerate(lines)))._.facts

    return find
