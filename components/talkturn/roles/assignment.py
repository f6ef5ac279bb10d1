"""From each speaker's evidence to a role for each, given who else is in the room."""

from collections.abc import Collection
from itertools import product

import numpy as np

from talkturn.transcript import CLINICIAN, PATIENT, ROLES

# In nats of evidence: what it is worth that a conversation has a clinician and a patient at all.
PRESENCE = {CLINICIAN: 2.0, PATIENT: 2.0}
# The cost of one more speaker in each role. A second patient is one voice that got two labels.
ANOTHER = np.array([0.0, 3.0, 0.0])


def pool_evidence(scores: np.ndarray, speakers: np.ndarray) -> np.ndarray:
    """Speakers by roles, from turns by roles. `speakers` numbers each turn's speaker from 0."""
    sums = np.zeros((speakers.max() + 1, len(ROLES)))
    np.add.at(sums, speakers, scores - scores.mean(axis=1, keepdims=True))
    # Turns are not independent, so evidence grows more slowly than their number.
    return sums / np.sqrt(np.bincount(speakers))[:, None]


def assign_roles(evidence: np.ndarray, known: Collection[str | None]) -> list[str]:
    """The roles of most worth, for speakers who join those whose roles are `known`.

    The first clinician and the first patient are seats, each for one speaker.
    """
    unseated = evidence - ANOTHER
    roles, worth = unseated.argmax(axis=1), unseated.max(axis=1)
    seats = [ROLES.index(role) for role in PRESENCE if role not in known]
    gains = evidence[:, seats] + [PRESENCE[ROLES[seat]] for seat in seats] - worth[:, None]
    # With two seats, each goes to one of its two best speakers, or stays empty.
    candidates = [[None, *np.argsort(-gain, kind="stable")[:2].tolist()] for gain in gains.T]
    plans = [
        {speaker: column for column, speaker in enumerate(plan) if speaker is not None}
        for plan in product(*candidates)
    ]
    best = max(plans, key=lambda plan: sum(gains[place] for place in plan.items()))
    for speaker, column in best.items():
        roles[speaker] = seats[column]
    return [ROLES[role] for role in roles]
