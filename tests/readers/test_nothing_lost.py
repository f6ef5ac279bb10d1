"""Every word of a file is in a turn, or a notice or a refusal says that some were set aside."""

import csv
import io
import json
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import talkturn
from talkturn.readers import read_all

CASES = Path(__file__).parent / "cases"
seeded = settings(derandomize=True, deadline=None, max_examples=60)
SENTENCES = [
    *("How do you sleep?", "Badly since March.", "Feeling hopeless.", "I take 10 mg."),
    *("wanting to die", "Time to stop.", "Not at 10:30, no.", "The doctor said so.", "No."),
]
CASTS = [("Doctor", "Patient"), ("Sarah", "Tom"), ("SPEAKER_00", "SPEAKER_01"), ("D", "P")]


def cues(turns, layout):
    times = (f"00:00:{n:02}.000 --> 00:00:{n + 1:02}.000" for n in range(len(turns)))
    texts = (layout.format(*turn) if turn[0] else turn[1] for turn in turns)
    return "WEBVTT\n\n" + "".join(f"{t}\n{text}\n\n" for t, text in zip(times, texts, strict=True))


def typed(turns, layout):
    return "".join(layout.format(*turn) if turn[0] else f"{turn[1]}\n" for turn in turns)


def rows(turns):
    text = io.StringIO()
    csv.writer(text).writerows([("speaker", "text"), *turns])
    return text.getvalue()


def objects(turns):
    return [{"speaker": speaker, "text": text} for speaker, text in turns]


WRITERS = {
    "colon.txt": lambda turns: typed(turns, "{}: {}\n"),
    "bracket.txt": lambda turns: typed(turns, "[{}] {}\n"),
    "otter.txt": lambda turns: typed(turns, "{}  0:03\n{}\n\n"),
    "zoom.vtt": lambda turns: cues(turns, "{}: {}"),
    "teams.vtt": lambda turns: cues(turns, "<v {}>{}</v>"),
    "rows.csv": rows,
    "rows.jsonl": lambda turns: "\n".join(map(json.dumps, objects(turns))),
    "whisperx.json": lambda turns: json.dumps({"segments": objects(turns)}),
}


@st.composite
def clean_turns(draw):
    names = draw(st.sampled_from(CASTS))
    texts = draw(st.lists(st.sampled_from(SENTENCES), min_size=3, max_size=8))
    return [(names[number % 2], text) for number, text in enumerate(texts)]


def words(texts):
    return Counter(word for text in texts for word in re.findall(r"\w+", text))


def read_one(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8", newline="")
    [result] = read_all(folder / name)
    return result


@pytest.mark.parametrize("name", WRITERS)
@seeded
@given(turns=clean_turns())
def test_a_clean_file_is_read_exactly_with_no_notice(tmp_path_factory, name, turns):
    talk = read_one(tmp_path_factory.getbasetemp(), name, WRITERS[name](turns))
    assert [(turn.speaker, turn.text) for turn in talk.turns] == turns
    assert talk.notices == []


@pytest.mark.parametrize("name", WRITERS)
@seeded
@given(turns=clean_turns(), data=st.data())
def test_no_word_is_lost_or_doubled_in_silence(tmp_path_factory, name, turns, data):
    """Some turns lose their speaker, and a line of speech is put anywhere in the file."""
    unnamed = data.draw(st.sets(st.integers(0, len(turns) - 1), max_size=3))
    turns = [(None if n in unnamed else who, text) for n, (who, text) in enumerate(turns)]
    lines = WRITERS[name](turns).splitlines()
    stray = data.draw(st.lists(st.sampled_from(SENTENCES), max_size=1))
    place = data.draw(st.integers(0, len(lines)))
    text = "\n".join(lines[:place] + stray + lines[place:])
    talk = read_one(tmp_path_factory.getbasetemp(), name, text)
    if isinstance(talk, talkturn.InputError):
        assert stray
        return
    found = words(f"{turn.speaker} {turn.text}" for turn in talk.turns)
    spoken = words([*stray, *(said for _, said in turns)])
    messages = " ".join(notice["message"] for notice in talk.notices)
    if not re.search("not analysed|not read|read once", messages):
        assert {word: found[word] for word in spoken} == spoken


def test_the_samples_and_examples_have_no_notice(examples_folder):
    nlp = talkturn.blank()
    results = read_all([CASES, *examples_folder.glob("*.txt"), examples_folder / "coded.csv"])
    docs = [talkturn.make_doc(nlp, talk) for talk in results if not isinstance(talk, Exception)]
    assert len(docs) > 12
    assert [doc._.notices for doc in docs] == [[]] * len(docs)
