"""Lining up raters' codes: from columns, from rows, from a table each, or from a model."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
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
from talkturn.report.corrections import read_corrections
from talkturn.transcript import Conversation

OF_DOWNLOADS = ("predicted_topic", "reviewed_topic", "reviewed_code", "turn")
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
    on_replaced: Callable[[dict[Path, Path]], None] | None = None,
    **options: Any,
) -> list[CodedConversation]:
    """Each rater's version of each conversation.

    Where tables name no raters, each path is one, or if no two share a conversation, all are one.
    `on_replaced` is told of downloads that a later one replaces.
    """
    coded, unnamed, scheme = [], [], "topic" if label == "topic" else "code"
    tables = [_read(path, [*columns, *code_columns], label, on_replaced, options) for path in paths]
    ids = Counter(name for found in tables for name in {each.id for each in found})
    for path, name, conversations in zip(paths, rater_names(paths), tables, strict=True):
        for conversation in conversations:
            pair = find_columns(conversation, [f"reviewed_{label}", f"predicted_{label}"])
            own_columns, wide = code_columns, columns
            if len(pair) == 2 and not columns and not code_columns:
                # Several people's reviews are set against each other, and one's against the model.
                own_columns, wide = (pair[:1], ()) if max(ids.values()) > 1 else ((), pair)
            elif not (
                columns or code_columns or (len(paths) > 1 and find_columns(conversation, [label]))
            ):
                wide = rater_columns(conversation.turns[0].columns, label)
            for column in wide:
                first, *others = code_conversation(conversation, [column])
                if others:
                    raise InputError(path, "raters are named both in a column and in the header")
                coded.append(replace(first, rater=column))
            for each in () if wide else code_conversation(conversation, own_columns, label=scheme):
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


def rater_names(paths: Sequence[Path]) -> list[str]:
    stems = [path.stem for path in paths]
    return stems if len(set(stems)) == len(stems) else list(map(str, paths))


def _read(
    path: Path,
    columns: list[str],
    label: str,
    on_replaced: Callable[[dict[Path, Path]], None] | None,
    options: dict[str, Any],
) -> list[Conversation]:
    conversations = read_uncoded(path, columns, **options)
    if columns or any(len(find_columns(each, OF_DOWNLOADS)) < 4 for each in conversations):
        _refuse_copies(conversations)
        return conversations
    reviews = read_corrections(path)
    if on_replaced:
        on_replaced(reviews.replaced)
    found = (review.conversation(utterances=label == "behaviour") for review in reviews)
    return [each for each in found if each.turns]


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


def rater_columns(columns: Iterable[str], label: str) -> list[str]:
    """Such as `rater_a` and `rater_b`, or `code1` and `code2`. `label` is a pattern."""
    like = re.compile(rf"(?:rater|coder|annotator|{label})(.*)|(.+){label}")
    not_rater = re.compile(
        rf".*sub{label}.*|(?:clinician|therapist|counselor|patient|client){label}"
    )
    found = [
        column
        for column in columns
        if (match := like.fullmatch(name_key(column)))
        and match[0] not in map(name_key, RATER_COLUMNS)
        and not not_rater.fullmatch(match[0])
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
