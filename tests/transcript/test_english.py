import re

import pytest

import talkturn
from talkturn.transcript import get_column

FOREIGN = [
    *("No tomo sertralina.", "quiero morir", "Je ne prends pas de sertraline.", "我想自杀"),
    *("Ich nehme kein Sertralin.", "Não tomo sertralina.", "Я хочу умереть", "أريد أن أموت"),
    *("Tôi không uống thuốc này nữa.", "Hindi ko na iniinom ang gamot na iyan."),
]
ENGLISH = [
    *("No.", "Sertraline, atorvastatin, lisinopril.", "um no no um", "Mm-hmm.", "José Álvarez."),
    *("metformin 500 mg bid", "chest pain nausea dizziness vomiting diarrhoea", "😀", "12/3/1960"),
    *("Déjà vu.", "Nguyen Thi Minh Khai, Via Roma.", "aye nae bother", "a\x00b\x0c" * 40),
]


@pytest.fixture(scope="module")
def blank():
    return talkturn.blank()


@pytest.mark.parametrize("text", FOREIGN)
def test_a_turn_in_another_language_has_a_notice(blank, text):
    doc = blank(f"Doctor: Are you taking the tablets?\nPatient: {text}\nDoctor: I see.")
    assert get_column(doc, "english") == [True, False, True]
    assert [notice["turn"] for notice in doc._.notices] == [1]


@pytest.mark.parametrize("text", FOREIGN)
def test_a_conversation_in_another_language_is_refused(blank, text, tmp_path):
    path = tmp_path / "visit.txt"
    path.write_text(f"Doctor: OK?\nPatient: {text}", encoding="utf-8")
    with pytest.raises(talkturn.InputError, match="Only English"):
        list(talkturn.read(path))
    doc = blank(path.read_text(encoding="utf-8"))
    assert get_column(doc, "english") == [False, False]
    assert [notice["turn"] for notice in doc._.notices] == [None]


@pytest.mark.parametrize("text", ENGLISH)
def test_short_english_is_english(blank, text):
    assert blank(f"Patient: {text}")._.notices == []


def test_each_turn_of_the_examples_is_english_alone_and_stripped(blank, examples_folder):
    for talk in talkturn.read(sorted(examples_folder.glob("*.txt"))):
        for turn in talk.turns:
            stripped = re.sub(r"[^\w ]", "", turn.text.lower())
            assert get_column(blank(f"Patient: {stripped}"), "english") == [True]


def test_a_foreign_sentence_in_an_english_turn_has_a_notice(blank):
    doc = blank("Patient: I told you that the last time I was here. No tomo sertralina.")
    assert get_column(doc, "english") == [True]
    assert "Part of this turn" in doc._.notices[0]["message"]


def test_curt_turns_are_judged_together(blank):
    doc = blank("D: hoe slaapt u\nP: moeilijk\nD: sinds wanneer\nP: maart")
    assert get_column(doc, "english") == [False] * 4
