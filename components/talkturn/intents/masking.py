"""Hiding what a message is about, so that what it asks for is left."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

TypedSpans = Iterable[tuple[int, int, str]]

DRUG = "[drug]"
# The encoder reads a real drug's name more naturally than a tag or the word "medication".
STAND_IN = "aspirin"

_DOSE = r"\d[\d.,/-]* ?(?:(?:mgs?|mcg|ml|g|iu|meq|units?)\b|%)"
_SUFFIX = (
    r"(?:tab(?:let)?s?|cap(?:sule)?s?|pills?|cream|ointment|gel|solution|suspension|powder|spray"
    r"|injections?|oral|topical|usp|hcl|hydrochloride|sodium|sulfate|er|xr|xl|sr|dr|ds)\b"
)
_DRUG_WITH_DETAILS = re.compile(
    rf"(?:(?<![\d.,/-]){_DOSE} (?:of )?)?\[drug\](?:[ /-](?:\[drug\]|{_DOSE}|{_SUFFIX}))*"
)
_ADDRESS = re.compile(r"https?://\S+|(?<![\w.+-])[\w.+-]+@[\w.-]+")
_NUMBER = re.compile(r"(?<![^\W\d])(?<!\d)\d+(?:[.,]\d+)*")
_GREETING = re.compile(
    r"^(?:hi|hello|hey|dear|good (?:morning|afternoon|evening))\b"
    r"(?: (?:dr|doctor|mrs?|ms|miss|nurse)\b\.? [\w'-]+| [\w'-]+(?=[,!]))?[ ,.!-]*"
)
_SIGN_OFF = re.compile(r"(?<=[.?!,]) (?:many )?(?:thanks?|thank you|thx)(?: so much)?[.!]*$")
_LONG_WORD = re.compile(r"\b[a-z]{6,}\b")
_FEWEST_WORDS = 3


@dataclass(frozen=True)
class Masker:
    """With `is_common`, a message that names no known drug has its longest rare word masked.

    That is right where most messages name a drug: the word is then a misspelt or unlisted one.
    """

    find_drugs: Callable[[str], TypedSpans] | None = None
    is_common: Callable[[str], bool] | None = None

    def __call__(self, text: str) -> str:
        spans = self.find_drugs(text) if self.find_drugs else ()
        text = replace_spans(text, [(start, end, DRUG) for start, end, _ in spans]).lower()
        text = _without_courtesies(_ADDRESS.sub("link", text))
        if self.is_common and DRUG not in text:
            rare = [word for word in _LONG_WORD.findall(text) if not self.is_common(word)]
            text = text.replace(max(rare, key=len), DRUG) if rare else text
        text = _NUMBER.sub("10", _DRUG_WITH_DETAILS.sub(DRUG, text))
        return text.rstrip(" .!?") or text


def replace_spans(text: str, spans: TypedSpans) -> str:
    """Put each span's label in its place. The spans are sorted and do not overlap."""
    pieces, position = [], 0
    for start, end, label in spans:
        pieces += [text[position:start], label]
        position = end
    return "".join([*pieces, text[position:]])


def _without_courtesies(text: str) -> str:
    """Keep them where they are the message, as in "Great, thanks"."""
    for courtesy in (_GREETING, _SIGN_OFF):
        rest = courtesy.sub("", text)
        text = rest if len(rest.split()) >= _FEWEST_WORDS else text
    return text
