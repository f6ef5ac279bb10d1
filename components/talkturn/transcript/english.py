"""Telling which turns are not English. Doubt counts as English, as short turns leave much of it."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pycld2

from talkturn.transcript.notices import Notice
from talkturn.transcript.turns import Turn

_LISTS = tomllib.loads(Path(__file__).with_name("english_words.toml").read_text(encoding="utf-8"))
_ENGLISH = frozenset(_LISTS.pop("english").split())
_LANGUAGE_OF = {word: name for name, words in _LISTS.items() for word in words.split()}
_NO_STOPS = str.maketrans(".,?!", "    ")
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
# Transcribers' marks, and fillers: `um` is also Portuguese.
_MARK = re.compile(r"\[[^][]{0,60}\]|<[^<>]{0,60}>|\b(?i:u[mh]+|erm?|[mh]{2,}|ok)\b")
# CLD2 takes broken English for these.
_NEAR_ENGLISH = frozenset({"en", "un", "sco", "ia", "ie", "zzp", "tlh", "la", "vo", "bi", "xxx"})
# English speech has about half of its words on the list. Other languages have almost none.
ENGLISH_SHARE = 0.15
# A conversation is not English if the other language has this many times the text and turns.
OUTWEIGHS = 3
# With no listed word and no accent, CLD2 needs this many distinct words to be believed.
SURE_WORDS = 5
SHORT_CHARACTERS = 80
WHOLE_TURN = "This turn seems to be in {}. Only English is analysed."
PART_OF_TURN = "Part of this turn seems to be in {}, so its results may be wrong."


def check_language(turns: Sequence[Turn]) -> tuple[list[bool], list[Notice]]:
    """Whether each turn is English, and the notices for those that are not."""
    chunks = [_chunks(turn.text) for turn in turns]
    languages = _turn_languages(turns, chunks)
    if any(languages) and (language := _main_language(turns, languages)):
        message = f"The conversation seems to be in {language}. Only English is analysed."
        return [False] * len(turns), [{"turn": None, "message": message}]
    notices: list[Notice] = []
    for number, (turn, name) in enumerate(zip(turns, languages, strict=True)):
        if name:
            notices.append({"turn": number, "message": WHOLE_TURN.format(name)})
        elif name := _language_of_a_sentence(turn.text, chunks[number]):
            notices.append({"turn": number, "message": PART_OF_TURN.format(name)})
    return [not language for language in languages], notices


def foreign_language(turns: Sequence[Turn]) -> str | None:
    """The language of a conversation that is not English."""
    opening = _words(" ".join(turn.text[:200] for turn in turns[:: len(turns) // 20 + 1]))
    if _english_share(opening) > 2 * ENGLISH_SHARE:
        return None
    return _main_language(turns, _turn_languages(turns, [_chunks(turn.text) for turn in turns]))


def _chunks(text: str) -> list[str]:
    """Rougher than `_words`, and much quicker."""
    return text.lower().translate(_NO_STOPS).split()


def _words(text: str) -> list[str]:
    return _WORD.findall(_MARK.sub(" ", text).lower().replace("’", "'"))


def _english_share(words: list[str]) -> float:
    return sum(word in _ENGLISH for word in words) / max(len(words), 1)


def _language(text: str, chunks: list[str] | None = None) -> str | None:
    """None for English, and where there is too little to tell."""
    chunks = chunks or _chunks(text)
    if len(text) <= SHORT_CHARACTERS:
        if len(_ENGLISH.intersection(chunks)) > len(chunks) / 4:
            return None
    elif sum(map(_ENGLISH.__contains__, chunks)) > len(chunks) / 3 or _detect(text) is None:
        return None
    words = _words(text)
    if not words or _english_share(words) > ENGLISH_SHARE:
        return None
    name = _detect(_MARK.sub(" ", text))
    listed = [_LANGUAGE_OF[word] for word in words if word in _LANGUAGE_OF]
    if listed:
        return name or listed[0]
    letters = "".join(words)
    is_other_script = sum(letter > "ɏ" for letter in letters) > len(letters) / 2
    # Names and drugs are in no language, and capitals give many of them away.
    lower_case = {word for word in _WORD.findall(text) if word.islower() or text.isupper()}
    is_sure = len(lower_case) >= (SURE_WORDS if letters.isascii() else 2)
    return name or "another language" if is_other_script else name if is_sure else None


def _language_of_a_sentence(text: str, chunks: list[str]) -> str | None:
    if _LANGUAGE_OF.keys().isdisjoint(chunks):
        return None
    sentences = (part for part in re.split("[.,?!]", text) if len(part.split()) > 1)
    return next(filter(None, map(_language, sentences)), None)


def _detect(text: str) -> str | None:
    if not text.isprintable():  # CLD2 refuses control characters.
        text = "".join(character if character.isprintable() else " " for character in text)
    name, code, _, _ = pycld2.detect(text, isPlainText=True)[2][0]
    return None if code in _NEAR_ENGLISH else name.replace("ChineseT", "Chinese").title()


def _turn_languages(turns: Sequence[Turn], chunks: list[list[str]]) -> list[str | None]:
    """One who mostly speaks another language does so in their doubtful turns too."""
    languages = [_language(turn.text, its) for turn, its in zip(turns, chunks, strict=True)]
    if not any(languages):
        # Turns that are each too short to tell may be enough together.
        is_curt = len(turns) > 1 and all(len(turn.text) < SHORT_CHARACTERS / 2 for turn in turns)
        whole = _language(" ".join(turn.text for turn in turns)) if is_curt else None
        return [whole] * len(turns)
    by_speaker: dict[str | None, list[int]] = {}
    for index, turn in enumerate(turns):
        by_speaker.setdefault(turn.speaker, []).append(index)
    for indices in by_speaker.values():
        if name := _main_language([turns[i] for i in indices], [languages[i] for i in indices]):
            for index in indices:
                words = _words(turns[index].text)
                if len(words) > 1 and not _english_share(words):
                    languages[index] = languages[index] or name
    return languages


def _main_language(turns: Sequence[Turn], languages: Sequence[str | None]) -> str | None:
    foreign: Counter[str] = Counter()
    english = english_turns = 0
    for turn, language in zip(turns, languages, strict=True):
        if language:
            foreign[language] += len(turn.text)
        elif _english_share(_words(turn.text)):
            english += len(turn.text)
            english_turns += 1
    is_foreign = foreign.total() > OUTWEIGHS * english and len(turns) > OUTWEIGHS * english_turns
    return foreign.most_common(1)[0][0] if is_foreign else None
