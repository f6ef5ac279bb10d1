"""TalkBank's CHAT. `*DOC:` lines are speech; `%` tiers and `@` headers are not."""

import re
from pathlib import Path

from talkturn.errors import InputError
from talkturn.transcript import Turn, role_of

# The times of an utterance, in milliseconds, between two control characters.
BULLET = re.compile(r"[\x15•·](?:%\w+:\"[^\"\n]*\"_)?(\d{1,12})_(\d{1,12})-?[\x15•·]")
# Bracketed codes, events (&=laughs), another's word (&*DOC:mhm), words that were not said (0is),
# pauses, linkers and terminators, word-form markers, and signs of drawling and intonation.
CODES = re.compile(
    r"\[[^\[\]]*\]|&[=*]\S+|(?<![^\s<])0(?:[^\W\d][^\s>]*|(?=\s*+[.\[]\B))|\([\d:.]+\)"
    r"|(?<!\S)www(?!\S)"  # It stands for what was left untranscribed.
    r"|(?<!\S)\+[^\s.?!]*|(?<=\w)@\S+|&[-+~]?|[<>‡„⌈⌉⌊⌋↑↓→↗↘ˈˌ°∆∇≈≋]|(?<=[^\W\d])[:^]"
)


def read_chat(text: str, path: Path) -> list[Turn]:
    roles: dict[str, str | None] = {}
    turns = []
    line = 1
    for entry in re.split(r"\n(?=[*%@])", text):
        label, colon, value = entry.lstrip().partition(":")
        if label == "@Participants":
            people = [person.split() for person in value.split(",") if person.strip()]
            roles = {person[0]: _role(person[1:]) for person in people}
        elif label.startswith("*") and colon:
            turns.append(_turn(label[1:].strip(), value, roles))
        elif label.strip() and not label.startswith(("%", "@")):
            raise InputError(path, "a line of CHAT must start with *SPEAKER:, % or @", line)
        line += entry.count("\n") + 1
    return [turn for turn in turns if turn.text.strip(".?! ")]


def _role(description: list[str]) -> str | None:
    """A participant is a code, perhaps a name, and then a role."""
    return role_of(description[-1]) if description else None


def _turn(code: str, value: str, roles: dict[str, str | None]) -> Turn:
    times = [int(time) / 1000 for bullet in BULLET.findall(value) for time in bullet]
    said = CODES.sub("", BULLET.sub(" ", value))
    said = re.sub(r"\((\w+)\)", r"\1", said)  # (be)cause
    said = re.sub(r"(?<=\w)[+_](?=\w)", " ", said)  # chest+pain, you_know
    said = re.sub(r" ([.,?!])", r"\1", " ".join(said.split()))
    start, end = (times[0], times[-1]) if times else (None, None)
    return Turn(code, said, start, end, roles.get(code))
