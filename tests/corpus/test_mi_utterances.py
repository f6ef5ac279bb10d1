from itertools import pairwise

import pytest

from corpus.prepare import dialogue_format
from corpus.prepare.mi_utterances import utterance_labels
from talkturn import Conversation, Turn


def write(monkeypatch, folder, text):
    monkeypatch.setattr(dialogue_format, "FOLDER", folder)
    (folder / "a.txt").write_text(f"# talk\n@Alcohol\n{text}\n", encoding="utf-8")


def test_marks_become_ranges_of_the_unmarked_text(monkeypatch, tmp_path):
    write(monkeypatch, tmp_path, "D: {o} Okay. {qo+} Why stop?\nP/c: {cr} My kids.")
    [(conversation, labels)] = dialogue_format.written_dialogues()
    [(_, turns)] = dialogue_format.written_utterances()
    assert [turn.text for turn in conversation.turns] == ["Okay. Why stop?", "My kids."]
    assert labels["code"] == (None, "change")
    assert [tuple(utterance.values()) for turn in turns for utterance in turn] == [
        (0, 6, "other", None, None),
        (6, 15, "open_question", None, "change"),
        (0, 8, "change", "reason", None),
    ]


@pytest.mark.parametrize("turn", ["D: Okay. {qo} Why?", "P: {qo} Why?", "D: {af+} Well done."])
def test_a_missing_or_wrong_mark_is_refused(monkeypatch, tmp_path, turn):
    write(monkeypatch, tmp_path, turn)
    with pytest.raises(ValueError, match="mark"):
        list(dialogue_format.written_utterances())


def test_the_written_counselling_is_labelled_throughout():
    talks = [talk for talk, _ in dialogue_format.written_dialogues() if "/counselling-" in talk.id]
    assert len({talk.id for talk in talks}) == len(talks) > 200
    for talk in talks:
        for ranges in utterance_labels(talk):
            assert all(a["end_char"] == b["start_char"] for a, b in pairwise(ranges))
            assert all(each["start_char"] < each["end_char"] for each in ranges)


def test_labels_refuse_other_turns():
    with pytest.raises(ValueError, match="not those that were labelled"):
        utterance_labels(Conversation("aci-bench/D2N001", [Turn("Doctor", "Hello.")]))
