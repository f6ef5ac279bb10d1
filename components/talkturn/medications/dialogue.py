"""Medications in a conversation, where a status or a dose can come from another turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from talkturn.medications.attachment import REACH, SENTENCE_END, Described, attach
from talkturn.medications.attributes import DRUG_MARK, find_attributes, overwrite
from talkturn.medications.cues import read_cues, spell_out
from talkturn.medications.finder import MedicationFinder, Mention, moved, quote
from talkturn.medications.rules import pattern
from talkturn.medications.spans import INGREDIENT, Drug, fold
from talkturn.transcript.roles import CLINICIAN

# Characters of a reply that can answer a question, and of a turn that can hold the question.
OPENING, CLOSING = 120, 160

Medication = dict[str, Any]


@dataclass(slots=True)
class _Turn:
    index: int
    text: str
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
        turns.append(_Turn(index, text, role, replies, mentions, described))
    settled: dict[str, tuple[str, int]] = {}
    for turn in turns:
        if not turn.mentions:
            continue
        if turn.replies:
            _take_status_from_question(turn, turns[turn.index - 1])
        following = turns[turn.index + 1 : turn.index + 3]
        if following and following[0].replies:
            _take_from_answer(turn, *following)
        _carry_statuses(turn, settled)
    return [turn.medications for turn in turns]


def _set_status(medication: Medication, status: str, source: int) -> None:
    medication.update(status=status, other_turn={"turn": source, "offsets": {}})


def _kinds(text: str) -> str:
    return spell_out(read_cues(fold(text)))


def _says(section: str, kinds: str) -> bool:
    return bool(pattern("answers", section, " ").search(kinds))


def _take_status_from_question(turn: _Turn, question: _Turn) -> None:
    """A bare "Penicillin" after "Any allergies?" is an allergy."""
    bare = [each for each in turn.medications if not each["cue"] and each["start"] < OPENING]
    kinds = _kinds(question.text[-CLOSING:]) if bare else ""
    for status in ("stopped", "allergy"):
        if bare and _says(f"asks {status}", kinds):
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


def _take_from_answer(turn: _Turn, reply: _Turn, after: _Turn | None = None) -> None:
    last = [
        (mention, medication)
        for mention, medication in zip(turn.mentions, turn.medications, strict=True)
        if len(turn.text) - mention.drug.end <= CLOSING
    ]
    for mention, medication in last:
        if status := _answered_status(mention, turn.text[mention.drug.end :], reply):
            _set_status(medication, status, reply.index)
    if reply.mentions or len({mention.drug.ingredient for mention, _ in last}) != 1:
        return
    mention, medication = last[-1]
    if mention.verdict.yes or _asks_dose(overwrite(turn.text, [mention.drug], DRUG_MARK)):
        _add_attributes(medication, reply)
    elif after and after.replies and not after.mentions and _asks_dose(reply.text):
        _add_attributes(medication, after)


def _answered_status(asked: Mention, rest: str, reply: _Turn) -> str | None:
    """`rest` is what the asker said after the drug's name."""
    if not asked.verdict.yes:
        return None
    for mention in reply.mentions:
        if mention.drug.ingredient == asked.drug.ingredient and mention.verdict.cue:
            return mention.verdict.status
    if _says("asks again", _kinds(rest)):
        return None
    # Once the reply turns to another drug, it is no longer about this one.
    opening = fold(reply.text[: min([OPENING, *(each.drug.start for each in reply.mentions)])])
    spans = find_attributes(opening, [])
    kinds = spell_out(read_cues(opening, spans=spans))
    for status in () if reply.mentions else ("allergy", "stopped"):
        if _says(status, kinds):
            return status
    if pattern("answers", "no", " ").match(kinds):
        return asked.verdict.no
    if pattern("answers", "bare yes" if reply.mentions else "yes", " ").match(kinds):
        return asked.verdict.yes
    gives_dose = spans and spans[0].label in ("DOSE", "FREQ") and spans[0].start < 15
    return "taking" if gives_dose and not reply.mentions else None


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
