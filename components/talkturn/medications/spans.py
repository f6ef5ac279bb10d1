"""Stretches of text, labelled with MedEx's categories."""

from typing import NamedTuple

from talkturn import dialogue

PRODUCT, INGREDIENT, BRAND = DRUG_LABELS = ("DPN", "DIN", "DBN")
# Not MedEx's: a kind of medicine, such as "statin", and a device or form, such as "inhaler".
CLASS, DEVICE = "CLASS", "DEVICE"

_PLAIN = str.maketrans("–‑\xa0μ", "-- µ")
ATTRIBUTES = {
    "DOSE": "strength",
    "FREQ": "frequency",
    "RUT": "route",
    "DRT": "duration",
    "DDF": "form",
    "DOSEAMT": "dose_amount",
    "TIME": "intake_time",
    "DISA": "dispense_amount",
    "REFL": "refill",
    "NEC": "necessity",
}


class Span(NamedTuple):
    """Offsets are in characters."""

    start: int
    end: int
    label: str


class Drug(NamedTuple):
    """A span that names a drug. `ingredient` is None for a name that no vocabulary holds."""

    start: int
    end: int
    label: str
    ingredient: str | None


def is_kind(drug: Drug) -> bool:
    return drug.label in (CLASS, DEVICE)


def fold(text: str) -> str:
    """Lower case with plain apostrophes, hyphens and spaces. Every offset stays as it was."""
    return dialogue.fold(text if text.isascii() else text.translate(_PLAIN))
