"""What a supervisor would point to in a session. Every item quotes an utterance."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

from talkturn.mi.codebook import INCONSISTENT, Behavior
from talkturn.mi.scores import THRESHOLDS
from talkturn.transcript import CLINICIAN, PATIENT

EXAMPLES = 3
MISSED_EXAMPLES = 5
# "Yeah." may be change talk, and "Good." an affirmation, but neither teaches anything.
MIN_WORDS = 5
# An utterance is held up as an example only where the coder is fairly sure of it.
MIN_CONFIDENCE = 0.6
LABELS = {
    "reflection_to_question": "Reflections to questions",
    "percent_complex_reflections": "Complex reflections, in percent",
}


@dataclass(frozen=True, slots=True)
class CodedUtterance:
    turn: int
    role: str | None
    text: str
    behavior: Behavior
    # An entry of `turn._.utterances`.
    fields: dict[str, Any]

    @property
    def confidence(self) -> float:
        """A label that a person gave has no confidence of its own."""
        return self.fields.get("confidence") or 1.0

    @property
    def is_quotable(self) -> bool:
        return len(self.text.split()) >= MIN_WORDS and self.confidence >= MIN_CONFIDENCE

    def quote(self) -> dict[str, Any]:
        names = ("start_char", "end_char", "behaviour", "confidence")
        return {"turn": self.turn, "text": self.text} | {n: self.fields.get(n) for n in names}


def give_feedback(utterances: list[CodedUtterance], scores: dict[str, Any]) -> dict[str, Any]:
    thresholds = [
        {"score": name, "label": LABELS[name], "value": scores[name], "fair": fair, "good": good}
        | {"grade": scores["grades"][name]}
        for name, (fair, good) in THRESHOLDS.items()
        if name not in scores["unreliable"]
    ]
    missed = sorted(_unanswered_change_talk(utterances), key=lambda pair: -pair[0].confidence)
    return {
        "thresholds": thresholds,
        "reflections": _best([u for u in utterances if u.behavior.coarse == "reflection"]),
        "affirmations": _best([u for u in utterances if u.behavior.group == "affirm"]),
        "nonadherent": [u.quote() for u in utterances if u.behavior.mi == INCONSISTENT],
        "missed_change_talk": [
            utterance.quote() | {"reply_turn": reply}
            for utterance, reply in sorted(missed[:MISSED_EXAMPLES], key=lambda p: p[0].turn)
        ],
    }


def _best(utterances: list[CodedUtterance]) -> list[dict[str, Any]]:
    """The surest, in the order spoken. Depth and an aim at change count in their favour."""

    def merit(utterance: CodedUtterance) -> float:
        deep = utterance.behavior.group == "complex_reflection"
        return utterance.confidence + 0.15 * deep + 0.15 * (utterance.fields.get("aim") == "change")

    best = sorted((u for u in utterances if u.is_quotable), key=merit, reverse=True)[:EXAMPLES]
    return [u.quote() for u in sorted(best, key=lambda u: (u.turn, u.fields["start_char"]))]


def _unanswered_change_talk(
    utterances: list[CodedUtterance],
) -> Iterator[tuple[CodedUtterance, int]]:
    """The surest change talk of each stretch of the patient's that the clinician passed over."""
    # A back-channel leaves the floor with the patient.
    spoken = (u for u in utterances if u.role == PATIENT or u.behavior.group != "other")
    floors = [list(run) for _, run in groupby(spoken, lambda u: u.role)]
    for said, reply in pairwise(floors):
        change = [u for u in said if u.behavior.group == "change" and u.is_quotable]
        if change and reply[0].role == CLINICIAN and not any(map(_takes_up_change, reply)):
            yield max(change, key=lambda u: u.confidence), reply[0].turn


def _takes_up_change(utterance: CodedUtterance) -> bool:
    if utterance.behavior.coarse == "question":
        aim = utterance.fields.get("aim")
        return aim == "change" or (not aim and utterance.behavior.group != "closed_question")
    return utterance.behavior.coarse == "reflection" or utterance.behavior.group == "affirm"
