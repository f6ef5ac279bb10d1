"""Tables with a row for each utterance, where one speaker has several rows in a row."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

from talkturn.transcript import Conversation

# Of the rows that follow a row of the same speaker. Tables of turns have a few such slips.
UTTERANCE_SHARE = 0.15
Utterances = list[list[dict[str, Any]]]


def has_utterances(conversations: Sequence[Conversation]) -> bool:
    pairs = [pair for each in conversations for pair in pairwise(each.turns)]
    same = sum(a.speaker is not None and a.speaker == b.speaker for a, b in pairs)
    return same > UTTERANCE_SHARE * len(pairs)


def as_turns(
    conversation: Conversation, labels: Sequence[str | None], *, join: bool
) -> tuple[Conversation, Utterances]:
    """Each turn with its labelled utterances. With `join`, a speaker's run of rows is one turn."""
    rows = enumerate(zip(conversation.turns, labels, strict=True))
    turns, column = [], []
    for _, run in groupby(rows, lambda row: row[1][0].speaker if join else row[0]):
        said, utterances, start = [pair for _, pair in run], [], 0
        for row, label in said:
            if text := row.text.strip():
                utterances.append(
                    {"start_char": start, "end_char": start + len(text), "behaviour": label}
                )
                start += len(text) + 1
        text = " ".join(filter(None, (row.text.strip() for row, _ in said)))
        turns.append(replace(said[0][0], text=text, end=said[-1][0].end))
        column.append(utterances)
    return replace(conversation, turns=turns), column
