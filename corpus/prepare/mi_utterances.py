"""Model-labelled MI utterances, for public conversations and written dialogues alike.

The ranges of a turn cover its text, and do not depend on how the pipeline cuts utterances.
"""

from functools import cache
from pathlib import Path

import srsly

from corpus.prepare.dialogue_format import written_utterances
from corpus.prepare.mi_codes import Utterance, utterance
from talkturn.transcript import Conversation

PATH = Path(__file__).parents[1] / "data" / "labels" / "mi-utterances.jsonl"


def utterance_labels(conversation: Conversation) -> list[list[Utterance]] | None:
    """Each turn's labelled ranges, or None if the conversation has none."""
    turns = _all_labels().get(conversation.id)
    if turns and [each[-1]["end_char"] for each in turns] != [
        len(turn.text) for turn in conversation.turns
    ]:
        raise ValueError(f"{conversation.id}: the turns are not those that were labelled.")
    return turns


@cache
def _all_labels() -> dict[str, list[list[Utterance]]]:
    public = {entry["id"]: list(map(_parse, entry["turns"])) for entry in srsly.read_jsonl(PATH)}
    return public | dict(written_utterances())


def _parse(turn: str) -> list[Utterance]:
    """From codes, each followed by the offset at which it ends: `o 6 qo+ 41`."""
    fields = turn.split()
    ends = list(map(int, fields[1::2]))
    return list(map(utterance, fields[::2], [0, *ends], ends))
