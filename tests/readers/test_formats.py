import json
from itertools import groupby

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talkturn import Turn
from talkturn.readers import read

TWO_TURNS = [("Doctor", "How many?"), ("Patient", "About 40.")]


def turns_of(path):
    [conversation] = read(path)
    return conversation.turns


def test_cues_merge_and_keep_times(write):
    text = (
        "WEBVTT\n\nNOTE made by hand\n\na1/0\n0:0:1.5 --> 0:0:2.0 align:start\n<v.loud Ann>Take <i>"
        "under</i>\n<5 &amp; rest\n\nNOTE check\n\na1/1\n00:02.000 --> 00:03.000\n<v Ann>daily.</v>"
        "<v Bob>Plan: fine.</v>\n"
    )
    assert turns_of(write("a.vtt", text)) == [
        Turn("Ann", "Take under <5 & rest daily.", 1.5, 3),
        Turn("Bob", "Plan: fine.", 2, 3),
    ]


def srt(texts, gap="\n"):
    return "".join(
        f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{text}\n{gap}"
        for n, text in enumerate(texts, 1)
    )


@pytest.mark.parametrize(
    "text",
    [
        srt(["Doctor: How many?", "Patient: About", "40."], gap=""),
        srt(["Doctor: How many?\nPatient: About 40."]),
        srt(["[Doctor]: How many?", "[Patient]: About 40."]),
        srt(["Doctor\nHow many?", "Patient\nAbout", "Patient\n40."]),
        srt(["Doctor: How many?", "Patient: About 40."]).replace("\n", "\r\r\n"),
    ],
)
@pytest.mark.parametrize("name", ["a.srt", "a.txt"])
def test_speakers_in_subtitles(text, name, write, said):
    assert said(write(name, text)) == TWO_TURNS


def test_cues_with_no_speakers_end_with_a_sentence(write, said):
    path = write("a.srt", srt(["How", "many?", "Plan: rest."]))
    assert said(path) == [(None, "How many?"), (None, "Plan: rest.")]


def test_a_broken_cue_is_refused(write, refusal):
    assert refusal(write("a.srt", srt(["a", "b"]).replace("02,900", "oops"))).line == 6


CUES = st.tuples(
    st.sampled_from(["Ada Okoro, MD", "Sam", "SPEAKER_00"]),
    st.sampled_from(["40", "2", "Plan: rest", "At 10:30", "NOTE this", "A <5 b", "Two\nlines"]),
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(cues=st.lists(CUES, min_size=1, max_size=8), kind=st.sampled_from(["zoom", "teams", "json"]))
def test_no_word_is_lost_or_moved(tmp_path_factory, said, cues, kind):
    path = tmp_path_factory.getbasetemp() / ("cues.json" if kind == "json" else "cues.vtt")
    layout = "{}: {}" if kind == "zoom" else "<v {}>{}</v>"
    text = "WEBVTT\n\n" + srt(layout.format(*cue) for cue in cues)
    segments = [{"speaker": speaker, "text": words} for speaker, words in cues]
    path.write_text(json.dumps({"segments": segments}) if kind == "json" else text)
    assert said(path) == [
        (speaker, " ".join(words.replace("\n", " ") for _, words in run))
        for speaker, run in groupby(cues, lambda cue: cue[0])
    ]


def test_whisperx_splits_a_segment_between_speakers(write, said):
    words = [("Dose?", "A"), ("Just", "B"), ("75", None), ("mg.", "B")]
    segments = [
        {"text": "Dose? Just 75 mg.", "words": [{"word": w, "speaker": s} for w, s in words]},
        {"text": "Or 80.", "words": [{"word": "Or"}]},
    ]
    path = write("a.json", json.dumps({"segments": segments}))
    assert said(path) == [("A", "Dose?"), ("B", "Just 75 mg."), (None, "Or 80.")]


def aws_items(text, start, **more):
    *words, mark = text.split()
    times = [
        {"start_time": str(start + n / 2), "end_time": str(start + n / 2 + 0.5)} for n in range(9)
    ]
    items = [
        {"alternatives": [{"content": w}], **t, **more} for w, t in zip(words, times, strict=False)
    ]
    return [*items, {"type": "punctuation", "alternatives": [{"content": mark}]}]


def test_aws_speakers_on_items(write):
    items = aws_items("Any pain ?", 1, speaker_label="spk_0") + aws_items(
        "No .", 3, speaker_label="spk_1"
    )
    path = write("a.json", json.dumps({"results": {"items": items}}))
    assert turns_of(path) == [Turn("spk_0", "Any pain?", 1, 2), Turn("spk_1", "No.", 3, 3.5)]


def test_aws_channels_that_overlap(write, said):
    channels = [
        {"channel_label": "ch_0", "items": aws_items("Do you smoke ?", 1) + aws_items("Oh .", 5)},
        {"channel_label": "ch_1", "items": aws_items("Yes .", 1.7)},
    ]
    path = write("a.json", json.dumps({"results": {"channel_labels": {"channels": channels}}}))
    assert said(path) == [("ch_0", "Do you smoke?"), ("ch_1", "Yes."), ("ch_0", "Oh.")]


def short_textgrid(*tiers):
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', 0, 9, "<exists>", len(tiers)]
    for name, start, text in tiers:
        lines += ['"IntervalTier"', f'"{name}"', 0, 9, 1, start, 9, f'"{text}"']
    return "\n".join(map(str, lines))


def test_short_textgrid(write):
    text = short_textgrid(
        ("P", 2, 'item [1] ""x""! <UNIN/>'), ("D", "1e-05", "Hi"), ("codes", 1, "Q")
    )
    assert turns_of(write("a.TextGrid", text)) == [
        Turn("D", "Hi", 0.00001, 9),
        Turn("P", 'item [1] "x"!', 2, 9),
    ]


@pytest.mark.parametrize("lost", [2, 6, 10])
def test_a_cut_textgrid_is_refused(lost, write, refusal):
    text = short_textgrid(("D", 1, "Hi"), ("P", 2, "Hello"))
    assert "whole TextGrid" in refusal(write("a.TextGrid", text[:-lost])).cause


def test_a_textgrid_for_each_speaker(write, tmp_path):
    write("v1_patient.TextGrid", short_textgrid(("Speaker", 1, "Hello")))
    write("v1_doctor.TextGrid", short_textgrid(("Speaker", 2, "Hi")))
    write("v2_doctor.TextGrid", short_textgrid(("Speaker", 2, "Alone")))
    assert [(talk.id, [turn.speaker for turn in talk.turns]) for talk in read(tmp_path)] == [
        ("v1", ["Patient", "Doctor"]),
        ("v2_doctor", ["Doctor"]),
    ]


def test_elan(write):
    def tier(attributes, slot, text):
        return (
            f'<TIER {attributes}><ANNOTATION><ALIGNABLE_ANNOTATION TIME_SLOT_REF1="t{slot}" '
            f'TIME_SLOT_REF2="t{slot + 1}"><ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>'
            "</ALIGNABLE_ANNOTATION></ANNOTATION></TIER>"
        )

    parts = [
        *(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n}500"/>' for n in (1, 2, 3)),
        tier('TIER_ID="Patient"', 2, "About 40."),
        tier('TIER_ID="A" PARTICIPANT="Doctor"', 1, "How many?"),
        tier('TIER_ID="B" PARENT_REF="A"', 1, "dependent"),
        tier('TIER_ID="C" LINGUISTIC_TYPE_REF="list"', 1, "question"),
        tier('TIER_ID="MISC codes"', 1, "question"),
        '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="list" CONTROLLED_VOCABULARY_REF="v"/>',
    ]
    path = write("a.eaf", f"<ANNOTATION_DOCUMENT>{''.join(parts)}</ANNOTATION_DOCUMENT>")
    assert turns_of(path) == [Turn(*TWO_TURNS[0], 1.5, 2.5), Turn(*TWO_TURNS[1], 2.5, 3.5)]


def test_chat(write):
    text = (
        "@UTF8\n@Begin\n@Participants:\tINV Lee Doctor,\n\tPAR Participant\n"
        "*INV:\thow\n\tmany ? \x151000_2500\x15\n%mor:\tadv|how\n\tqn|many\n"
        "*PAR:\t&-um <(a)bout ten> [//] (.) forty &=laughs .\n@End\n"
    )
    assert turns_of(write("a.cha", text)) == [
        Turn("INV", "how many?", 1, 2.5, "clinician"),
        Turn("PAR", "um about ten forty.", role="patient"),
    ]


def save_document(path, paragraphs, rows=()):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    for row in rows:
        table = document.tables[0] if document.tables else document.add_table(0, len(row))
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(path)
    return path


def test_teams_document(tmp_path):
    paragraphs = [
        *("Follow-up-20240301_140000-Meeting Recording", "March 1, 2024, 2:00PM", "12m 3s"),
        "\nOkoro, Ada started transcription",
        "\nOkoro, Ada   0:03\nHello.\nPlan: rest.",
        "\nOkoro, Ada   0:09\nHow many?",
        "\nSam (Guest)   1:02:10\n40",
        "\nOkoro, Ada stopped transcription",
    ]
    assert turns_of(save_document(tmp_path / "a.docx", paragraphs)) == [
        Turn("Okoro, Ada", "Hello. Plan: rest. How many?", 3),
        Turn("Sam (Guest)", "40", 3730),
    ]


@pytest.mark.parametrize(
    ("paragraphs", "rows"),
    [
        (["Visit 4", "", "Doctor:\tHow many?", "Patient: About", "40."], []),
        (["Visit 4"], [("Time", "Speaker", "Text"), *(("0:01", *turn) for turn in TWO_TURNS)]),
        (
            ["Visit 4"],
            [("1", "0:01", "Doctor:", "How many?"), ("2", "0:02", "Patient", "About 40.")],
        ),
        ([], [("Doctor", "How many?"), ("Patient", "About"), ("", "40.")]),
    ],
)
def test_typed_document(paragraphs, rows, tmp_path, said):
    assert said(save_document(tmp_path / "a.docx", paragraphs, rows)) == TWO_TURNS


def test_tracked_changes_count_as_accepted(tmp_path, said):
    document = docx.Document()
    paragraph = document.add_paragraph("Patient: About ")
    for tag, text in (("w:moveFrom", "14"), ("w:ins", "40")):
        change = docx.oxml.OxmlElement(tag)
        change.append(paragraph.add_run(text).element)
        paragraph._element.append(change)
    document.save(tmp_path / "a.docx")
    assert said(tmp_path / "a.docx") == [("Patient", "About 40")]


def test_a_table_of_details_does_not_hide_typed_turns(tmp_path, said):
    document = docx.Document()
    for cell, text in zip(
        document.add_table(1, 2).rows[0].cells, ["File", "Transcript"], strict=True
    ):
        cell.text = text
    document.add_paragraph("Doctor: How many?\nPatient: About 40.")
    document.save(tmp_path / "a.docx")
    assert said(tmp_path / "a.docx") == TWO_TURNS


def test_a_row_with_only_a_speaker_is_not_speech(tmp_path, said):
    rows = [("Doctor", "How many?"), ("Patient", "")]
    assert said(save_document(tmp_path / "a.docx", [], rows)) == rows
