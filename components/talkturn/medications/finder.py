"""Medications in a plain string or in a conversation's turns, each read from its own sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from talkturn.dialogue import Assertion, Dialogue, Place, read_text
from talkturn.medications.attachment import REACH, SENTENCE_END, Described, attach
from talkturn.medications.attributes import MEAL, find_attributes
from talkturn.medications.cues import CueReader
from talkturn.medications.names import NameMatcher
from talkturn.medications.rules import pattern, word_set
from talkturn.medications.spans import ATTRIBUTES, CLASS, DEVICE, Drug, Span, fold, is_kind
from talkturn.medications.status import Verdict, find_change, judge
from talkturn.medications.vocabulary import Vocabulary, name_key


@dataclass(slots=True)
class Mention:
    turn: int
    drug: Drug
    attributes: Described
    verdict: Verdict
    change: str | None

    @property
    def place(self) -> Place:
        return Place(self.turn, self.drug.start, self.drug.end)


class MedicationFinder:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._names = NameMatcher(vocabulary)

    def _find(self, folded: str, *, classes: bool) -> list[Drug]:
        hidden = (DEVICE,) if classes else (DEVICE, CLASS)
        return [drug for drug in self._names.find(folded) if drug.label not in hidden]

    def drugs(self, text: str, *, classes: bool = False) -> list[Span]:
        """The names of drugs. `classes` adds kinds of medicine, such as "statin", as CLASS."""
        return [Span(*drug[:3]) for drug in self._find(fold(text), classes=classes)]

    def spans(self, text: str, *, classes: bool = False) -> list[Span]:
        """Drugs and attributes in order, under MedEx's labels, even where no drug is named."""
        folded = fold(text)
        drugs = self._find(folded, classes=classes)
        found = [*find_attributes(folded, drugs), *(Span(*drug[:3]) for drug in drugs)]
        return sorted(span._replace(label="TIME") if span.label == MEAL else span for span in found)

    def medications(self, text: str, *, role: str | None = None) -> list[dict[str, Any]]:
        """Each drug with its ingredient, attributes and status, as plain JSON values."""
        dialogue = read_text(text)
        found = self.mentions(dialogue, [role], [True])
        return [self.describe(dialogue.words.texts[0], m) for m in found if not is_kind(m.drug)]

    def in_conversation(
        self, dialogue: Dialogue, roles: Sequence[str | None], english: Sequence[bool | None]
    ) -> list[tuple[int, dict[str, Any]]]:
        """Each mention of a drug, a class or a device, with its turn."""
        from talkturn.medications.conversation import Listener

        texts = dialogue.words.texts
        mentions = self.mentions(dialogue, roles, english)
        found = [(each, self.describe(texts[each.turn], each)) for each in mentions]
        if found and len(roles) > 1:
            Listener(dialogue, roles, found).run()
        return [(mention.turn, medication) for mention, medication in found]

    def mentions(
        self, dialogue: Dialogue, roles: Sequence[str | None], english: Sequence[bool | None]
    ) -> list[Mention]:
        """Drugs, classes and devices in order. A class takes no dose or cue from a named drug."""
        passages = []
        for turn, folded in enumerate(map(fold, dialogue.words.texts)):
            if english[turn] is not False and (found := self._names.find(folded)):
                named = [drug for drug in found if not is_kind(drug)]
                for drugs, kinds in ((named, False), (_without_synonyms(folded, found), True)):
                    passages += [
                        (Place(turn, start, end), folded[start:end], near, kinds)
                        for start, end, near in _passages(folded, drugs)
                        if not kinds or any(map(is_kind, near))
                    ]
        if not passages:
            return []
        reader = CueReader(dialogue, [passage[0] for passage in passages])
        mentions = [
            mention
            for place, text, near, wants_kinds in passages
            for mention in _read_passage(reader, place, text, near, roles[place.turn])
            if is_kind(mention.drug) == wants_kinds
        ]
        return sorted(mentions, key=lambda mention: mention.place)

    def describe(self, text: str, mention: Mention) -> dict[str, Any]:
        start, end, label, ingredient = mention.drug
        values, offsets = quote(text, mention.attributes)
        cue = mention.verdict.cue
        rxcuis = self.vocabulary.rxcuis
        rxcui = rxcuis.get(name_key(text[start:end])) or rxcuis.get(name_key(ingredient or ""))
        return {
            "drug": text[start:end],
            "ingredient": ingredient,
            **dict.fromkeys(ATTRIBUTES.values()),
            **values,
            "status": mention.verdict.status,
            "cue": cue and text[cue[0] : cue[1]],
            "change": mention.change,
            "about_allergy": mention.verdict.is_about_allergy,
            "category": CLASS if label == DEVICE else label,
            "rxcui": rxcui,
            "start": start,
            "end": end,
            "offsets": offsets,
            "other_turn": None,
        }


def _read_passage(
    reader: CueReader, place: Place, text: str, drugs: list[Drug], role: str | None
) -> Iterator[Mention]:
    turn, start, _ = place
    local = [moved(drug, -start) for drug in drugs]
    kept, slips = _without_slips(text, local)
    spans = sorted([*find_attributes(text, local), *slips])
    attributes = attach(text, kept, [span for span in spans if span.label != CLASS])
    assertions = [_assertion(reader.dialogue, turn, moved(drug, start)) for drug in kept]
    verdicts = judge(text, reader.read(place, kept, spans), assertions, role=role)
    change = None
    edges = [0, *(edge for drug in kept for edge in drug[:2]), len(text)]
    for index, drug in enumerate(kept):
        described, verdict = attributes[index], verdicts[index]
        if not verdict.cue and _is_course(text, described):
            verdict = Verdict("starting", described["duration"][:2])
        if verdict.status == "allergy" and _relieves(text, drug, verdict):
            verdict = Verdict("taking", verdict.cue)
        before, after = (text[edges[at] : edges[at + 1]] for at in (2 * index, 2 * index + 2))
        is_decided = not (assertions[index].supposed or assertions[index].hedged)
        is_listed = index and verdict.cue and verdict == verdicts[index - 1]
        change = find_change(before, after, verdict) or (change if is_listed else None)
        change = change if is_decided else None
        placed = {name: moved(span, start) for name, span in described.items()}
        cue = verdict.cue and (verdict.cue[0] + start, verdict.cue[1] + start)
        yield Mention(turn, moved(drug, start), placed, verdict._replace(cue=cue), change)


def _relieves(text: str, drug: Drug, verdict: Verdict) -> bool:
    """Beside Benadryl or an inhaler, a rash or an allergy is the reason for it."""
    start, end = verdict.cue or (0, 0)
    is_blamed = pattern("context", "blames").search(text, start, end + 4)
    has_rash = pattern("context", "has a rash").search(text, start, end)
    is_reason = has_rash or drug.ingredient in word_set("relievers")
    return drug.label == DEVICE or bool(is_reason and not is_blamed)


def _assertion(dialogue: Dialogue, turn: int, drug: Drug) -> Assertion:
    """A drug is not denied by "no better with it", nor by "without it the pain is worse"."""
    assertion = dialogue.assertion(turn, drug.start, drug.end)
    no, text = assertion.negated, dialogue.words.texts[turn]
    is_loose = no and (drug.start - no.end > 20 or text[no.start : no.end].lower() == "without")
    return assertion._replace(negated=None) if is_loose else assertion


def _without_synonyms(folded: str, drugs: list[Drug]) -> list[Drug]:
    """In "an antibiotic called cefalexin" and "my albuterol inhaler" there is one medicine."""
    dropped = {drug for drug in drugs if is_kind(drug) and not drug.ingredient}
    for first, second in pairwise(drugs):
        if is_kind(first) != is_kind(second):
            link = "class then drug" if is_kind(first) else "drug then class"
            if pattern("context", link).fullmatch(folded, first.end, second.start):
                dropped.add(first if is_kind(first) else second)
    return [drug for drug in drugs if drug not in dropped]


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
