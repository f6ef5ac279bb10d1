"""The limits on turns and conversations."""

import re
from collections.abc import Iterable
from unicodedata import normalize

from talkturn.errors import InputError
from talkturn.readers import limits
from talkturn.readers.files import check_decoded
from talkturn.transcript import Turn
from talkturn.transcript.word_tokenizer import plain_apostrophes

# Soft hyphens, spaces of no width and marks of direction are dropped.
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\xad\u200b\u200e\u200f\u202a\u202b\u202c\u2060\u2066\u2067\u2068\u2069\ufeff")
    | {"\xa0": " ", "\u2010": "-", "\u2011": "-"}
    | {ligature: normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄ"}
)
# A line break or space as Excel, HTML or a database's export writes it.
_ESCAPED_SPACE = re.compile(r"(?:_x000[AD]_|<(?:br|BR) ?/?>|&nbsp;|(?<=[.,?! ])(?:\\r|\\n)++)++")
# An apostrophe that an export escaped or lost. Without it, `don't` would be no denial.
_APOSTROPHE = re.compile(
    r"\\{1,2}'|&(?:amp;)?(?:#0?39|#x27|#8217|apos|rsquo);"
    r"|(?<=[a-z]n)(?:\?|['’] )(?=t\b)",
    re.IGNORECASE,
)
_LONG_WORD = re.compile(rf"(?<!\S)\S{{{limits.WORD_CHARACTERS + 1}}}")


def check_text(text: str, source: str, line: int | None = None) -> None:
    if len(text) > limits.TURN_CHARACTERS:
        cause = f"a turn is longer than the limit of {limits.TURN_CHARACTERS:,} characters"
        raise InputError(source, cause, line)
    if len(text) > limits.WORD_CHARACTERS and _LONG_WORD.search(text):
        cause = f"a word is longer than the limit of {limits.WORD_CHARACTERS:,} characters"
        raise InputError(source, cause, line)
    check_decoded(text, source, line)


def collect_turns(turns: Iterable[Turn], source: str, *, advice: str = "") -> list[Turn]:
    """The turns of one conversation, refused as soon as they pass a limit."""
    collected, characters = [], 0
    for turn in turns:
        turn.text = _plain(turn.text)
        check_text(turn.text, source)
        turn.speaker = turn.speaker and _plain(turn.speaker)
        check_text(turn.speaker or "", source)
        collected.append(turn)
        characters += len(turn.text)
        if (
            characters > limits.CONVERSATION_CHARACTERS
            or len(collected) > limits.CONVERSATION_TURNS
        ):
            cause = (
                f"a conversation is longer than the limit of {limits.CONVERSATION_TURNS:,} turns "
                f"or {limits.CONVERSATION_CHARACTERS:,} characters{advice}"
            )
            raise InputError(source, cause)
    return collected


def _plain(text: str) -> str:
    """One spelling for each letter. JSON can hold half of a character, which spaCy refuses."""
    text = plain_apostrophes(text)
    if any(sign in text for sign in ("\\", "&", "?t", "?T", "' t", "’ t")):
        text = _APOSTROPHE.sub("'", text)
    if any(sign in text for sign in ("\\", "&", "<", "_x")):
        text = _ESCAPED_SPACE.sub(" ", text).strip()
    if text.isascii():
        return text
    return normalize("NFC", text.encode(errors="replace").decode().translate(_TYPOGRAPHY))
