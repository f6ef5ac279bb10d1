"""The title block above a transcript and the footer below it, which nobody said."""

import re
from itertools import pairwise

from talkturn.transcript.names import is_metadata, likeness
from talkturn.transcript.prefixes import Prefix

TITLE_LABELS = 12
_SPOKEN = re.compile(
    r"\?|\b(?:i['’]\w|i +(?-i:[a-z])|(?:you|your|we|me|my|hi|hello|hey|thanks?|okay|ok|yes|yeah|um|"
    r"uh|please|welcome|come in|good (?:morning|afternoon|evening))\b)",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"\n[-=*\[( \t]{0,20}(?:transcribed by (?:https?://)?\S+\.\w+/?|end of (?:the )?(?:transcript|"
    r"recording|audio|interview)|[^\n]{1,80} stopped transcription)[-=*.\]) \t]{0,20}\Z",
    re.IGNORECASE,
)
LONG_LINE_WORDS = 30


def footer_start(text: str) -> int:
    text = text.rstrip()
    footer = _FOOTER.match(text, max(text.rfind("\n"), 0))
    return footer.start() if footer else len(text)


def title_end(text: str, speakers: list[Prefix], prefixes: list[Prefix]) -> int:
    """Where speech starts. A title block may hold lines such as `Patient: Ann Bell`."""
    end = _end_of_fields(text, speakers, prefixes)
    first = next(prefix.first for prefix in speakers if prefix.first >= end)
    fields = {
        p.first for p in prefixes[:100] if p.name and p.style == "colon" and not likeness(p.name)
    }
    for line in text[end:first].splitlines(keepends=True):
        if end not in fields and (_SPOKEN.search(line) or len(line.split()) > LONG_LINE_WORDS):
            break  # Speech whose speaker was not typed.
        end += len(line)
    return end


def _end_of_fields(text: str, speakers: list[Prefix], prefixes: list[Prefix]) -> int:
    """The end of the last title line that looks like a turn."""
    unspoken, spoken = [], speakers[0]
    for prefix, spoken in pairwise(speakers[:TITLE_LABELS]):
        value, _, rest = text[prefix.end : spoken.first].partition("\n")
        value = value.strip()
        if prefix.time or not value or value[-1] in ".!…" or _SPOKEN.search(f"{value}\n{rest}"):
            spoken = prefix
            break
        unspoken.append((prefix, value))
    if not unspoken:
        return 0
    metadata = [
        p for p in prefixes[:100] if p.first < spoken.first and p.name and is_metadata(p.name)
    ]
    block_end = 0
    if metadata:
        gap = re.compile(r"\n[ \t]*\n").search(text, metadata[-1].first, spoken.first)
        block_end = gap.start() if gap else metadata[-1].first
    end = 0
    for prefix, value in unspoken:
        is_name = 1 < len(value.split()) < 6 and not any(map(str.islower, value.split()))
        in_block = prefix.first < block_end and len(value.split()) < 8 and not value.islower()
        if not (in_block or (is_name and (metadata or len(unspoken) > 1))):
            break
        end = text.index("\n", prefix.end) + 1
    return end
