"""Quantities as a note writes them: "fifteen milligrams" is "15 mg"."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_WORD = "|".join([*_VALUES, "hundred", "thousand", "point", "half", "oh"])
_RUN = re.compile(rf"\b(?:{_WORD})(?:(?:[ -]| and (?:a )?)(?:{_WORD}))*\b", re.IGNORECASE)
_UNIT = re.compile(
    r"(?:(?: to| or| by|,) \w+)?[ -](?:milli|micro|centi|mg|unit|percent|degree|pound|kilo|out of"
    r"|minute|hour|day|week|month|year)"
)
_FORMS = [
    (re.compile(pattern), written)
    for pattern, written in {
        r"(?<=\d) milligrams?\b": " mg",
        r"(?<=\d) centimet(?:er|re)s?\b": " cm",
        r"\b(\d+) out of (5|6|10)\b(?! (?:day|night|time|people|patient))": r"\1/\2",
        r"\b(\d{2,3}) over (\d{2,3})\b(?! [a-z]+s\b)": r"\1/\2",
    }.items()
]
_DIGIT = re.compile(r"\d")


def _value(words: list[str]) -> int | None:
    """None for "one twenty", "two three" and all else that is not plainly one number."""
    match words:
        case [one] if one in _VALUES:
            return _VALUES[one]
        case [tens, one] if _VALUES.get(tens, 0) >= 20 and 0 < _VALUES.get(one, 0) < 10:
            return _VALUES[tens] + _VALUES[one]
        case [one, "hundred" | "thousand" as scale] if one in _VALUES:
            return _VALUES[one] * (100 if scale == "hundred" else 1000)
    return None


def _in_digits(run: re.Match[str]) -> str:
    value = _value(re.split("[ -]", run[0].lower()))
    is_one_day = run.string[run.start() : run.end() + 4].lower() == "one day"
    if value is None or is_one_day or not _UNIT.match(run.string, run.end()):
        is_scale = value is not None and run.string.endswith("out of ", 0, run.start())
        return str(value) if is_scale else run[0]
    return str(value)


def with_figures(text: str) -> str:
    if not _VALUES.keys().isdisjoint(re.findall("[a-z]+", text.lower())):
        text = _RUN.sub(_in_digits, text)
    for pattern, written in _FORMS if _DIGIT.search(text) else ():
        text = pattern.sub(written, text)
    return text
