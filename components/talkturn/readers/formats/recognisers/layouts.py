"""Where each recogniser's JSON keeps its speech. Keys are in lower case, with no underscores."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from talkturn.readers.formats.recognisers import segments


@dataclass(frozen=True)
class JsonLayout:
    """A path has dots between its steps, and `|` between alternatives."""

    # The path that tells this layout, and leads to its list of segments or words.
    items: str
    text: str = "text"
    speaker: str = "speaker|speakername|speakerlabel|speakerid|role"
    channel: str = "channel"
    start: str = "start|starttime"
    end: str = "end|endtime"
    duration: str = ""
    # None: seconds, unless the numbers make sense only as milliseconds.
    per_second: int | None = 1
    # From what is at `items` to the list, where that takes more than a path.
    prepare: Callable[[Any], list[dict[str, Any]]] | None = None


LAYOUTS = {
    "Whisper": JsonLayout("segments", per_second=None, prepare=segments.whisper),
    "whisper.cpp": JsonLayout(
        "transcription",
        start="offsets.from",
        end="offsets.to",
        per_second=1000,
        prepare=segments.whisper_cpp,
    ),
    "AssemblyAI": JsonLayout(
        "utterances|sentences|paragraphs|words", text="text|word", per_second=None
    ),
    "Deepgram": JsonLayout("results.utterances", text="transcript"),
    "Deepgram's words": JsonLayout(
        "results.channels", text="punctuatedword|word|transcript", prepare=segments.deepgram
    ),
    "Azure": JsonLayout(
        "recognizedphrases",
        text="nbest.0.display|nbest.0.lexical",
        start="offsetinticks|offset",
        duration="durationinticks|duration",
        per_second=10_000_000,
    ),
    "Azure's fast transcription": JsonLayout(
        "phrases", start="offsetmilliseconds", duration="durationmilliseconds", per_second=1000
    ),
    "AWS Call Analytics": JsonLayout(
        "transcript",
        text="content",
        speaker="participantrole|participantid",
        start="beginoffsetmillis",
        end="endoffsetmillis",
        per_second=1000,
    ),
    "AWS HealthScribe": JsonLayout(
        "conversation.transcriptsegments",
        text="content",
        speaker="participantdetails.participantrole",
        start="beginaudiotime",
        end="endaudiotime",
    ),
    "AWS Transcribe": JsonLayout(
        "results",
        speaker="speakerlabel",
        channel="channellabel",
        start="starttime",
        end="endtime",
        prepare=segments.aws,
    ),
    "Google": JsonLayout(
        "results|response.results",
        text="word|transcript",
        speaker="speakerlabel|speakertag",
        channel="channeltag",
        start="starttime|startoffset",
        end="endtime|endoffset|resultendtime|resultendoffset",
        prepare=segments.google,
    ),
}
