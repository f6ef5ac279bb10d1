"""Speech in the third person, as a note has it. Where that is in doubt, it stays a quotation."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from talkturn.summary.figures import with_figures

_DATA = tomllib.loads(Path(__file__).with_name("wording.toml").read_text(encoding="utf-8"))
_WORDS = {name: frozenset(words.split()) for name, words in _DATA.pop("words").items()}
_FULL_FORMS = _DATA.pop("full_forms")
# "It's helped" stays, since it may be "it has".
_SHORT_FORM = re.compile(
    r"gonna|wanna|kinda|'cause|can't|won't|(?<!ai)n't|'(?:ve|re|ll|m)\b"
    r"|'s(?:(?<=[Ii]t's)|(?<=hat's)|(?<=here's))"
    r"(?! (?:\w+ )?(?:got|gotten|gone|become|been|had|\w+ed)\b)"
)
_CLAUSE = (
    r"\b(?=[iw])(?:^|(?<=[.,] )|(?<= and )|(?<= so )|(?<= then )|(?<= but )|(?<=^but )|(?<= exam ))"
)
_RULES = {
    name: [(re.compile(old.replace("~", _CLAUSE), re.I), new) for old, new in rules.items()]
    for name, rules in _DATA.items()
}
_TOKEN = re.compile(r"'d\b|\w+(?:-\w+)*|\s+|.")
_SENTENCE_START = re.compile(r"(?:^|(?<=[^.]{3}[.?!] ))[a-z](?![A-Z])")
_STATED = re.compile(
    r"\b(?:(mr|sir)|(mrs|ms|ma'am|madam))\b"
    r"|\b(?<!\b1[0-7].)(?<!\b\d.)(?<!teen )years?.old (?:\w+ )?"
    r"(?:(male|man|gentleman)|(female|woman|lady))\b",
    re.IGNORECASE,
)
_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
_PLURAL = {"am": "are", "was": "were"}
_FIRST: tuple[str, ...] = ("i", "me", "my", "myself")
_SECOND: tuple[str, ...] = ("you", "you", "your", "yourself")
_PERSON = {own: re.compile(rf"\b(?:{'|'.join(own)})\b", re.I) for own in (_FIRST, _SECOND)}
# With any of these in it, a patient's statement would change its meaning, or read badly.
_UNREPORTABLE = re.compile(
    r"\b(?:you|your|we|us|our|mine|yeah|yes|okay|(?<!my )(?<!the )(?<!a )doctor|"
    r"sir|am like|was like|said)\b|^no\b| '\w"
    r"|\bI (?:\w+ ){0,3}\w+, I\b|, like\b|\band (?:feel|get|go|have|take)\b",
    re.IGNORECASE,
)
# Speech that stumbles is only readable as speech.
_GARBLED = re.compile(
    r"\b(?:(?:I|we|you) (?:I|we|you)\b|(?:I|we|it|think|an?|to|is|was|ha[sd]|have|that),"
    r"|(\w++) \1\b|(?:like|every|can|need|fact|so)\.$)"
    r"|\.\.\.|…|\?|\[|-(?<=\w-)-*(?: |$)",
    re.IGNORECASE,
)
# "My knee, mainly" has none, and reads only as a quotation.
_VERB = re.compile(
    r"\b(?:I|it|he|she|they|there|is|are|was|were|ha(?:ve|d)|do|did|can|will|would|hurt|feel|get"
    r"|got|went|came|ache)\b|\w \w+ (?:\w+ )*\w+(?:s|ed)\b",
    re.IGNORECASE,
)
# A statement that opens so can follow "The patient reports that".
_CLAUSE_OPENERS = (
    "it ",
    "it's ",
    "the ",
    "there ",
    "my ",
    "when ",
    "sometimes ",
    "last ",
    "about ",
    "over ",
    "on ",
    "in ",
)


class Pronouns(NamedTuple):
    subject: str
    object: str
    possessive: str
    reflexive: str


HE, SHE = Pronouns("he", "him", "his", "himself"), Pronouns("she", "her", "her", "herself")
THEY = Pronouns("they", "them", "their", "themselves")


def patient_pronouns(openings: Iterable[str]) -> Pronouns:
    """He or she only if the clinician's first turns say so, and of an adult."""
    found = {HE if m[1] or m[3] else SHE for text in openings for m in _STATED.finditer(text)}
    return found.pop() if len(found) == 1 else THEY


def _agreeing(verb: str, *, plural: bool) -> str | None:
    if verb in _SINGULAR or verb in _WORDS["present"] or verb == "was":
        if plural or verb == "was":
            return _PLURAL.get(verb, verb) if plural else verb
        ending = "es" if verb.endswith(("s", "sh", "ch")) else "s"
        return _SINGULAR.get(verb) or re.sub(r"(?<=[^aeiou])ys$", "ies", verb + ending)
    is_fixed = verb in _WORDS["past"] or verb in _WORDS["modal"] or verb.endswith("ed")
    return verb if is_fixed else None


def _third_person(text: str, own: tuple[str, ...], pronouns: Pronouns) -> str | None:
    """`own` are the words for the patient. None if a pronoun or a verb could be misread."""
    if not _PERSON[own].search(text):
        return text
    tokens = _TOKEN.findall(text)
    places = [at for at, token in enumerate(tokens) if not token.isspace()]
    words = [*(tokens[at].lower() for at in places), ""]
    if not set(pronouns).isdisjoint(words):
        return None
    mentions = [index for index, word in enumerate(words) if word in own]
    for index in mentions:
        word = words[index]
        # "They" could be anyone, until the patient has been named.
        is_named = index == 0 or (pronouns is THEY and index == mentions[0] and own is _SECOND)
        at = next(at for at in range(index + 1, len(words)) if words[at] not in _WORDS["adverbs"])
        is_finite = words[at] in ("are", "were") or words[at] in _WORDS["modal"]
        is_governed = words[index - 1] in _WORDS["governors"] and not is_finite
        if word != own[0]:
            is_named &= word == own[2] and pronouns is THEY
            tokens[places[index]] = "the patient's" if is_named else pronouns[own.index(word)]
        elif word == "you" and (is_governed or words[at] == "to"):
            tokens[places[index]] = "the patient" if is_named else pronouns.object
        else:
            is_named &= words[at][:1] != "'"
            verb = _agreeing(words[at], plural=pronouns is THEY and not is_named)
            if not verb or words[index - 1] in ("do", "did", "are", "am", "can", "thank"):
                return None
            tokens[places[index]] = "the patient" if is_named else pronouns.subject
            tokens[places[at]] = verb
    return "".join(tokens)


def _reworded(text: str, *rules: str) -> str:
    text = re.sub(r"^(?:But|And),? ", "", text.replace("’", "'")).replace("t's been", "t has been")
    text = text.replace("Can't", "Cannot").replace("Won't", "Will not")
    text = _SHORT_FORM.sub(lambda short: _FULL_FORMS[short[0]], text)
    for name in rules:
        for pattern, written in _RULES[name]:
            text = pattern.sub(written, text)
    return text


def _finished(text: str) -> str:
    return _SENTENCE_START.sub(lambda first: first[0].upper(), with_figures(text))


def report_patient(said: str, pronouns: Pronouns) -> str | None:
    """ "I take it at night" is "The patient takes it at night"."""
    if _GARBLED.search(said) or _UNREPORTABLE.search(said := _reworded(said)):
        return None
    if not _VERB.search(said):
        return None
    text = _third_person(said, _FIRST, pronouns)
    if not text or text.startswith("the patient"):
        return text and _finished(text)
    if not said.lower().startswith(_CLAUSE_OPENERS):
        return None
    return _finished(f"The patient reports that {text[0].lower()}{text[1:]}")


def report_clinician(said: str, pronouns: Pronouns, *, examines: bool = False) -> str | None:
    """ "I want you to rest" is "The patient should rest". The clinician stays "I"."""
    # "My back" in a clinician's turn is more likely a wrong speaker label.
    if _GARBLED.search(said) or " my " in f" {said.lower()}".replace("my impression", ""):
        return None
    said = _reworded(said, "clinician", *["examination"] * examines)
    text = _third_person(said, _SECOND, pronouns)
    return text and _finished(text)
