"""Whether a drug is being taken, by the rules in data/statuses.txt."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from talkturn.dialogue import Assertion
from talkturn.medications.attributes import DRUG_MARK
from talkturn.medications.cues import OTHER_DRUG, Cue, spell_out
from talkturn.medications.rules import expand, pattern, sections
from talkturn.transcript.roles import CLINICIAN, OTHER

USES = ("taking", "starting", "stopped", "denied")
STATUSES = (*USES, "other_person", "hypothetical", "allergy", "unclear")
_ADJUSTED = ("increased", "decreased", "refilled")
CHANGES = {"taking": _ADJUSTED, "starting": _ADJUSTED, "stopped": ("stopped",)}
# Cues on each side of a drug that the rules can see.
WINDOW = 24
DEFINITE = ("the ", "my ", "your ")
# After this, a drug is the subject of a new clause and not the end of a list.
OWN_VERB = re.compile(r"(?:'s| is| was| works| helps| gives| makes| seems| does| instead| i)\b")


class Verdict(NamedTuple):
    """`cue` is the stretch of text that decided; without one, "taking" is only a default."""

    status: str = "taking"
    cue: tuple[int, int] | None = None
    # For a question, the status that each answer would lead to.
    yes: str | None = None
    no: str | None = None
    # A denial or a question concerns an allergy to the drug, and not its use.
    is_about_allergy: bool = False


@cache
def _rules() -> list[tuple[str, Verdict]]:
    rules = []
    for heading in sections("statuses"):
        status, *rest = heading.split()
        if status in STATUSES:
            answers = dict(part.split("=") for part in rest if "=" in part)
            yes, no = answers.get("yes"), answers.get("no")
            rules.append((heading, Verdict(status, None, yes, no, "allergy" in heading)))
    return rules


def judge(
    folded: str, cues: list[Cue], assertions: Sequence[Assertion], *, role: str | None = None
) -> list[Verdict]:
    cues = _resolve_people(cues, role)
    verdicts: list[Verdict] = []
    previous_last = None
    for first, last, count in _lists(folded, cues):
        listed = Cue(DRUG_MARK, cues[first].start, cues[last].end)
        window = [*cues[max(first - WINDOW, 0) : first], listed, *cues[last + 1 : last + WINDOW]]
        definite = folded.endswith(DEFINITE, 0, listed.start)
        verdict = _apply_rules(window, definite=definite)
        if verdict.status == "denied" and _is_restricted(folded, verdict):
            verdict = Verdict("taking", verdict.cue)
        if verdict.cue is None and previous_last is not None:
            between = spell_out(cues[previous_last + 1 : first][: WINDOW + 1])
            continues = pattern("statuses", "continues").fullmatch(between)
            if continues and not OWN_VERB.match(folded, listed.end):
                verdict = verdicts[-1]
        verdict = _asserted(verdict, assertions[len(verdicts)], listed, definite=definite)
        verdicts += [verdict] * count
        previous_last = last
    return verdicts


def _asserted(verdict: Verdict, assertion: Assertion, drugs: Cue, *, definite: bool) -> Verdict:
    """Where no rule has decided, the dialogue layer's reading does."""
    cue = drugs.start, drugs.end
    if verdict.cue or definite:
        return verdict
    if assertion.asked:
        return Verdict("hypothetical", cue, "stopped" if assertion.past else "taking", "denied")
    if assertion.past:
        return Verdict("stopped", cue)
    if assertion.other:
        return Verdict("other_person", cue)
    if assertion.negated or assertion.supposed or assertion.hedged:
        return Verdict("denied" if assertion.negated else "hypothetical", cue)
    return verdict


def find_change(before: str, after: str, verdict: Verdict) -> str | None:
    """What is being done to a drug: "increase your Lasix", "the Lasix, let's double that"."""
    for change in CHANGES.get(verdict.status, ()):
        act = expand("context", change)
        leads = pattern("context", "to the drug", rf"(?<!not )(?<!n't )(?<!no )\b{act}", "$")
        follows = pattern("context", "of the drug", "", rf"{act} (?:that|it|this|the dose|up|to)\b")
        if leads.search(before[-60:]) or follows.match(after):
            return change
    return None


def _is_restricted(folded: str, verdict: Verdict) -> bool:
    """Who does not take a drug "without food", or "more than" two of it, takes it."""
    start, end = verdict.cue or (0, 0)
    verb = re.search(r"\b(?:take|use) (more than)?", folded[start:end])
    return bool(verb and (verb[1] or pattern("attributes", "restricted").match(folded, end)))


def _apply_rules(window: list[Cue], *, definite: bool) -> Verdict:
    kinds = spell_out(window)
    for heading, verdict in _rules():
        if definite and heading.endswith(" indefinite"):
            continue
        if match := pattern("statuses", heading, " ").search(kinds):
            first = kinds.count(" ", 0, match.start())
            matched = window[first : first + len(match[0].split())]
            words = [cue for cue in matched if cue.kind not in ".,?"]
            return verdict._replace(cue=(words[0].start, words[-1].end))
    return Verdict()


def _lists(folded: str, cues: list[Cue]) -> Iterator[tuple[int, int, int]]:
    """The first cue, last cue and number of drugs of each list such as "A, B or C"."""
    places = [index for index, cue in enumerate(cues) if cue.kind == OTHER_DRUG]
    first = 0
    for number, place in enumerate(places):
        following = places[number + 1] if number + 1 < len(places) else None
        if following is not None and not OWN_VERB.match(folded, cues[following].end):
            joint = [cue.kind for cue in cues[place + 1 : following]]
            if len(joint) <= 3 and {",", "AND", "OWN"}.issuperset(joint):
                continue
        yield places[first], place, number + 1 - first
        first = number + 1


def _resolve_people(cues: list[Cue], role: str | None) -> list[Cue]:
    """A pronoun is the relative or doctor just named. A companion's "my son" is the patient."""
    resolved: list[Cue] = []
    named = None
    for cue in cues:
        kind = "YOU" if cue.kind == "KIN" and role == OTHER else cue.kind
        if kind == "ASK" and resolved and resolved[-1].kind in ("I", "WE", "WILL"):
            kind = "YOU"  # "We have you on" asks nothing.
        if kind in ("KIN", "THEY"):
            named = kind
        elif kind == "HE" and (named == "KIN" or role in (CLINICIAN, OTHER)):
            kind = "KIN" if named == "KIN" else "YOU"
        resolved.append(cue if kind == cue.kind else cue._replace(kind=kind))
    return resolved
