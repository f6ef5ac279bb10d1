"""The short codes of corpus/data/labels/mi-codebook.md, and the utterances that they stand for."""

from typing import Any

Utterance = dict[str, Any]

AIMED = {
    "qo": "open_question",
    "qc": "closed_question",
    "rs": "simple_reflection",
    "rc": "complex_reflection",
}
PLAIN = {
    "af": "affirm",
    "sk": "seek_collaboration",
    "ea": "emphasize_autonomy",
    "gi": "give_information",
    "pe": "persuade",
    "pp": "persuade_with_permission",
    "co": "confront",
    "su": "other",
    "o": "other",
}
AIMS = {"": None, "+": "change", "-": "sustain"}
KINDS = {
    "": None,
    "d": "desire",
    "a": "ability",
    "r": "reason",
    "n": "need",
    "c": "commitment",
    "v": "activation",
    "t": "taking_steps",
}
# Each code's behaviour, kind and aim.
CLINICIAN_CODES = {
    **{code: (name, None, None) for code, name in PLAIN.items()},
    **{
        code + sign: (name, None, aim) for code, name in AIMED.items() for sign, aim in AIMS.items()
    },
}
PATIENT_CODES = {
    "n": ("neutral", None, None),
    **{
        side[0] + letter: (side, kind, None)
        for side in ("change", "sustain")
        for letter, kind in KINDS.items()
    },
}


def utterance(code: str, start: int, end: int) -> Utterance:
    behaviour, kind, aim = CLINICIAN_CODES.get(code) or PATIENT_CODES[code]
    return {"start_char": start, "end_char": end, "behaviour": behaviour, "kind": kind, "aim": aim}
