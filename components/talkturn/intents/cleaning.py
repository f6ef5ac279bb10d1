"""Removing what the messaging app wrote: whole automatic messages, and prefixes."""

import re
from collections.abc import Sequence

from talkturn.errors import TalkturnError

# Each must match from the start of a message, so that a patient who quotes one is kept.
AUTOMATIC = (
    r"registered to use the .{1,40} app\W*$",
    r"calendar event (created|updated|cancell?ed|deleted)\b",
    r"this is an automat(ed|ic) (message|reply|reminder|notification)\b",
    r"(automatic|automated|auto)[- ]?(reply|response|message) ?:",
)
PREFIXES = ("Annotation:", "Re:", "Fw:", "Fwd:")
_WORD_CHARACTER = re.compile(r"[^\W_]")


class Cleaner:
    """`automatic` holds regular expressions, and `prefixes` plain text. Case does not count."""

    def __init__(
        self, automatic: Sequence[str] = AUTOMATIC, prefixes: Sequence[str] = PREFIXES
    ) -> None:
        self.automatic, self.prefixes = list(automatic), list(prefixes)
        self._automatic = [_compile(pattern) for pattern in automatic]
        choices = sorted((re.escape(text.strip()) for text in prefixes), key=len, reverse=True)
        # A prefix that ends in a letter is a whole word: "Note" does not cut "Nothing".
        self._prefixes = re.compile(rf"(?:(?:{'|'.join(choices)})(?:(?<!\w)|(?!\w)) ?)*", re.I)

    def clean(self, text: str) -> tuple[str, str | None]:
        """The text to model, and None; or no text, and "automatic" or "empty".

        Emoji and punctuation alone count as empty: the models cannot tell one from another.
        """
        text = " ".join(text.replace("’", "'").split())
        if any(pattern.match(text) for pattern in self._automatic):
            return "", "automatic"
        text = self._prefixes.sub("", text, count=1).encode(errors="replace").decode()
        return (text, None) if _WORD_CHARACTER.search(text) else ("", "empty")


def _compile(pattern: str) -> re.Pattern[str]:
    try:
        compiled = re.compile(pattern, re.I)
    except re.error as error:
        raise TalkturnError(f"A pattern of automatic messages is not valid: {error}.") from None
    if compiled.match(""):
        raise TalkturnError("A pattern of automatic messages matches every message.")
    return compiled
