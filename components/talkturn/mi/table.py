"""Fidelity scores as one flat row for each conversation."""

from typing import Any

from talkturn.mi.codebook import GROUPS
from talkturn.mi.scores import COURSE_PARTS, THRESHOLDS

SCORES = {
    "reflection_to_question": "Reflections divided by questions",
    "percent_complex_reflections": "Complex reflections, in percent of simple and complex ones",
    "percent_open_questions": "Open questions, in percent of open and closed ones",
    "percent_change_talk": "Change talk, in percent of change and sustain talk",
    "change_talk_shift": "Percent change talk in the second half minus that in the first",
    "clinician_word_share": "The clinician's share of the words, from 0 to 1",
    "clinician_time_share": "The clinician's share of the speaking time, from 0 to 1",
    "mi_consistent": "MI-consistent utterances, by the definition in mi_consistent_definition",
    "mi_inconsistent": "MI-inconsistent utterances; missing if the codebook marks no such code",
    "percent_mi_consistent": "MI-consistent, in percent of consistent and inconsistent utterances",
    "mi_adherent": "MITI's adherent total: affirming, seeking collaboration, emphasizing autonomy",
    "mi_nonadherent": "MITI's non-adherent total: persuading and confronting",
}
PARTS = range(1, COURSE_PARTS + 1)
FIDELITY_COLUMNS = {
    **{f"n_{group}": f"Utterances or coded rows in the group '{group}'" for group in GROUPS},
    **SCORES,
    **{
        f"percent_change_talk_{part}": f"Percent change talk in part {part} of {COURSE_PARTS}"
        for part in PARTS
    },
    "mi_consistent_definition": "Whether open questions and reflections count as MI-consistent",
    "unit": "What was counted: utterances, or turns as they were coded",
    "counselling": "Whether the conversation was taken for counselling",
    **{f"{name}_grade": f"{name} by MITI 4: below fair, fair or good" for name in THRESHOLDS},
    "grade_note": "How to read the grades, or why there are none",
    "codebook": "The codebook that grouped the codes",
    "unknown_codes": "Codes that the codebook lacks, and how often each stands; not counted",
}


def fidelity_row(mi: dict[str, Any] | None) -> dict[str, Any]:
    """`doc._.mi` under the names of `FIDELITY_COLUMNS`."""
    if mi is None:
        return dict.fromkeys(FIDELITY_COLUMNS)
    flat = {
        **mi,
        **{f"n_{group}": count for group, count in mi["counts"].items()},
        **{f"{name}_grade": grade for name, grade in mi["grades"].items()},
        "unknown_codes": "; ".join(f"{code} ({n})" for code, n in mi["unknown_codes"].items()),
    }
    if len(mi["change_talk_course"]) == COURSE_PARTS:
        for number, part in zip(PARTS, mi["change_talk_course"], strict=True):
            flat[f"percent_change_talk_{number}"] = part["percent_change_talk"]
    return {name: flat.get(name) for name in FIDELITY_COLUMNS}
