"""People's corrections: reading downloads, finding their conversations, and applying them."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from talkturn.errors import InputError
from talkturn.readers import find_inputs, read_table
from talkturn.report.alignment import align, letters, name_parts, same_name, same_speech
from talkturn.report.corrections_file import COLUMNS, HEADER, Review, is_corrections, read_reviews
from talkturn.report.relabel import apply_review
from talkturn.transcript import Conversation

__all__ = ["COLUMNS", "Review", "Reviews", "apply_review", "older_downloads", "read_corrections"]

StrPath = str | os.PathLike[str]
SUFFIXES = (".csv", ".tsv", ".xlsx")


class Reviews:
    """The latest review of each conversation. `replaced` maps older files to the newer ones."""

    def __init__(self, reviews: Iterable[Review]) -> None:
        self._by_name: dict[str, list[Review]] = defaultdict(list)
        self._by_speech: dict[int, list[Review]] = defaultdict(list)
        self._found: set[Review] = set()
        self.replaced: dict[Path, Path] = {}
        for review in sorted(reviews, key=lambda review: review.recency, reverse=True):
            if newer := self._named(review.conversation()):
                self.replaced[review.source] = newer[0].source
            else:
                self._by_name[name_parts(review.id)[0]].append(review)
                self._by_speech[_speech_key(review.texts)].append(review)
        for review in self:  # A file of several conversations may still be the latest of one.
            self.replaced.pop(review.source, None)

    def __iter__(self) -> Iterator[Review]:
        reviews = (review for group in self._by_name.values() for review in group)
        return iter(sorted(reviews, key=lambda review: review.id))

    def find(self, conversation: Conversation) -> Review | None:
        """By its name and speech, or where the transcript was renamed, by all of its speech."""
        found = self._named(conversation)
        if not found:
            texts = [turn.text for turn in conversation.turns]
            speakers = [turn.speaker for turn in conversation.turns]
            # With no name to go by, the turns must be telling even though they are all the same.
            if same_speech(-1, texts, speakers, {place: place for place in range(len(texts))}):
                found = self._by_speech.get(_speech_key(texts), [])
        self._found.update(found[:1])
        return found[0] if found else None

    def unused(self) -> list[Review]:
        """Those that `find` has not given."""
        return [review for review in self if review not in self._found]

    def _named(self, conversation: Conversation) -> list[Review]:
        texts = [turn.text for turn in conversation.turns]
        speakers = [turn.speaker for turn in conversation.turns]
        return [
            review
            for review in self._by_name.get(name_parts(conversation.id)[0], ())
            if same_name(review.id, conversation.id)
            and same_speech(len(review.turns), texts, speakers, align(review.texts, texts))
        ]


def read_corrections(paths: StrPath | Iterable[StrPath]) -> Reviews:
    """Files, or folders in which other files are passed over. Each path must hold corrections."""
    reviews = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if not path.exists():
            raise InputError(path, "there is no such file or folder")
        found = list(_reviews_in(path))
        if not found:
            raise InputError(
                path, "no corrections are here. Download them from a conversation's page"
            )
        reviews += found
    return Reviews(reviews)


def older_downloads(paths: StrPath | Iterable[StrPath]) -> dict[Path, Path]:
    """The corrections files among any input that a later download replaces, each with that one."""
    return Reviews(_reviews_in(paths)).replaced


def _reviews_in(paths: StrPath | Iterable[StrPath]) -> Iterator[Review]:
    for item in find_inputs(paths):
        path = item.paths[0]
        if item.fault or path.suffix.lower() not in SUFFIXES:
            continue
        try:
            table = read_table(path, expect=HEADER)
        except InputError:
            if ".corrections" in path.name:
                raise
            continue  # Some other table, whose faults are for its own reader to name.
        if is_corrections(table):
            yield from read_reviews(table)


def _speech_key(texts: Iterable[str]) -> int:
    return hash(tuple(map(letters, texts)))
