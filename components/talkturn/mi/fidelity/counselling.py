"""Telling counselling from a medical visit, by the codes and topics that a model found."""

from collections import Counter
from collections.abc import Sequence

from talkturn.mi.codebook import PATIENT_GROUPS, Behavior

MEDICAL_TOPICS = {
    *("BiomedHistory", "MusSkePain", "GynGenitoUrinary", "DizzyDentHearVision"),
    *("PhysicalExam", "Tests", "TherapeuticIntervention", "PreventiveCare"),
}
BEHAVIOR_TOPICS = {
    *("Alcohol", "Cigarette", "OtherAddictions", "RiskyBehavior"),
    *("Diet", "Exercise", "Weight"),
}
# Shares of turns, chosen on the training and development splits.
MEDICAL, BEHAVIOR, REFLECTIONS, FOR_OR_AGAINST_CHANGE = 0.25, 0.4, 0.2, 0.5


def is_counselling(behaviors: Sequence[Behavior | None], topics: Sequence[str | None]) -> bool:
    """Little of it is medical, and it has one mark of counselling.

    One is enough, since poor counselling has few reflections and little change talk.
    """
    if sum(topic in MEDICAL_TOPICS for topic in topics) >= MEDICAL * len(topics):
        return False
    groups = Counter(behavior.coarse for behavior in behaviors if behavior)
    patient_turns = sum(groups[group] for group in PATIENT_GROUPS)
    return (
        sum(topic in BEHAVIOR_TOPICS for topic in topics) >= BEHAVIOR * len(topics)
        or groups["reflection"] >= REFLECTIONS * max(groups.total() - patient_turns, 1)
        or groups["change"] + groups["sustain"] >= FOR_OR_AGAINST_CHANGE * max(patient_turns, 1)
    )
