"""Medications in a plain string. Nothing here needs a Doc."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from talkturn.medications.attachment import REACH, SENTENCE_END, Described, attach
from talkturn.medications.attributes import MEAL, find_attributes
from talkturn.medications.names import NameMatcher
from talkturn.medications.rules import pattern
from talkturn.medications.spans import ATTRIBUTES, CLASS, Drug, Span, fold
from talkturn.medications.status import Verdict, judge
from talkturn.medications.vocabulary import Vocabulary, name_key


@dataclass(slots=True)
class Mention:
    drug: Drug
    attributes: Described
    verdict: Verdict


class MedicationFinder:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._names = NameMatcher(vocabulary)

    def drugs(self, text: str, *, classes: bool = False) -> list[Span]:
        """The names of drugs. `classes` adds kinds of medicine, such as "statin", as CLASS."""
        return [Span(*drug[:3]) for drug in self._names.find(fold(text), classes=classes)]

    def spans(self, text: str, *, classes: bool = False) -> list[Span]:
        """Drugs and attributes in order, under MedEx's labels, even where no drug is named."""
        folded = fold(text)
        drugs = self._names.find(folded, classes=classes)
        found = [*find_attributes(folded, drugs), *(Span(*drug[:3]) for drug in drugs)]
        return sorted(span._replace(label="TIME") if span.label == MEAL else span for span in found)

    def medications(self, text: str, *, role: str | None = None) -> list[dict[str, Any]]:
        """Each drug with its ingredient, attributes and status, as plain JSON values."""
        return [self.describe(text, mention) for mention in self.mentions(text, role=role)]

    def mentions(self, text: str, *, role: str | None = None) -> list[Mention]:
        folded = fold(text)
        drugs = self._names.find(folded)
        if not drugs:
            return []
        mentions = []
        for start, end, near in _passages(folded, drugs):
            passage = folded[start:end]
            local = [moved(drug, -start) for drug in near]
            spans = find_attributes(passage, local)
            kept, slips = _without_slips(passage, local)
            spans = sorted([*spans, *slips])
            attributes = attach(passage, kept, [span for span in spans if span.label != CLASS])
            verdicts = judge(passage, kept, spans, role=role)
            for drug, described, verdict in zip(kept, attributes, verdicts, strict=True):
                if not verdict.cue and _is_course(passage, described):
                    verdict = Verdict("starting", described["duration"][:2])
                placed = {name: moved(span, start) for name, span in described.items()}
                cue = verdict.cue and (verdict.cue[0] + start, verdict.cue[1] + start)
                mentions.append(Mention(moved(drug, start), placed, verdict._replace(cue=cue)))
        return mentions

    def describe(self, text: str, mention: Mention) -> dict[str, Any]:
        start, end, label, ingredient = mention.drug
        values, offsets = quote(text, mention.attributes)
        cue = mention.verdict.cue
        rxcuis = self.vocabulary.rxcuis
        return {
            "drug": text[start:end],
            "ingredient": ingredient,
            **dict.fromkeys(ATTRIBUTES.values()),
            **values,
            "status": mention.verdict.status,
            "cue": cue and text[cue[0] : cue[1]],
            "category": label,
            "rxcui": rxcuis.get(name_key(text[start:end]))
            or rxcuis.get(name_key(ingredient or "")),
            "start": start,
            "end": end,
            "offsets": offsets,
            "other_turn": None,
        }


def quote(text: str, attributes: Described) -> tuple[dict[str, str], dict[str, list[int]]]:
    """The words of each attribute, and where they stand."""
    values = {name: text[span.start : span.end] for name, span in attributes.items()}
    return values, {name: [span.start, span.end] for name, span in attributes.items()}


def _is_course(folded: str, described: Described) -> bool:
    """With no other cue, "three times a day for seven days" is a prescription."""
    if "frequency" not in described or "duration" not in described:
        return False
    start, end, _ = described["duration"]
    return bool(pattern("attributes", "course").fullmatch(folded, start, end))


def moved(span: Any, shift: int) -> Any:
    return span._replace(start=span.start + shift, end=span.end + shift)


def _passages(folded: str, drugs: Sequence[Drug]) -> Iterator[tuple[int, int, list[Drug]]]:
    """Stretches that hold drugs, with a sentence or two around them. The rest is never read."""
    first = 0
    for index, drug in enumerate(drugs):
        if index + 1 < len(drugs) and drugs[index + 1].start - drug.end <= 2 * REACH:
            continue
        start, end = max(drugs[first].start - REACH, 0), min(drug.end + REACH, len(folded))
        before = [stop.end() for stop in SENTENCE_END.finditer(folded, start, drugs[first].start)]
        after = [stop.end() for stop in SENTENCE_END.finditer(folded, drug.end, end)]
        start, end = before[-2] if len(before) > 1 else start, after[2] if len(after) > 2 else end
        yield start, end, list(drugs[first : index + 1])
        first = index + 1


def _without_slips(folded: str, drugs: list[Drug]) -> tuple[list[Drug], list[Span]]:
    """In "Celexa, sorry, Celebrex" only the second is meant. Also gives the words taken back."""
    kept, slips = drugs[:1], []
    for drug in drugs[1:]:
        gap = folded[kept[-1].end : drug.start]
        taken_back = len(gap) < 40 and pattern("attributes", "retracted").search(gap)
        if taken_back and pattern("attributes", "corrected").fullmatch(gap):
            slips.append(Span(kept.pop().start, drug.start, CLASS))
        kept.append(drug)
    return kept, slips
