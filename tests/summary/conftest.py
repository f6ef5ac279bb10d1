import json
from pathlib import Path

import pytest

import talkturn
from talkturn.transcript.typed import find_turns

EXAMPLES = Path(__file__).parents[2] / "examples"
NOTES = {
    "checkup.txt": {
        "Symptoms": "Knee pain. Wakes up at three most nights, exhausted all day. Low mood.",
        "Plan": "Meet again in three weeks for a longer visit about mood and sleep.",
    },
    "counselling.txt": {
        "Symptoms": "Sleeps badly, tired all the time. On sertraline 50 mg daily.",
        "Plan": "No drinking Monday to Thursday, three on a Friday.",
    },
}


@pytest.fixture(scope="session")
def notes(tmp_path_factory):
    path = tmp_path_factory.mktemp("summary") / "notes.jsonl"
    with path.open("w", encoding="utf-8") as file:
        for name, note in NOTES.items():
            placed = find_turns((EXAMPLES / name).read_text(encoding="utf-8"))
            turns = [{"speaker": turn.speaker, "text": turn.text} for turn, _ in placed]
            print(json.dumps({"turns": turns, "note": note}), file=file)
    return path


@pytest.fixture(scope="session")
def alone(notes):
    """The summarizer with nothing before it, trained on two conversations."""
    nlp = talkturn.blank()
    nlp.add_pipe("talkturn_summarizer").initialize(list, nlp=nlp, notes=str(notes))
    return nlp


@pytest.fixture(scope="session")
def sm():
    return talkturn.load("sm")


@pytest.fixture(scope="session")
def summarize(sm):
    def run(source, *, words=400, focus="visit"):
        summarizer = sm.get_pipe("talkturn_summarizer")
        summarizer.words, summarizer.focus = words, focus
        if not isinstance(source, str):
            source = talkturn.make_doc(sm, talkturn.Conversation("test", source))
        return sm(source)

    return run


@pytest.fixture(scope="session")
def example():
    return lambda name: (EXAMPLES / f"{name}.txt").read_text(encoding="utf-8")
