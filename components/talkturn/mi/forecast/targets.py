"""What the forecast should learn from a conversation with codes of turns, utterances or both."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from talkturn.features import Featurizer
from talkturn.learning.examples import most_overlapping
from talkturn.mi.codebook import INCONSISTENT, Behavior, best_codebook, fine_codes
from talkturn.mi.forecast.from_codes import PATIENT_SIGNALS, code_signals
from talkturn.mi.forecast.from_text import TextInputs, utterance_features
from talkturn.mi.forecast.scores import of_answers, talk_of_turns, turn_codes
from talkturn.transcript import CLINICIAN, PATIENT, get_column


@dataclass(frozen=True)
class Coded:
    """`targets` has each group of signals for each utterance, with NaN where it does not apply."""

    group: str
    roles: list[str | None]
    text: TextInputs
    outcomes: np.ndarray
    targets: dict[str, np.ndarray]
    # With and without subcodes, as users' tables may lack them.
    code_signals: list[np.ndarray]

    @classmethod
    def read(cls, example: Example, featurizer: Featurizer, group: str) -> Self:
        reference, features = example.reference, featurizer.featurize(example.predicted)
        utterances = utterance_features(example.predicted, features)
        text, roles = TextInputs.read(features, utterances), get_column(reference, "role")
        gold = get_column(reference, "utterances")
        spans = zip(utterances.turns, utterances.starts, utterances.ends, strict=True)
        labels = [most_overlapping(gold[turn], start, end) for turn, start, end in spans]
        codes = turn_codes(reference)
        fine, codebook = fine_codes(codes, get_column(reference, "subcode")), best_codebook(codes)
        # An utterance with no label of its own takes its turn's code.
        own, of_turn = [each.get("behaviour") for each in labels], codebook.find_all(fine, roles)
        found = zip(best_codebook(own).find_all(own), text.turns, strict=True)
        behaviors = [behavior or of_turn[turn] for behavior, turn in found]
        targets, outcomes = _targets(reference, text, behaviors, labels)
        signals = [code_signals(each, codebook.find_all(each)) for each in (codes, fine)]
        return cls(group, roles, text, outcomes, targets, signals)


def _behaviour_row(behavior: Behavior) -> list[bool]:
    """In the order of `GROUPS["behaviour"]`. A question of no stated kind counts as closed."""
    is_open, is_inconsistent = behavior.group == "open_question", behavior.mi == INCONSISTENT
    return [
        is_open,
        behavior.coarse == "question" and not is_open,
        behavior.coarse == "reflection",
        is_inconsistent,
        behavior.coarse == "therapist_input" and not is_inconsistent,
        behavior.group == "other",
    ]


def _targets(
    reference: Doc, text: TextInputs, behaviors: list[Behavior | None], labels: list[dict[str, Any]]
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    def where(applies: Any, *columns: Any) -> np.ndarray:
        return np.where(np.array(applies, dtype=bool)[:, None], np.column_stack(columns), np.nan)

    roles, turn_talk = get_column(reference, "role"), talk_of_turns(reference)
    replies = np.column_stack(
        [of_answers(each.tolist(), roles) for each in (*turn_talk.T, np.log1p(text.turn_lengths))]
    )
    speaker = np.array([each and each.role for each in behaviors], dtype=object)
    talk = [
        [each is not None and each.group == side for each in behaviors] for side in PATIENT_SIGNALS
    ]
    rows = np.array([_behaviour_row(each or Behavior("other")) for each in behaviors]).reshape(
        -1, 6
    )
    can_aim = rows[:, :3].any(axis=1)
    has_aims = any(label.get("aim") for label in labels)
    aims = [[label.get("aim") == side for label in labels] for side in PATIENT_SIGNALS]
    closes_turn = np.diff(text.turns, append=-1) != 0
    targets = {
        "talk": where(speaker == PATIENT, *talk, turn_talk[text.turns]),
        "behaviour": where(speaker == CLINICIAN, rows),
        "aim": where(can_aim & has_aims, *aims),
        "evokes": where(can_aim, replies[text.turns, :2]),
        "reply": where(closes_turn, replies[text.turns]),
    }
    return targets, replies[:, 0]
