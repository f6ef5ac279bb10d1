"""The title block above a transcript and the footer below it, which nobody said."""

import re
from itertools import pairwise

from talkturn.transcript.names import is_metadata, likeness
from talkturn.transcript.roles import WORDS, role_of
from talkturn.transcript.typed.prefixes import Prefix

TITLE_LINES = 50
_SPOKEN = re.compile(
    r"\?|\b(?:i['’]\w|i +(?-i:[a-z])|(?:you|your|we|me|my|hi|hello|hey|thanks?|okay|ok|yes|yeah|um|"
    r"uh|please|welcome|come in|good (?:morning|afternoon|evening))\b)",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"\n[-=*\[( \t]{0,20}(?:transcribed by (?:https?://)?\S+\.\w+/?|end of (?:the )?(?:transcript|"
    r"recording|audio|interview)|[^:\n]{1,80} stopped transcription)[-=*.\]) \t]{0,20}\Z",
    re.IGNORECASE,
)
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
LONG_LINE_WORDS = 30


def footer_start(text: str) -> int:
    text = text.rstrip()
    footer = _FOOTER.match(text, max(text.rfind("\n"), 0))
    return footer.start() if footer else len(text)


def title_end(text: str, speakers: list[Prefix], prefixes: list[Prefix]) -> int:
    """Where speech starts. A title block may hold lines such as `Patient: Ann Bell`."""
    labels = [prefix for prefix in prefixes[:TITLE_LINES] if prefix.style == "colon"]
    metadata = [label.first for label in labels if is_metadata(str(label.name))]
    end = _end_of_people(text, speakers, metadata)
    first = next(prefix.first for prefix in speakers if prefix.first >= end)
    fields = {label.first for label in labels if not likeness(str(label.name))}
    for line in text[end:first].splitlines(keepends=True):
        is_spoken = _SPOKEN.search(line) and ("?" in line or "transcript" not in line.lower())
        if end not in fields and (is_spoken or len(line.split()) > LONG_LINE_WORDS):
            break  # Speech whose speaker was not typed.
        end += len(line)
    return end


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
