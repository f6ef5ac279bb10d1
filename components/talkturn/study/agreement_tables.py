"""Lining up raters' codes: from columns, from rows, from a table each, or from a model."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from talkturn.errors import InputError, TalkturnError
from talkturn.mi.codebook import Codebook
from talkturn.mi.coded import CodedConversation
from talkturn.mi.coded_tables import (
    RATER_COLUMNS,
    code_conversation,
    find_columns,
    read_uncoded,
)
from talkturn.readers.tables import name_key
from talkturn.transcript import Conversation

NOT_RATERS = ("confidence", "probs", "name", "note", "notes", "comment", "comments", "reviewed")


class Ratings(NamedTuple):
    """The arguments of `measure_agreement`."""

    ratings: dict[str, list[str | None]]
    conversations: list[str]
    roles: list[str | None]


def read_raters(
    paths: Sequence[Path],
    *,
    columns: Sequence[str] = (),
    code_columns: Sequence[str] = (),
    label: str = "code",
    **options: Any,
) -> list[CodedConversation]:
    """Each rater's version of each conversation.

    Where tables name no raters, each path is one, or if no two share a conversation, all are one.
    """
    coded, unnamed = [], []
    stems = [path.stem for path in paths]
    names = stems if len(set(stems)) == len(stems) else list(map(str, paths))
    for path, name in zip(paths, names, strict=True):
        conversations = read_uncoded(path, [*columns, *code_columns], **options)
        _refuse_copies(conversations)
        for conversation in conversations:
            named = code_columns or (len(paths) > 1 and find_columns(conversation, [label]))
            wide = columns or ([] if named else _rater_columns(conversation, label))
            for column in wide:
                first, *others = code_conversation(conversation, [column])
                if others:
                    raise InputError(path, "raters are named both in a column and in the header")
                coded.append(replace(first, rater=column))
            for each in () if wide else code_conversation(conversation, code_columns, label=label):
                coded.append(each)
                if not each.rater:
                    each.rater = name
                    unnamed.append((each, each.id == path.stem))
    # As in ann.csv and bo.csv: one conversation, in files named for its raters.
    lone = [each for each, named_by_file in unnamed if named_by_file]
    for each in lone:
        if _same_speech(*(dict(enumerate(version.texts)) for version in (lone[0], each))):
            each.id = lone[0].id
    if len(paths) > 1 and len({each.id for each, _ in unnamed}) == len(unnamed):
        for each, _ in unnamed:
            each.rater = "people"
    return coded


def _refuse_copies(conversations: list[Conversation]) -> None:
    """The reader keeps a second download of a table apart, by putting its name before the id."""
    speech = {each.id: [turn.text for turn in each.turns] for each in conversations}
    for each in conversations:
        stem = Path(each.source or "").stem
        original = each.id.partition(f"{stem}/")[2]
        if original and any(speech[each.id]) and speech.get(original) == speech[each.id]:
            cause = (
                f"another file of this folder has the conversation '{original}' too. Remove the "
                "older one, or if each is a rater's, give them as separate paths"
            )
            raise InputError(each.source or each.id, cause)


def _rater_columns(conversation: Conversation, label: str) -> list[str]:
    """The two of a corrections table, or such as `rater_a` and `rater_b`, `code1` and `code2`."""
    corrections = find_columns(conversation, [f"reviewed_{label}", f"predicted_{label}"])
    if len(corrections) == 2:
        return corrections
    like = re.compile(rf"(?:rater|coder|annotator|{label})(.*)|(.+){label}")
    roles = ("clinician", "therapist", "counselor", "patient", "client")
    skipped = find_columns(conversation, [*RATER_COLUMNS, *(f"{role}_{label}" for role in roles)])
    found = [
        column
        for column in conversation.turns[0].columns
        if (match := like.fullmatch(name_key(column)))
        and column not in skipped
        and f"sub{label}" not in match[0]
        and not (match[1] or "").endswith(NOT_RATERS)
    ]
    return found if len(found) > 1 else []


def line_up(coded: Sequence[CodedConversation], level: str, codebook: Codebook) -> Ratings:
    """Turns are matched by their numbers if every rater has them, and else by their order."""
    versions: dict[str, list[CodedConversation]] = defaultdict(list)
    for each in coded:
        versions[each.id].append(each)
    result = Ratings({str(each.rater): [] for each in coded}, [], [])
    for name, found in versions.items():
        by_rater = {str(each.rater): each for each in found}
        if len(by_rater) < len(found):
            raise TalkturnError(f"One rater has coded the conversation '{name}' twice.")
        numbered = all(each.numbers for each in found)
        if not numbered and len({len(each.codes) for each in found}) > 1:
            raise TalkturnError(
                f"The raters have different numbers of turns in '{name}'. Add a 'turn' column."
            )
        keys = {
            rater: (numbered and each.numbers) or range(len(each.codes))
            for rater, each in by_rater.items()
        }
        texts = [dict(zip(keys[rater], by_rater[rater].texts, strict=True)) for rater in keys]
        if not all(_same_speech(texts[0], other) for other in texts[1:]):
            raise TalkturnError(f"The raters' turns of '{name}' do not line up: the texts differ.")
        turns = sorted({key for each in keys.values() for key in each})
        roles: dict[int, str] = {}
        for rater, codes in result.ratings.items():
            labels = {}
            if version := by_rater.get(rater):
                labels = dict(zip(keys[rater], version.labels(level, codebook), strict=True))
                roles = {k: r for k, r in zip(keys[rater], version.roles, strict=True) if r} | roles
            codes.extend(map(labels.get, turns))
        result.conversations.extend([name] * len(turns))
        result.roles.extend(map(roles.get, turns))
    return result


def _same_speech(first: dict[int, str], second: dict[int, str]) -> bool:
    """A rater may mend a word here and there, but numbering from 0 and from 1 shifts them all."""
    both = [(text, second[key]) for key, text in first.items() if text and second.get(key)]
    return 2 * sum(name_key(one) == name_key(other) for one, other in both) >= len(both)
