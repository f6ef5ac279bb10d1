"""The samples follow each maker's description of its output."""

import json

import pytest

from talkturn.readers import read

SAID = [(0, "Any pain?", 0.0), (1, "I don't know.", 2.0), (0, "I see.", 4.0)]


def words(make):
    return [
        make(speaker, word, start + n / 2)
        for speaker, text, start in SAID
        for n, word in enumerate(text.split())
    ]


def each(make):
    return [make(*said) for said in SAID]


def assembly(s, text, at):
    return {"speaker": "AB"[s], "text": text, "start": int(at * 1000), "end": int(at * 1000) + 400}


def deepgram(s, word, at):
    plain = word.lower().strip(".?")
    return {"word": plain, "punctuated_word": word, "speaker": s, "start": at, "end": at + 0.4}


def google(s, word, at):
    return {"word": word, "speakerTag": s + 1, "startTime": f"{at}s", "endTime": f"{at + 0.4}s"}


def google_2(s, word, at):
    return {"word": word, "speaker_label": str(s + 1), "start_offset": {"seconds": int(at)}}


def azure(s, text, at, key="speaker"):
    return {key: s, "offsetInTicks": at * 1e7, "durationInTicks": 1e7, "nBest": [{"display": text}]}


def channel(number):
    found = [word | {"speaker": 0} for word in words(deepgram) if word["speaker"] == number]
    return {"alternatives": [{"words": found}]}


UNTAGGED = each(lambda s, text, at: {"alternatives": [{"transcript": text}]})
TAGGED = {"alternatives": [{"words": words(google)}]}
BATCH = {"transcript": {"results": [{"alternatives": [{"words": words(google_2)}]}]}}
BY_CHANNEL = sorted(each(lambda *said: azure(*said, key="channel")), key=lambda p: p["channel"])
SAMPLES = {
    "AssemblyAI": ("A B", {"text": "All.", "utterances": each(assembly), "words": words(assembly)}),
    "AssemblyAI's words": ("A B", {"text": "All.", "utterances": None, "words": words(assembly)}),
    "Deepgram": (
        "0 1",
        {
            "results": {
                "utterances": each(
                    lambda s, text, at: {
                        "speaker": s,
                        "channel": 0,
                        "transcript": text,
                        "start": at,
                    }
                )
            }
        },
    ),
    "Deepgram's words": (
        "0 1",
        {"results": {"channels": [{"alternatives": [{"words": words(deepgram)}]}]}},
    ),
    "Deepgram's channels": (
        "channel_0 channel_1",
        {"results": {"channels": [*map(channel, (0, 1))]}},
    ),
    "Google": ("1 2", {"results": [*UNTAGGED, TAGGED]}),
    "Google's operation": ("1 2", {"done": True, "response": {"results": [*UNTAGGED, TAGGED]}}),
    "Google's batch": ("1 2", {"results": {"gs://bucket/visit.wav": BATCH}}),
    "Google's results": (
        "1 2",
        {"results": [{"alternatives": [{"words": [word]}]} for word in words(google)]},
    ),
    "Azure": ("0 1", {"recognizedPhrases": each(azure)}),
    "Azure's channels": ("channel_0 channel_1", {"recognizedPhrases": BY_CHANNEL}),
    "Azure in stereo": (
        "0 1",
        {"recognizedPhrases": [p | {"channel": n} for n in (0, 1) for p in each(azure)]},
    ),
    "Azure's durations": (
        "0 1",
        {
            "recognizedPhrases": each(
                lambda s, t, at: {"speaker": s, "offset": f"PT{at}S", "nBest": [{"display": t}]}
            )
        },
    ),
    "Azure's fast transcription": (
        "0 1",
        {
            "phrases": each(
                lambda s, t, at: {"speaker": s, "offsetMilliseconds": at * 1e3, "text": t}
            )
        },
    ),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_speakers_words_and_times(name, write):
    speakers, data = SAMPLES[name]
    names = [speaker.replace("_", " ") for speaker in speakers.split()]
    [talk] = read(write("a.json", json.dumps(data)))
    assert [(t.speaker, t.text, t.start) for t in talk.turns] == [
        (names[speaker], text, start) for speaker, text, start in SAID
    ]
    assert talk.notices == []


def test_google_with_no_speakers(write, said):
    path = write("a.json", json.dumps({"results": UNTAGGED}))
    assert said(path) == [(None, text) for _, text, _ in SAID]


def test_whisper_cpp_joins_parts_of_words_and_parts_turns(write, said):
    parts = [{"text": text} for text in (" any", " pain", " I", " don", "'t")]
    parts[1]["speaker_turn_next"] = True
    path = write("a.json", json.dumps({"transcription": parts}))
    assert said(path) == [(None, "any pain"), (None, "I don't")]


@pytest.mark.parametrize(
    "data",
    [
        {"name": "study", "content": "Some words."},
        {"monologues": [{"speaker": 0, "elements": [{"value": "Hello"}]}]},
        {"transcript": [{"who": "A", "said": "Hello"}]},
        {"resourceType": "Patient", "text": {"div": "Hello"}},
        {"results": [{"score": 1}]},
        {"segments": [{"from": 1}]},
        [{"name": "age", "value": "54"}],
        [{"role": "user", "content": [{"text": "Hello"}]}],
        [1, 2],
        "Hello",
    ],
)
def test_other_json_is_refused(data, write, refusal):
    assert "unknown layout" in refusal(write("a.json", json.dumps(data))).cause


def test_audio_is_refused_with_advice(write, refusal):
    path = write("visit.M4A", b"\0\0\0 ftyp")
    assert "Transcribe" in refusal(path).cause
    assert "Transcribe" in refusal(path.parent).cause
