"""Medications in a conversation, where a status or a dose can come from another turn."""

from collections.abc import Sequence
from typing import Any

from talkturn.medications.attachment import REACH, SENTENCE_END, Described, attach
from talkturn.medications.attributes import DRUG_MARK, find_attributes
from talkturn.medications.cues import read_cues, spell_out
from talkturn.medications.finder import MedicationFinder, Mention, quote
from talkturn.medications.rules import pattern
from talkturn.medications.spans import INGREDIENT, Drug, Span, fold

# Characters of a reply that can answer the question, and of a turn that can hold the question.
OPENING, CLOSING = 120, 160


def find_in_turns(
    finder: MedicationFinder,
    texts: Sequence[str],
    speakers: Sequence[str | None],
    roles: Sequence[str | None],
) -> list[list[dict[str, Any]]]:
    """The medications that each turn names."""
    mentions = [finder.mentions(text, role=role) for text, role in zip(texts, roles, strict=True)]

    def replies(turn: int) -> bool:
        return 0 < turn < len(texts) and (
            not speakers[turn] or speakers[turn] != speakers[turn - 1]
        )

    for turn, found in enumerate(mentions):
        if found and replies(turn):
            _take_status_from_question(found, texts[turn - 1])
    column = []
    for turn, found in enumerate(mentions):
        described = [finder.describe(texts[turn], mention) for mention in found]
        column.append(described)
        if not found or not replies(turn + 1):
            continue
        last = [i for i, each in enumerate(found) if len(texts[turn]) - each.drug.end <= CLOSING]
        for index in last:
            rest = texts[turn][found[index].drug.end :]
            if status := _answered_status(found[index], rest, texts[turn + 1], mentions[turn + 1]):
                described[index].update(status=status, answer={"turn": turn + 1, "offsets": {}})
        if len({found[index].drug.ingredient for index in last}) != 1 or mentions[turn + 1]:
            continue
        medication = described[last[-1]]
        if found[last[-1]].verdict.yes or _asks_dose(texts[turn]):
            _add_attributes(medication, texts[turn + 1], turn + 1)
        elif replies(turn + 2) and not mentions[turn + 2] and _asks_dose(texts[turn + 1]):
            _add_attributes(medication, texts[turn + 2], turn + 2)
    return column


def _says(section: str, kinds: str) -> bool:
    return bool(pattern("answers", section, " ").search(kinds))


def _take_status_from_question(mentions: list[Mention], question: str) -> None:
    """ "Any allergies?" "Penicillin." """
    bare = [each for each in mentions if not each.verdict.cue and each.drug.start < OPENING]
    if bare:
        kinds = spell_out(read_cues(fold(question[-CLOSING:])))
        for status in ("allergy", "stopped"):
            if _says(f"asks {status}", kinds):
                for mention in bare:
                    mention.verdict = mention.verdict._replace(status=status)
                break


def _answered_status(asked: Mention, rest: str, reply: str, in_reply: list[Mention]) -> str | None:
    """`rest` is what the asker said after the drug's name."""
    if not asked.verdict.yes:
        return None
    for mention in in_reply:
        if mention.drug.ingredient == asked.drug.ingredient:
            return mention.verdict.status if mention.verdict.cue else asked.verdict.yes
    if _says("asks again", spell_out(read_cues(fold(rest)))):
        return None
    # Once the reply turns to another drug, it is no longer about this one.
    end = min([OPENING, *(mention.drug.start for mention in in_reply)])
    opening = fold(reply[:end])
    spans = find_attributes(opening, [])
    kinds = spell_out(read_cues(opening, spans=spans))
    if not in_reply:
        for status in ("allergy", "stopped"):
            if _says(status, kinds):
                return status
    if pattern("answers", "no", " ").match(kinds):
        return asked.verdict.no
    if pattern("answers", "bare yes" if in_reply else "yes", " ").match(kinds):
        return asked.verdict.yes
    doses = not in_reply and any(span.label in ("DOSE", "FREQ") for span in spans[:1])
    return "taking" if doses and spans[0].start < 15 else None


def _asks_dose(text: str) -> bool:
    last_sentence = [part for part in SENTENCE_END.split(fold(text[-CLOSING:])) if part.strip()][
        -1:
    ]
    return any(pattern("attributes", "asks dose").search(part) for part in last_sentence)


def _add_attributes(medication: dict[str, Any], reply: str, turn: int) -> None:
    if medication["status"] == "denied":
        return
    new = {name: span for name, span in _attributes_of(reply).items() if not medication[name]}
    if new:
        values, offsets = quote(reply, new)
        medication.update(values, answer={"turn": turn, "offsets": offsets})


def _attributes_of(reply: str) -> Described:
    """Reads a reply as if it began with the drug's name."""
    text = f"{DRUG_MARK} {fold(reply[:REACH])}"
    drugs = [Drug(0, 1, INGREDIENT, None)]
    (described,) = attach(text, drugs, find_attributes(text, drugs))
    return {
        name: Span(start - 2, end - 2, label) for name, (start, end, label) in described.items()
    }
