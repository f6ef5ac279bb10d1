"""The title block above a transcript and the footer below it, which nobody said."""

import re
from itertools import pairwise

from talkturn.transcript.names import is_metadata
from talkturn.transcript.roles import WORDS, name_words, role_of
from talkturn.transcript.turns import is_mark
from talkturn.transcript.typed.prefixes import Prefix

TITLE_LINES = 50
_SPOKEN = re.compile(
    r"\?|\b(?:i['’]\w|i +(?-i:[a-z])|^i +[a-z]{2}|(?:myself|you|your|we|me|my|hi|hello|hey|"
    r"thanks?|okay|ok|yes|yeah|um|uh|please|welcome|come in|good (?:morning|afternoon|evening))\b)",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"\n[-=*\[( \t]{0,20}(?:transcribed by (?:https?://)?\S+\.\w+/?|end of (?:the )?(?:transcript|"
    r"recording|audio|interview)|[^:\n]{1,80} stopped transcription)[-=*.\]) \t]{0,20}\Z",
    re.IGNORECASE,
)
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_BOILERPLATE = re.compile(r"transcri(?:pt|be)|end-to-end encrypted", re.IGNORECASE)
# Otter lists words under these.
_LIST_HEADING = re.compile(r"(?:summary )?keywords:?|speakers:?", re.IGNORECASE)
_TITLE_WORDS = WORDS["metadata"] | WORDS["title_words"]
_WORD = re.compile(r"[^\W\d_]{2,}")
LONG_LINE_WORDS = 30
# A title has at most this many words in lower case, besides those that titles usually have.
REMARK_WORDS = 4


def footer_start(text: str) -> int:
    text = text.rstrip()
    footer = _FOOTER.match(text, max(text.rfind("\n"), 0))
    return footer.start() if footer else len(text)


def title_end(text: str, speakers: list[Prefix], prefixes: list[Prefix]) -> tuple[int, bool]:
    """Where speech starts, and whether all above it is surely a title.

    A title block may hold lines such as `Patient: Ann Bell`.
    """
    labels = [prefix for prefix in prefixes[:TITLE_LINES] if prefix.style == "colon"]
    metadata = [label.first for label in labels if is_metadata(str(label.name))]
    end = _end_of_people(text, speakers, metadata)
    first = next(prefix.first for prefix in speakers if prefix.first >= end)
    is_sure = not any(map(is_remark, text[:end].splitlines()))
    above = ""
    for line in text[end:first].splitlines(keepends=True):
        if not _LIST_HEADING.fullmatch(above):
            if is_speech(line):
                break  # Its speaker was not typed.
            is_sure = is_sure and not is_remark(line)
        above = line.strip()
        end += len(line)
    return end, is_sure


def is_speech(line: str) -> bool:
    """For a line with no speaker, outside the turns. Doubt counts as speech, so as to lose none."""
    label, colon, _ = line.partition(": ")
    words = name_words(line)
    if not words or is_mark(line.strip()) or (_BOILERPLATE.search(line) and "?" not in line):
        return False
    if colon and len(label.split()) < 5 and (is_metadata(label) or _is_heading(label)):
        return False
    if _SPOKEN.search(line) or len(words) > LONG_LINE_WORDS:
        return True
    is_sentence = line.rstrip().endswith((".", "!", "…"))
    if _TITLE_WORDS.isdisjoint(words[:3]) or (is_sentence and not re.search(r"\d", line)):
        return (
            (is_sentence and not line.istitle())
            or len(words) == is_sentence
            or _lower_words(line) > 1
        )
    return _lower_words(line) > REMARK_WORDS


def _is_heading(label: str) -> bool:
    return not WORDS["headings"].isdisjoint(name_words(label))


def _lower_words(line: str) -> int:
    return sum(word.islower() and word not in _TITLE_WORDS for word in _WORD.findall(line))


def is_remark(line: str) -> bool:
    """A title line that says something, as `Reason: cannot go on` does."""
    label, _, value = line.partition(": ")
    is_detail = value and is_metadata(label) and not _is_heading(label)
    enough = REMARK_WORDS if is_detail or not value else 0
    return _lower_words(value or line) > enough and not _BOILERPLATE.search(line)


def _end_of_people(text: str, speakers: list[Prefix], metadata: list[int]) -> int:
    """The end of the last title line that looks like a turn, or 0."""
    people: dict[Prefix, str] = {}
    for prefix, following in pairwise(speakers[:TITLE_LINES]):
        said = text[prefix.end : following.first]
        value = said.partition("\n")[0].strip()
        is_repeated = any(prefix.name == person.name for person in people)
        if prefix.time or is_repeated or not _is_name(value) or _SPOKEN.search(said):
            break
        people[prefix] = value
    speech = speakers[len(people)].first
    metadata = [first for first in metadata if first < speech]
    if metadata:
        gap = _BLANK_LINE.search(text, metadata[-1], speech)
        block_end = gap.start() if gap else metadata[-1]
        titles = [p for p, value in people.items() if p.first < block_end or " " in value]
    else:
        full_names = all(" " in value and not value.isupper() for value in people.values())
        is_key = all(map(role_of, people.values()))  # `I: Interviewer`
        is_block = len(people) > 1 and _BLANK_LINE.search(text, max(people).end, speech)
        titles = list(people) if (full_names or is_key) and is_block else []
    return text.index("\n", titles[-1].end) + 1 if titles else 0


def _is_name(value: str) -> bool:
    """As `Ann Bell, 54 years` or `0042`."""
    words = re.split(r"[,(]", value)[0].split()
    is_capitalised = not any(word.islower() and word not in WORDS["particles"] for word in words)
    return 0 < len(words) < 6 and is_capitalised and not re.search(r"(?:\w\w\.|[!…])$", value)
