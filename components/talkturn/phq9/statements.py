"""What each passage says of the items by itself."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from talkturn.dialogue import NO, Place
from talkturn.phq9.accidents import is_accident, is_deliberate
from talkturn.phq9.detector import WORTH_READING, Detector, Probs, Setting
from talkturn.phq9.evidence import Evidence
from talkturn.phq9.items import DENIED, OTHER, PRESENT, SUICIDE, THEY_HAVE, THEY_LACK, UNCLEAR
from talkturn.phq9.lexicon import SYMPTOM, TOPIC
from talkturn.phq9.mentions import GUESS, Mention
from talkturn.phq9.passages import Passages
from talkturn.transcript import CLINICIAN, PATIENT
from talkturn.transcript import OTHER as COMPANION


class Threshold(NamedTuple):
    """The least probability that is reported, where the lexicon has words for it and where not.

    Each is a pair, whose second is for an aside. A conversation has hundreds of those, and their
    false alarms add up.
    """

    in_words: tuple[float, float]
    implied: tuple[float, float]

    def of(self, setting: Setting, *, in_words: bool) -> float:
        return (self.in_words if in_words else self.implied)[setting.is_aside]


FINDING = Threshold(in_words=(0.45, 0.5), implied=(0.6, 0.7))
DENIAL = Threshold(in_words=(0.45, 0.45), implied=(0.8, 0.8))
SUICIDE_FINDING = Threshold(in_words=(0.55, 0.7), implied=(0.85, 0.85))
BEYOND_DOUBT = 0.95
# Below a finding, suicide is unclear from here on.
SUICIDE_SIGN = Threshold(in_words=(0.2, 0.3), implied=(0.55, 0.7))
# What seems to be asked, or said of someone else, is no sign of suicide below this.
OWN_AFTER_ALL = 0.75
# A passage is about an item from this relevance on.
ON_TOPIC = 0.45
# A denial of suicide is unclear if the opposite is this likely.
DOUBT, DOUBT_IF_QUALIFIED = 0.25, 0.02
# A shorter turn, such as "Oh, yes", says nothing by itself.
FEWEST_WORDS = 3


class Reading(NamedTuple):
    """The probability that a mention is about its item, and that of each label if it is."""

    mention: Mention
    relevance: float
    probs: Probs

    def prob(self, *labels: str) -> float:
        return self.relevance * sum(self.probs.get(label, 0) for label in labels)


class Statements:
    """`roles` has each turn's role. Rows whose `relevance` is 0 are not read."""

    def __init__(
        self,
        detector: Detector,
        passages: Passages,
        relevance: np.ndarray,
        roles: Sequence[str | None],
    ) -> None:
        self.detector, self.passages, self.relevance = detector, passages, relevance
        self.roles = [roles[turn] for turn in passages.turns]
        mentions = detector.mentions(passages, relevance >= WORTH_READING)
        # Roles may be wrong or unknown, so suicide is read in every turn as if a patient spoke.
        self.as_patient = self._read(
            PATIENT,
            [m for m in mentions if m.item == SUICIDE or self.roles[m.row] in (PATIENT, COMPANION)],
        )
        self.as_clinician = self._read(
            CLINICIAN,
            [
                m
                for m in mentions
                if self.roles[m.row] == CLINICIAN or (m.item, self.roles[m.row]) == (SUICIDE, None)
            ],
        )

    def _read(self, role: str, mentions: list[Mention]) -> dict[tuple[int, int], Reading]:
        """Of an item's mentions in a passage, one that affirms wins, then the most telling."""

        def weight(reading: Reading) -> float:
            present = reading.probs.get(PRESENT, 0)
            return 1 + present if present >= 0.5 else 1 - reading.probs.get(OTHER, 0)

        probs = self.detector.read(role, self.passages, mentions)
        if role == PATIENT:
            probs = [self._as_asserted(m) or each for m, each in zip(mentions, probs, strict=True)]
        readings = [
            Reading(mention, float(self.relevance[mention.row, mention.item]), each)
            for mention, each in zip(mentions, probs, strict=True)
        ]
        return {reading.mention[:2]: reading for reading in sorted(readings, key=weight)}

    def _as_asserted(self, mention: Mention) -> Probs | None:
        """The model has never seen a user's phrase, so it means what its lexicon says."""
        if not mention.is_added or mention.kind == TOPIC:
            return None
        said = self.passages.dialogue.assertions.of(mention.words)
        is_present = (mention.kind == SYMPTOM) != bool(said.negated)
        if said.past or said.supposed or said.asked:
            return {OTHER: 1}
        labels = (THEY_LACK, THEY_HAVE) if said.other else (DENIED, PRESENT)
        return {labels[is_present]: 1}

    def evidence(self) -> Iterator[tuple[tuple[int, int], Evidence]]:
        """By row and item. Of two for one place, the later holds."""
        for place, reading in self.as_patient.items():
            role = self.roles[place[0]]
            if found := self._decide(reading) if role == PATIENT else self._of_speaker(reading):
                yield place, found
            if role == COMPANION and (found := self._of_third_person(reading)):
                yield place, found
        for place, reading in self.as_clinician.items():
            found = self._decide(reading) if self.roles[place[0]] == CLINICIAN else None
            if place in self.as_patient and self._of_speaker(self.as_patient[place]):
                continue
            if found and found.status != UNCLEAR and not self._is_disputed(reading.mention):
                yield place, found

    def cue(self, mention: Mention) -> Place:
        """The mention's sentence, or its passage if that is shorter."""
        sentences = self.passages.dialogue.sentences
        turn, start, end = sentences.place(sentences.of_word(mention.words.start))
        passage = self.passages.place(mention.row)
        return Place(turn, max(start, passage.start), min(end, passage.end))

    def _setting(self, mention: Mention) -> Setting:
        if mention.kind == GUESS and self.passages.spoken.lengths[mention.row] < FEWEST_WORDS:
            return Setting(is_aside=True, is_whole_turn=False)
        before = self.passages.of_turn(self.passages.turns[mention.row] - 1)
        is_on_topic = self.relevance[before, mention.item].max(initial=0) >= ON_TOPIC
        in_reply = bool(before) and self.roles[before[0]] != self.roles[mention.row]
        return Setting(in_reply and not is_on_topic, self.passages.is_whole_turn(mention.row))

    def _decide(self, reading: Reading) -> Evidence | None:
        mention, setting = reading.mention, self._setting(reading.mention)
        present, denied, possible = (
            self.detector.calibrated(mention, reading.prob(*labels), setting)
            for labels in ([PRESENT], [DENIED], [PRESENT, UNCLEAR])
        )
        in_words = mention.kind != GUESS
        if mention.item == SUICIDE:
            decided = self._decide_suicide(mention, setting, present, denied, possible)
        elif present >= max(denied, FINDING.of(setting, in_words=in_words)):
            decided = PRESENT, present
        elif denied >= DENIAL.of(setting, in_words=in_words):
            decided = DENIED, denied
        else:
            decided = None
        return decided and Evidence(mention.item, *decided, self.cue(mention))

    def _decide_suicide(
        self, mention: Mention, setting: Setting, present: float, denied: float, possible: float
    ) -> tuple[str, float] | None:
        if setting.is_aside and is_accident(self.passages, mention):
            return None
        in_words = mention.kind == SYMPTOM
        said = self.passages.dialogue.assertions.of(mention.words)
        is_negated, is_own = in_words and said.negated, self._is_first_person(mention)
        if ((said.asked and not is_own) or (in_words and said.other)) and possible < OWN_AFTER_ALL:
            return None
        if in_words and is_own and said.is_affirmed and is_deliberate(self.passages, mention):
            return PRESENT, possible
        is_stated = not is_negated and (is_own or not said.asked)
        if mention.kind == GUESS:
            # With no word of it in the lexicon, an aside or a part of a turn is only a sign.
            is_stated &= not setting.is_aside and (setting.is_whole_turn or present >= BEYOND_DOUBT)
        if present >= SUICIDE_FINDING.of(setting, in_words=in_words) and is_stated:
            return PRESENT, present
        is_qualified = (mention.row, "qualifier") in self.passages.context
        if is_negated and denied + possible >= DOUBT and is_qualified:
            return UNCLEAR, max(possible, 1 - denied)
        if denied >= 0.5 and mention.kind != GUESS:
            doubt = DOUBT_IF_QUALIFIED if self._is_qualified(mention) else DOUBT
            return (DENIED, denied) if possible < doubt else (UNCLEAR, possible)
        least = SUICIDE_SIGN.of(setting, in_words=in_words and not is_negated)
        return (UNCLEAR, possible) if possible >= least else None

    def _is_first_person(self, mention: Mention) -> bool:
        said = slice(self.passages.first_words[mention.row], mention.words.stop)
        return bool(self.passages.words.are("first_person")[said].any())

    def _is_qualified(self, mention: Mention) -> bool:
        """Whether a "but" follows that is not about another item."""
        rest = slice(mention.words.stop, self.passages.end_words[mention.row])
        others = np.delete(self.relevance[mention.row], SUICIDE)
        return bool(self.passages.words.are("contrast")[rest].any() and others.max() < ON_TOPIC)

    def _of_speaker(self, reading: Reading) -> Evidence | None:
        """Suicide, in the first person, in a turn that is not known to be the patient's."""
        mention = reading.mention
        found = self._decide(reading) if mention.item == SUICIDE else None
        if not found or found.status == DENIED:
            return None
        is_own = self._is_first_person(mention)
        if self.roles[mention.row] == CLINICIAN:
            # Clinicians say "I" in their warnings and questions too.
            clauses = self.passages.dialogue.clauses
            clause = clauses.norms(clauses.of_word(mention.words.start))
            is_own &= found.status == PRESENT and {"you", "your", "yourself"}.isdisjoint(clause)
        elif self.roles[mention.row] is None:
            is_own |= found.status == PRESENT and not self.passages.asks(mention.row)
        return found._replace(status=UNCLEAR) if is_own else None

    def _of_third_person(self, reading: Reading) -> Evidence | None:
        """A companion's "he" or "she" is the patient, who alone can deny suicidal thoughts."""
        probs = {PRESENT: reading.prob(THEY_HAVE), DENIED: reading.prob(THEY_LACK)}
        found = self._decide(Reading(reading.mention, 1, probs))
        if found and (found.item, found.status) == (SUICIDE, DENIED):
            return found._replace(status=UNCLEAR)
        return found

    def _is_disputed(self, mention: Mention) -> bool:
        """As in "You have been feeling low." "No."."""
        answer = self.passages.dialogue.answer(*mention.place(self.passages))
        if answer is None or mention.item == SUICIDE:
            return False
        return (
            answer.polarity == NO and answer.exchange.is_plain and not answer.exchange.is_negative
        )
