"""Medications in a conversation, where a status or a dose can come from another turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from talkturn.medications.answers import OPENING, answered_status, insists, kinds_of, says
from talkturn.medications.attachment import REACH, SENTENCE_END, Described, attach
from talkturn.medications.attributes import DRUG_MARK, find_attributes, overwrite
from talkturn.medications.finder import MedicationFinder, Mention, moved, quote
from talkturn.medications.rules import pattern
from talkturn.medications.spans import INGREDIENT, Drug, fold
from talkturn.transcript.roles import CLINICIAN, PATIENT

# Characters at the end of a turn that can hold a question.
CLOSING = 160

Medication = dict[str, Any]


@dataclass(slots=True)
class _Turn:
    index: int
    text: str
    speaker: str | None
    role: str | None
    # Whether the speaker differs from that of the turn before.
    replies: bool
    mentions: list[Mention]
    medications: list[Medication]


def find_in_turns(
    finder: MedicationFinder,
    texts: Sequence[str],
    speakers: Sequence[str | None],
    roles: Sequence[str | None],
) -> list[list[Medication]]:
    """The medications that each turn names."""
    turns = []
    for index, (text, speaker, role) in enumerate(zip(texts, speakers, roles, strict=True)):
        mentions = finder.mentions(text, role=role)
        replies = index > 0 and (speaker is None or speaker != speakers[index - 1])
        described = [finder.describe(text, mention) for mention in mentions]
        turns.append(_Turn(index, text, speaker, role, replies, mentions, described))
    settled: dict[str, tuple[str, int]] = {}
    for turn in turns:
        if not turn.mentions:
            continue
        if turn.replies:
            _take_status_from_question(turn, turns[turn.index - 1])
        following = turns[turn.index + 1 : turn.index + 4]
        if following and following[0].replies:
            _take_status_from_answers(turn, following)
            _take_attributes_from_answer(turn, *following[:2])
        _carry_statuses(turn, settled)
    return [turn.medications for turn in turns]


def _set_status(medication: Medication, status: str, source: int) -> None:
    medication.update(status=status, other_turn={"turn": source, "offsets": {}})


def _take_status_from_question(turn: _Turn, question: _Turn) -> None:
    """A bare "Penicillin" after "Any allergies?" is an allergy."""
    bare = [each for each in turn.medications if not each["cue"] and each["start"] < OPENING]
    kinds = kinds_of(question.text[-CLOSING:]) if bare else ""
    for status in ("stopped", "allergy"):
        if bare and says(f"asks {status}", kinds):
            for medication in bare:
                _set_status(medication, status, question.index)


def _carry_statuses(turn: _Turn, settled: dict[str, tuple[str, int]]) -> None:
    """A drug that is named again without a cue keeps its status."""
    for mention, medication in zip(turn.mentions, turn.medications, strict=True):
        key = medication["ingredient"] or medication["drug"].lower()
        status, source = settled.get(key, (None, turn.index))
        decided = medication["cue"] or medication["other_turn"]
        # "What happens when you take penicillin?" does not undo the allergy.
        probes = turn.role == CLINICIAN and (status, medication["status"]) == ("allergy", "taking")
        if status and (not decided or (probes and not medication["other_turn"])):
            medication["status"] = status
            if source != turn.index:
                _set_status(medication, status, source)
        elif decided and (medication["other_turn"] or not mention.verdict.yes):
            settled[key] = medication["status"], turn.index


def _take_status_from_answers(turn: _Turn, following: Sequence[_Turn]) -> None:
    """The first answer stands, unless someone then insists or the patient corrects a companion."""
    replies = following[:1]
    if turn.speaker:
        replies = [*replies, *takewhile(lambda later: _also_answers(later, turn), following[1:])]
    asked = {mention.drug.ingredient for mention, _ in _closing(turn)}
    for mention, medication in _closing(turn):
        first: _Turn | None = None
        for reply in replies if mention.verdict.yes else ():
            status = answered_status(mention, turn.text, reply.text, reply.mentions, asked=asked)
            corrects = first and reply.role == PATIENT != first.role
            if status and (not first or corrects or insists(reply.text)):
                _set_status(medication, status, reply.index)
                first = first or reply
            if "?" in reply.text and reply.role != PATIENT:
                break  # What follows answers another question.


def _also_answers(later: _Turn, question: _Turn) -> bool:
    return later.speaker != question.speaker and later.role != CLINICIAN


def _closing(turn: _Turn) -> list[tuple[Mention, Medication]]:
    return [
        (mention, medication)
        for mention, medication in zip(turn.mentions, turn.medications, strict=True)
        if len(turn.text) - mention.drug.end <= CLOSING
    ]


def _take_attributes_from_answer(turn: _Turn, reply: _Turn, after: _Turn | None = None) -> None:
    last = _closing(turn)
    if reply.mentions or len({mention.drug.ingredient for mention, _ in last}) != 1:
        return
    mention, medication = last[-1]
    if mention.verdict.yes or _asks_dose(overwrite(turn.text, [mention.drug], DRUG_MARK)):
        _add_attributes(medication, reply)
    elif after and after.replies and not after.mentions and _asks_dose(reply.text):
        _add_attributes(medication, after)


def _asks_dose(text: str) -> bool:
    sentences = [part for part in SENTENCE_END.split(fold(text[-CLOSING:])) if part.strip()]
    return bool(sentences and pattern("attributes", "asks dose").search(sentences[-1]))


def _add_attributes(medication: Medication, reply: _Turn) -> None:
    new = {name: span for name, span in _attributes_of(reply.text).items() if not medication[name]}
    if new and medication["status"] != "denied":
        values, offsets = quote(reply.text, new)
        medication.update(values, other_turn={"turn": reply.index, "offsets": offsets})


def _attributes_of(reply: str) -> Described:
    """Reads a reply as if it began with the drug's name."""
    text = f"{DRUG_MARK} {fold(reply[:REACH])}"
    drugs = [Drug(0, 1, INGREDIENT, None)]
    (described,) = attach(text, drugs, find_attributes(text, drugs))
    return {name: moved(span, -2) for name, span in described.items()}
