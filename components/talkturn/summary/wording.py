"""Statements as a line of English: who spoke, and their words in quotation marks."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from talkturn.summary.statements import Quote, Statement
from talkturn.transcript import CLINICIAN, PATIENT

# A pattern that opens with a literal, and looks behind it afterwards, is searched much faster.
LOWER_I = re.compile(r"i(?<![\w'’.-]i)(?=[ ,?!]|['’]|\.(?!\w)|$)")
PAUSE = re.compile(r",(?:(?<=\b(?:an|my|[Oo]r),)|(?<=\b(?:the|and|but),)|(?<=\byour,))")
DOUBLED_MARKS = re.compile(r",[,.]+")
THE_PATIENT, THE_CLINICIAN = "the patient", "the clinician"


def speaker_names(speakers: Sequence[str | None], roles: Sequence[str | None]) -> list[str]:
    """What to call the speaker of each turn: the role, unless several speakers share it."""
    cast = dict.fromkeys(zip(speakers, roles, strict=True), "")
    sharing = Counter(role for _, role in cast)
    for speaker, role in cast:
        by_role = {PATIENT: THE_PATIENT, CLINICIAN: THE_CLINICIAN}.get(role or "")
        label = " ".join((speaker or "").replace("_", " ").split()) or by_role or "a speaker"
        cast[speaker, role] = by_role if by_role and sharing[role] == 1 else label
    return [cast[pair] for pair in zip(speakers, roles, strict=True)]


def lead_in(name: str, *, answers: bool) -> str:
    """The words between the question, if any, and what was said."""
    if name == THE_PATIENT:
        return f"{name} reports:" if answers else "The patient reports:"
    if answers:
        return f"{name} says:"
    return "Clinician:" if name == THE_CLINICIAN else f"{_capitalised(name)}:"


@lru_cache(maxsize=256)
def added_words(name: str, *, answers: bool) -> int:
    """How many words of a line are not quoted."""
    return answers + len(lead_in(name, answers=answers).split())


def write_line(runs: Sequence[Sequence[Statement]], name: str) -> str:
    """One exchange's statements. Something was left out between one run and the next."""
    asked = runs[0][0].asked
    spoken = [[quote for statement in run for quote in statement.said] for run in runs]
    said = " …".join(_sentences(quotes, may_ask=not asked) for quotes in spoken)
    line = f'{lead_in(name, answers=bool(asked))} "{said}"'
    if not asked:
        return line
    verb = "Asked" if any(quote.is_question for quote in asked) else "Told"
    return f'{verb} "{_sentences(asked, may_ask=True)}" {line}'


def _sentences(quotes: list[Quote], *, may_ask: bool) -> str:
    """An answer gets no question mark on a guess: "I do?" is not "I do"."""
    parts: list[str] = []
    for quote, after in zip(quotes, [*quotes[1:], None], strict=True):
        text = " ".join(quote.words).replace('"', "'")
        if not (quote.continues and parts):
            text = _capitalised(text)
        if after and after.continues:
            parts.append(text.rstrip("-—–.…"))
        else:
            parts.append(_closed(text, quote, may_ask))
    return DOUBLED_MARKS.sub(",", LOWER_I.sub("I", PAUSE.sub("", " ".join(parts))))


def _closed(text: str, quote: Quote, may_ask: bool) -> str:
    if quote.breaks_off:
        return text.rstrip(".…,;:-—–") + "…"
    if text.rstrip("'”)")[-1:] in ".?!…":
        return text
    return text.rstrip(",;:-—–") + ("?" if quote.is_question and may_ask else ".")


def _capitalised(text: str) -> str:
    """Only a word in lower case: "mL" and "pH" stay as they are."""
    return text[0].upper() + text[1:] if text.partition(" ")[0].islower() else text
