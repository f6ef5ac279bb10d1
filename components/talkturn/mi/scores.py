"""Fidelity scores of one conversation, after MITI 4 and MISC 2.5. Undefined scores are None."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from talkturn.errors import TalkturnError
from talkturn.learning.scores import ratio
from talkturn.mi.codebook import (
    CONSISTENT,
    GROUPS,
    INCONSISTENT,
    KINDS,
    Behavior,
    Codebook,
    fine_codes,
    load_codebook,
)
from talkturn.transcript import CLINICIAN

# MITI 4's "fair" and "good".
THRESHOLDS = {"reflection_to_question": (1, 2), "percent_complex_reflections": (40, 50)}
MIN_CLINICIAN_CODES = 10
# A model's value of these does not follow human coders' (docs/accuracy.md).
UNRELIABLE = ("percent_complex_reflections", "percent_open_questions")
MIN_PERCENT_CONSISTENT = 80
COURSE_PARTS = 5
DEFINITIONS = {
    "narrow": "without open questions and reflections",
    "broad": "with open questions and reflections",
}
CAVEAT = "MITI 4 thresholds were set for human coding of counselling; a grade is a guide only."
NOT_COUNSELLING = "No grade: this does not look like counselling, which MITI 4 was made for."
TOO_SHORT = f"No grade: the clinician has fewer than {MIN_CLINICIAN_CODES} codes."
TOO_INCONSISTENT = (
    "No grade: this session persuades or confronts too often for its reflections to be a guide."
)


def score_codes(
    codes: Sequence[str | None],
    subcodes: Sequence[str | None] | None = None,
    *,
    codebook: str | Path | Codebook = "talkturn",
    definition: str | None = None,
    counselling: bool = True,
    roles: Sequence[str | None] | None = None,
    words: Sequence[int] | None = None,
    seconds: Sequence[float | None] | None = None,
    turns: Sequence[int] | None = None,
) -> dict[str, Any]:
    """The scores of a conversation's codes, as in `doc._.mi`. Only `codes` is needed.

    `definition` of MI-consistent is "narrow" or "broad". By default it is narrow, unless the
    codebook marks no code as consistent or is that of the pipelines' behaviours. `turns` gives
    the turn of each code, where the codes are those of utterances.
    """
    codebook = load_codebook(codebook)
    behaviors = codebook.find_all(fine_codes(codes, subcodes), roles)
    tally = Counter(filter(None, behaviors))
    counts = _count_groups(tally, codebook)
    roles = [
        role or (behavior.role if behavior else None)
        for role, behavior in zip(roles or [None] * len(codes), behaviors, strict=True)
    ]
    groups = [behavior and behavior.group for behavior in behaviors]
    turns = range(len(groups)) if turns is None else turns
    turn_count = turns[-1] + 1 if turns else 0
    first, second = (part["percent_change_talk"] for part in _course(groups, turns, turn_count, 2))
    reflections, questions = counts["reflection"], counts["question"] or 0
    scores = {
        "reflection_to_question": None if reflections is None else ratio(reflections, questions),
        "percent_complex_reflections": percent(
            counts["complex_reflection"], counts["simple_reflection"]
        ),
        "percent_open_questions": percent(counts["open_question"], counts["closed_question"]),
        "percent_change_talk": percent(counts["change"], counts["sustain"]),
    }
    unknown = Counter(code for code, group in zip(codes, groups, strict=True) if code and not group)
    return {
        "codebook": codebook.name,
        "counts": counts,
        **scores,
        "change_talk_course": _course(groups, turns, turn_count, min(COURSE_PARTS, turn_count)),
        "change_talk_shift": None if first is None or second is None else second - first,
        "clinician_word_share": _clinician_share(roles, words),
        "clinician_time_share": _clinician_share(roles, seconds),
        **_consistency(tally, codebook, definition),
        "counselling": counselling,
        **_grades(scores, tally, counselling),
        "unknown_codes": dict(unknown),
    }


def withheld_from_a_model(scores: dict[str, Any]) -> dict[str, Any]:
    """The fields of `score_codes` that differ where a model gave the codes.

    Among many confrontations, some pass for reflections, and would earn a poor session praise.
    """
    grades = {name: None if name in UNRELIABLE else each for name, each in scores["grades"].items()}
    consistent, note = scores["percent_mi_consistent"], scores["grade_note"]
    is_poor = consistent is not None and consistent < MIN_PERCENT_CONSISTENT
    is_broad = scores["mi_consistent_definition"] == DEFINITIONS["broad"]
    if is_poor and is_broad and {"fair", "good"} & set(grades.values()):
        grades, note = dict.fromkeys(grades), TOO_INCONSISTENT
    return {"grades": grades, "grade_note": note, "unreliable": list(UNRELIABLE)}


def percent(part: int | None, rest: int | None) -> float | None:
    return None if part is None or rest is None else ratio(100 * part, part + rest)


def grade(score: str, value: float | None) -> str | None:
    if value is None:
        return None
    fair, good = THRESHOLDS[score]
    return "good" if value >= good else "fair" if value >= fair else "below fair"


def _count_groups(tally: Counter[Behavior], codebook: Codebook) -> dict[str, int | None]:
    """None for a group that these codes could not have shown."""
    counts: Counter[str] = Counter()
    for behavior, count in tally.items():
        counts.update(dict.fromkeys((behavior.group, behavior.coarse), count))
    split = {behavior.coarse for behavior in tally if behavior.group in KINDS}
    unsplit = {fine for fine, parent in KINDS.items() if counts[parent] and parent not in split}
    known = codebook.groups - unsplit if tally else set()
    return {group: counts[group] if group in known else None for group in GROUPS}


def _course(
    groups: list[str | None], turns: Sequence[int], turn_count: int, parts: int
) -> list[dict[str, Any]]:
    """In parts with equally many turns."""
    cuts = [turn_count * part // parts for part in range(1, parts + 1)]
    course = []
    for first, end in pairwise([0, *cuts]):
        within = groups[bisect_left(turns, first) : bisect_left(turns, end)]
        change, sustain = within.count("change"), within.count("sustain")
        span = {"first_turn": first, "last_turn": end - 1, "change": change, "sustain": sustain}
        course.append({**span, "percent_change_talk": percent(change, sustain)})
    return course


def _clinician_share(
    roles: Sequence[str | None], amounts: Sequence[float | None] | None
) -> float | None:
    """Of all that the turns with a known role and amount add up to."""
    known = [(role, n) for role, n in zip(roles, amounts or (), strict=False) if role and n]
    return ratio(sum(n for role, n in known if role == CLINICIAN), sum(n for _, n in known))


def _consistency(
    tally: Counter[Behavior], codebook: Codebook, definition: str | None
) -> dict[str, Any]:
    is_ours = codebook.entries == load_codebook("behaviours").entries
    is_narrow = codebook.marks(CONSISTENT) and not is_ours
    definition = definition or ("narrow" if is_narrow else "broad")
    if definition not in DEFINITIONS:
        raise TalkturnError("The definition of MI-consistent must be 'narrow' or 'broad'.")

    def marked(mi: str) -> int | None:
        return (
            sum(n for found, n in tally.items() if found.mi == mi) if codebook.marks(mi) else None
        )

    adherent, inconsistent = marked(CONSISTENT), marked(INCONSISTENT)
    consistent = adherent
    if definition == "broad":
        broad = sum(count for found, count in tally.items() if found.broad_mi == CONSISTENT)
        # A question of unknown kind may or may not belong in the count.
        consistent = None if not tally or Behavior("question") in tally else broad
    return {
        "mi_adherent": adherent,
        "mi_nonadherent": inconsistent,
        "mi_consistent": consistent,
        "mi_inconsistent": inconsistent,
        "percent_mi_consistent": percent(consistent, inconsistent),
        "mi_consistent_definition": DEFINITIONS[definition],
    }


def _grades(
    scores: dict[str, float | None], tally: Counter[Behavior], counselling: bool
) -> dict[str, Any]:
    codes = sum(count for behavior, count in tally.items() if behavior.role == CLINICIAN)
    note = TOO_SHORT if codes < MIN_CLINICIAN_CODES else CAVEAT if counselling else NOT_COUNSELLING
    grades = {name: grade(name, scores[name]) if note == CAVEAT else None for name in THRESHOLDS}
    return {"grades": grades, "grade_note": note}
